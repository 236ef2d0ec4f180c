"""What a run says when it ends."""

import textwrap
from pathlib import Path

from hscbench.datasets.info import DatasetInfo
from hscbench.datasets.sources import Source
from hscbench.errors import ERROR, merged
from hscbench.evaluation.record import what_a_model_gains
from hscbench.jobs.job import DONE, INTERRUPTED
from hscbench.planning.invocation import Invocation
from hscbench.planning.paths import RANKS, SUMMARY
from hscbench.planning.plan import Plan
from hscbench.planning.studies import LEADERBOARD, STUDIES
from hscbench.reporting.section import Section, notices_of
from hscbench.support.storage import read_json

_MOST_ROWS = 24


def _shortened(table: Path) -> str:
    lines = table.read_text("utf-8").splitlines()
    rows = [line for line in lines if line.startswith("|")]
    if len(rows) > _MOST_ROWS:
        return "\n".join([*rows[:_MOST_ROWS], f"… and {len(rows) - _MOST_ROWS} more in {table}\n"])
    return "\n".join([*rows, "", *textwrap.wrap(lines[-1], 100), ""])


def _results_of(plan: Plan) -> str:
    """Each study's first table and its finding, and where the rest is."""
    folder, tables, sentences = plan.folder, [], []
    info, source = read_json(folder.info, DatasetInfo), read_json(folder.source, Source)
    for study in plan.request.asked:
        section = read_json(folder.section(study), Section)
        tables.append(_shortened(folder.table(STUDIES[study].tables[0], "md")))
        sentences += [f"{section.headline_text} {section.finding_text}".strip(), *section.warnings]
        if study == LEADERBOARD and not info.classes:
            sentences += filter(None, map(what_a_model_gains, section.ranking[:1]))
    sentences += notices_of(info)
    if source.root is None and source.failures:
        sentences.append(
            f"No source gave the photos ({'; '.join(source.failures)}). To try again, run the same "
            f"command with -R download; or give a copy as --config {plan.origin.copy_setting}=PATH."
        )
    wrapper = textwrap.TextWrapper(100, break_on_hyphens=False, break_long_words=False)
    wrapped = [wrapper.fill(text) + "\n" for text in sentences]
    where = f"Open {folder.report}. Tables, figures, scores and paper.tex are beside it."
    return "\n".join([f"\n{folder.name}: {info.found}\n", *tables, *wrapped, where])


def results(run: Invocation) -> str:
    if run.command.stops_early or run.command.touches:
        return ""
    parts = [
        _results_of(plan)
        for plan in run.active
        if plan.request.asked and plan.folder.report.exists()
    ]
    if run.summarised:
        parts += ["", _shortened(RANKS[1]), f"Open {SUMMARY.report} for all the collections."]
    return "\n".join(parts)


def errors(run: Invocation, started: float) -> list[str]:
    """A line for each method and each job that failed in this run."""
    lines = []
    for folder in run.outputs:
        start = f"{ERROR}{folder.name}: " if len(run.active) > 1 else ERROR
        for log in sorted(folder.logs.rglob("*.log")):
            if log.stat().st_mtime >= started:
                text = log.read_text("utf-8", "replace").splitlines()
                lines += [
                    start + each.removeprefix(ERROR) for each in text if each.startswith(ERROR)
                ]
                if not any(each.startswith((ERROR, DONE, INTERRUPTED)) for each in text):
                    lines.append(
                        f"{start}the job of {log} was killed, or ran out of memory or time"
                    )
    return merged(lines)
