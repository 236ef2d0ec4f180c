"""Put a collection's studies together: the provenance, the report and the LaTeX document."""

from pathlib import Path

from hscbench.jobs.job import job
from hscbench.jobs.provenance import RunSettings, provenance_as_run
from hscbench.jobs.results import Results
from hscbench.planning.paths import Folder
from hscbench.planning.studies import LEADERBOARD, Needs
from hscbench.reporting.documents import paper_tex
from hscbench.reporting.pages import RunFacts, report_html
from hscbench.reporting.section import Explorer
from hscbench.support.storage import read_csv, read_json, write_json, write_text


@job
def main(
    folder: Folder,
    audit: Path,
    explorer: list[Path],
    settings: RunSettings,
    formats: list[str],
    needs: Needs,
    page: Path,
    paper: Path,
    numbers: Path,
    provenance: Path,
) -> None:
    results = Results(folder)
    sections = results.sections(needs.possible_studies(results.info))
    facts = provenance_as_run(results, settings, needs.experiment, sections)
    write_json(provenance, facts, indent=2)
    pictures = {f.name: folder.picture(f.name) for each in sections.values() for f in each.figures}
    summarised = settings.among_several and LEADERBOARD in sections
    run = RunFacts(results.info, read_csv(audit), facts, summarised)
    explored = read_json(explorer[0], Explorer) if explorer else None
    write_text(page, report_html(sections, pictures, explored, run))
    graphics, clusters = folder.graphics(pictures, formats), facts["collection"]["clusters"]
    texts = paper_tex(
        [*sections.values()], graphics, folder.name, results.info, clusters, facts["failures"]
    )
    write_text(paper, texts[0])
    write_text(numbers, texts[1])
