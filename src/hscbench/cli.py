"""The `hscbench` command: the workflow, from any folder."""

import os
import sys
from pathlib import Path
from typing import NoReturn

import typer

from hscbench.catalogue import METRICS
from hscbench.errors import ERROR, InputError
from hscbench.studies import STUDIES

app = typer.Typer(help="Benchmark image clustering.", no_args_is_help=True, add_completion=False)
TARGETS = ("all", *STUDIES, "verify", "demo", "reference")


def home() -> Path:
    """The folder of the Snakefile: the checkout if we run from one, else the wheel's copy."""
    package = Path(__file__).resolve().parent
    return package / "pipeline" if (package / "pipeline").is_dir() else package.parents[1]


def _stop(message: object) -> NoReturn:
    sys.exit(f"{ERROR}{message}")


def snakemake_arguments(arguments: list[str]) -> list[str]:
    """Snakemake keeps only its last `--config`, and fails on a target after one: mend both."""
    targets, options, config = [], [], []
    place = "start"
    for argument in arguments:
        if argument in ("--config", "-C"):
            place = "config"
        elif argument.startswith("-"):
            place = "options"
            options.append(argument)
        elif place == "options":
            options.append(argument)
        elif argument in TARGETS:
            targets.append(argument)
        elif place == "config" or ("=" in argument and not Path(argument).exists()):
            config.append(argument)
        elif (
            argument.startswith("results/")
            and Path(argument).suffix
            and not Path(argument).is_dir()
        ):
            targets.append(argument)
        elif any(each.startswith("images=") for each in config):
            raise InputError(f"'{argument}' is not a target. Targets: {', '.join(TARGETS)}")
        else:
            # Snakemake reads a value as YAML, which would garble a name such as 007 or [old].
            path = argument if "://" in argument else Path(argument).expanduser().absolute()
            config.append(f"images={path}")
    for index, option in enumerate(options[:-1]):
        shipped = home() / "profiles" / options[index + 1]
        if option == "--profile" and shipped.is_dir() and not Path(options[index + 1]).exists():
            options[index + 1] = str(shipped)
    return [*targets, *options, *(["--config", *config] if config else [])]


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(context: typer.Context) -> None:
    """Run the workflow: hscbench run [IMAGES] [TARGET] [Snakemake's options].

    IMAGES is a folder, zip or tar; without it, the paper is reproduced on Wang. Results go to
    results/ in this folder, and config.yaml is read if it is here. Targets: paper, leaderboard,
    sensitivity, sigma, keywords, verify, demo.
    """
    try:
        arguments = snakemake_arguments(context.args)
    except InputError as error:
        _stop(error)
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(home() / "Snakefile")]
    os.execv(sys.executable, [*command, *arguments])


@app.command()
def init() -> None:
    """Write a commented config.yaml in this folder."""
    try:
        with Path("config.yaml").open("xb") as file:
            file.write((home() / "config.yaml").read_bytes())
    except FileExistsError:
        _stop("config.yaml is here already, and was left as it is")
    except OSError as error:
        _stop(error)
    print("Wrote config.yaml. Edit it, then: hscbench run")


@app.command("list")
def list_methods() -> None:
    """Name the features, algorithms and distances, with those of this folder's config.yaml."""
    from hscbench.planning.config import load_settings  # `run` starts sooner without these
    from hscbench.planning.methods import Methods

    try:
        settings = load_settings([Path("config.yaml")], {})
        methods = Methods(settings, settings)
    except (InputError, OSError) as error:
        _stop(error)
    print("Features")
    for name, feature in methods.features.items():
        print(f"  {name:14}{feature.about} [{feature.metric}]")
    print("Algorithms")
    for name, algorithm in methods.algorithms.items():
        print(f"  {name:14}{algorithm.about}{' [dense]' * bool(algorithm.matrices)}")
    print("  A dense algorithm holds a matrix of all pairs of images.")
    print(f"Distances\n  {', '.join(METRICS)}")
