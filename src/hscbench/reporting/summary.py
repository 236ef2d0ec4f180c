"""What a run says in words when it ends."""

import textwrap
from pathlib import Path
from typing import Any

from hscbench.errors import ERROR
from hscbench.storage import read_json
from hscbench.studies import STUDIES

STORED_NOTICE = (
    "No photo was read: this run started from the Wang descriptors stored in results/reference "
    "and computed everything after them."
)


def finding(section: dict[str, Any]) -> str:
    return section["finding"].format(**section["numbers"])


def notices_of(summary: dict[str, Any]) -> list[str]:
    """What a reader must know before any number."""
    notices = [] if summary["photos"] else [STORED_NOTICE]
    if unreadable := summary["files"].get("unreadable"):
        notices.append(f"Unreadable images, left out for every method: {unreadable:,}.")
    if summary["dropped"]:
        notices.append(f"Images dropped from the labels by the filter: {summary['dropped']:,}.")
    return notices


def closing_words(folder: Path, studies: list[str]) -> str:
    """Each study's first table and its finding, and where the rest is."""
    tables, sentences = [], []
    for study in studies:
        section = read_json(folder / "work" / study / "section.json")
        tables.append((folder / "tables" / f"{STUDIES[study].tables[0]}.md").read_text("utf-8"))
        sentences += [finding(section), *(n for n in section["notes"] if n.startswith("Left out"))]
    sentences += notices_of(read_json(folder / "work" / "summary.json"))
    source = read_json(folder / "work" / "source.json")
    if source["root"] is None and source["failures"]:
        sentences.append(
            f"No source gave the photos ({'; '.join(source['failures'])}). To try again, "
            "run the same command with -R fetch; or give a copy as --config wang=PATH."
        )
    wrapper = textwrap.TextWrapper(100, break_on_hyphens=False, break_long_words=False)
    wrapped = [wrapper.fill(text) + "\n" for text in sentences]
    where = f"Open {folder / 'report.html'}. Tables, figures, scores and paper.tex are beside it."
    return "\n".join([f"\n{folder.name}\n", *tables, *wrapped, where])


def errors_since(start: float, folders: list[Path]) -> list[str]:
    """The messages of the jobs that failed in this run, each once."""
    logs = [log for folder in folders for log in sorted(folder.glob("logs/**/*.log"))]
    texts = [log.read_text("utf-8", "replace") for log in logs if log.stat().st_mtime >= start]
    lines = [line for text in texts for line in text.splitlines() if line.startswith(ERROR)]
    return list(dict.fromkeys(lines))
