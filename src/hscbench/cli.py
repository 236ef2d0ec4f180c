"""The `hscbench` command: the workflow, from any folder."""

import json
import re
import sys
from itertools import pairwise
from pathlib import Path
from typing import NoReturn

import typer

from hscbench.catalogue import METRICS
from hscbench.datasets.download import is_url
from hscbench.errors import ERROR, InputError
from hscbench.studies import STUDIES

app = typer.Typer(help="Benchmark image clustering.", no_args_is_help=True, add_completion=False)
TARGETS = ("all", *STUDIES, "verify", "demo")
_RESULT_SUFFIXES = (".npy", ".csv", ".md", ".tex", ".pdf", ".png", ".svg", ".html", ".json")


def home() -> Path:
    """The folder of the Snakefile: the checkout if we run from one, else the wheel's copy."""
    package = Path(__file__).resolve().parent
    return package / "pipeline" if (package / "pipeline").is_dir() else package.parents[1]


def _stop(message: object) -> NoReturn:
    sys.exit(f"{ERROR}{message}")


def _split(arguments: list[str]) -> tuple[list[str], list[str], list[str]]:
    """Snakemake's options, the KEY=VALUE pairs of every `--config`, and the other words."""
    from snakemake.cli import get_argument_parser  # the other commands start sooner without it

    rest, config, in_config = [], [], False
    for argument in arguments:
        is_pair = in_config and "=" in argument and not argument.startswith("-")
        in_config = is_pair or argument in ("--config", "-C")
        if is_pair:
            config.append(argument)
        elif not in_config:
            rest.append(argument)
    parsed, extra = get_argument_parser().parse_known_args(rest)
    words = [*parsed.targets, *(each for each in extra if not each.startswith("-"))]
    for word in words:
        rest.remove(word)
    return rest, config, words


def _as_text(place: str) -> str:
    """Snakemake reads a value as YAML, which garbles "set #2", and strips quotes at its ends."""
    return f" {json.dumps(place, ensure_ascii=False)} " if re.search(r" #|: |:$", place) else place


def snakemake_arguments(arguments: list[str]) -> list[str]:
    """Snakemake keeps only its last `--config`, and fails on a target after one: mend both."""
    options, config, words = _split(arguments)
    targets = []
    for word in words:
        path = Path(word).expanduser()
        if word in TARGETS or (word.startswith("results/") and path.suffix in _RESULT_SUFFIXES):
            targets.append(word)
        elif "=" in word and not is_url(word) and not path.exists():
            config.append(word)
        elif any(each.startswith("images=") for each in config):
            raise InputError(f"'{word}' is not a target. Targets: {', '.join(TARGETS)}")
        else:
            images = word if is_url(word) else str(path.absolute())
            config.insert(0, f"images={_as_text(images)}")
    for index, (option, value) in enumerate(pairwise(options)):
        shipped = home() / "profiles" / value
        if option == "--profile" and shipped.is_dir() and not Path(value).exists():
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
    from snakemake.cli import main

    main([*arguments, "--snakefile", str(home() / "Snakefile")])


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
