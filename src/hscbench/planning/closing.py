"""What a run says when it ends."""

import textwrap
from pathlib import Path

from hscbench.datasets.census import Census
from hscbench.datasets.sources import Source
from hscbench.errors import ERROR, merged
from hscbench.planning.invocation import Invocation
from hscbench.planning.paths import RANKS, SUMMARY
from hscbench.planning.studies import STUDIES
from hscbench.planning.subject import Subject
from hscbench.reporting.section import Section, notices_of
from hscbench.support.jobs import DONE
from hscbench.support.storage import read_json, recall
from hscbench.support.tasks import Receipt

_MOST_ROWS = 24


def _shortened(table: Path) -> str:
    lines = table.read_text("utf-8").splitlines()
    rows = [line for line in lines if line.startswith("|")]
    if len(rows) > _MOST_ROWS:
        return "\n".join([*rows[:_MOST_ROWS], f"… and {len(rows) - _MOST_ROWS} more in {table}\n"])
    return "\n".join([*rows, "", *textwrap.wrap(lines[-1], 100), ""])


def _results_of(subject: Subject) -> str:
    """Each study's first table and its finding, and where the rest is."""
    folder, tables, sentences = subject.folder, [], []
    for study in subject.request.asked:
        section = read_json(folder.section(study), Section)
        tables.append(_shortened(folder.table(STUDIES[study].tables[0], "md")))
        sentences += [f"{section.headline_text} {section.finding_text}".strip(), *section.warnings]
    census, source = read_json(folder.census, Census), read_json(folder.source, Source)
    sentences += notices_of(census)
    if source.root is None and source.failures:
        sentences.append(
            f"No source gave the photos ({'; '.join(source.failures)}). To try again, run the same "
            f"command with -R fetch; or give a copy as --config {subject.origin.copy_setting}=PATH."
        )
    wrapper = textwrap.TextWrapper(100, break_on_hyphens=False, break_long_words=False)
    wrapped = [wrapper.fill(text) + "\n" for text in sentences]
    where = f"Open {folder.report}. Tables, figures, scores and paper.tex are beside it."
    return "\n".join([f"\n{folder.name}: {census.found}\n", *tables, *wrapped, where])


def results(run: Invocation) -> str:
    parts = [_results_of(subject) for subject in run.active if subject.request.asked]
    if run.ranked:
        parts += ["", _shortened(RANKS[1]), f"Open {SUMMARY.report} for all the collections."]
    return "\n".join(parts)


def errors(run: Invocation, started: float) -> list[str]:
    """A line for each method and each job that failed in this run."""
    lines = []
    for folder in [*(subject.folder for subject in run.active), SUMMARY]:
        start = f"{ERROR}{folder.name}: " if len(run.active) > 1 else ERROR
        for log in sorted(folder.logs.rglob("*.log")):
            if log.stat().st_mtime >= started:
                text = log.read_text("utf-8", "replace").splitlines()
                lines += [
                    start + line.removeprefix(ERROR) for line in text if line.startswith(ERROR)
                ]
                if not any(line.startswith((ERROR, DONE)) for line in text):
                    lines.append(
                        f"{start}the job of {log} was stopped, or ran out of memory or time"
                    )
        for file in sorted(folder.receipts.rglob("*.json")):
            lines += [start + each for each in (recall(file, Receipt) or Receipt({})).failures]
    return merged(lines)
