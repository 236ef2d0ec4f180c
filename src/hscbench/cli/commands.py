"""The commands run, export, assign, init and list."""

import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from hscbench.errors import ERROR, InputError, escape_unprintable
from hscbench.planning.paths import HOME

app = typer.Typer(
    help="Benchmark image clustering.",
    no_args_is_help=True,
    add_completion=False,
    callback=escape_unprintable,
)
Name = Annotated[str, typer.Argument(help="The collection, as in results/NAME.")]
OfBestMethod = Annotated[str | None, typer.Option(help="By default, the best method's.")]


def _stop(message: object) -> NoReturn:
    sys.exit(f"{ERROR}{message}")


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(
    context: typer.Context,
    full_log: bool = typer.Option(False, "--full-log", help="Show Snakemake's own log."),
) -> None:
    """Run the workflow: hscbench run [IMAGES] [TARGET] [Snakemake's options].

    IMAGES is a folder, zip or tar, or a file of embeddings; without it, the paper is reproduced on
    Wang. Results go to results/ in this folder, and config.yaml is read if it is here. Targets:
    paper, leaderboard, sweep, scale, imbalance, sensitivity, sigma, keywords, verify, demo.
    """
    from snakemake.cli import main  # the other commands start sooner without these

    from hscbench.cli.arguments import snakemake_arguments

    try:
        arguments = snakemake_arguments(context.args, full_log)
    except InputError as error:
        _stop(error)
    sys.argv[1:] = [*arguments, "--snakefile", str(HOME / "Snakefile")]  # the workflow reads them
    main(sys.argv[1:])


@app.command()
def export(
    name: Name,
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    feature: OfBestMethod = None,
    algorithm: OfBestMethod = None,
    copy: Annotated[
        bool, typer.Option("--copy", help="Copy the images; by default, link.")
    ] = False,
) -> None:
    """Write a folder of images for each cluster, and clusters.csv. No original is changed."""
    from hscbench.cli import export as exporting
    from hscbench.cli.finished import choose_method, find_results

    try:
        results = find_results(name)
        method = choose_method(results, feature, algorithm)
        images, clusters = exporting.export(results, method, folder.expanduser(), copy)
    except (InputError, OSError) as error:
        _stop(error)
    print(f"Wrote {images:,} images in {clusters:,} clusters, by {method}, to {folder}.")


@app.command()
def assign(
    name: Name,
    images: Annotated[
        list[Path], typer.Argument(help="Folders or files of images, or a file of embeddings.")
    ],
    output: Annotated[Path, typer.Option(help="The CSV file to write.")],
    feature: OfBestMethod = None,
    algorithm: OfBestMethod = None,
) -> None:
    """Put new images into a finished run's clusters. Nothing in its results is changed.

    The columns are id, cluster, confidence and nearest. An image that fits no cluster gets -1.
    """
    from hscbench.cli import assign as assigning
    from hscbench.cli.finished import choose_method, find_results

    try:
        results = find_results(name)
        method = choose_method(results, feature, algorithm)
        places = [place.expanduser() for place in images]
        placed, unplaced = assigning.assign(results, method, places, output.expanduser())
    except (InputError, OSError) as error:
        _stop(error)
    print(f"Wrote {output}. In a cluster of {method}: {placed:,}. In none (-1): {unplaced:,}.")


@app.command()
def init() -> None:
    """Write a commented config.yaml in this folder."""
    try:
        with Path("config.yaml").open("xb") as file:
            file.write((HOME / "config.yaml").read_bytes())
    except FileExistsError:
        _stop("config.yaml is here already, and was left as it is")
    except OSError as error:
        _stop(error)
    print("Wrote config.yaml. Edit it, then: hscbench run")


@app.command("list")
def list_methods() -> None:
    """Name the features, algorithms, collections and distances, with config.yaml's own."""
    from hscbench.datasets.registry import COLLECTIONS
    from hscbench.distances.registry import METRICS
    from hscbench.planning.config import load_settings
    from hscbench.planning.methods import Methods

    try:
        settings = load_settings([Path("config.yaml")])
        methods = Methods(settings, settings)
    except (InputError, OSError) as error:
        _stop(error)
    print("Features")
    for name, feature in methods.features.items():
        print(f"  {name:14}{feature.about} [{feature.metric}]")
    print("Algorithms")
    for name, algorithm in methods.algorithms.items():
        if methods.variant(name).base == name:
            print(f"  {name:14}{algorithm.about}{' [dense]' if algorithm.matrices else ''}")
    print("  A dense algorithm holds a matrix of all pairs of images.")
    print(f"Named collections\n  {', '.join(COLLECTIONS)}")
    print(f"Distances\n  {', '.join(METRICS)}")
