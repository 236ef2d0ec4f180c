"""Reads configuration files and turns their mistakes into one line each."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML, YAMLError

from hscbench.errors import InputError
from hscbench.planning.settings import Collection, OwnAlgorithm, OwnFeature, Settings

_NESTED = {"collections": Collection, "own_features": OwnFeature, "own_algorithms": OwnAlgorithm}


def unknown(kind: str, name: object, valid: Iterable[str]) -> InputError:
    valid = list(valid)
    close = get_close_matches(str(name).lower(), valid, 1)
    hint = f" Did you mean '{close[0]}'?" if close else ""
    return InputError(f"there is no {kind} '{name}'.{hint} Valid names: {', '.join(valid)}")


def _read(file: Path) -> dict[str, Any]:
    try:
        values = YAML(typ="safe", pure=True).load(file.read_bytes())
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        if mark is None:
            raise InputError(f"{file} is not readable text; save it as UTF-8") from None
        problem = str(getattr(error, "problem", "")).replace("'\\t'", "tab")
        if "\N{NO-BREAK SPACE}".encode() in file.read_bytes():
            problem += "; the file holds no-break spaces, so retype its spaces"
        raise InputError(f"{file}, line {mark.line + 1}: {problem}") from None
    if not isinstance(values, dict | None):
        raise InputError(f"{file} must hold lines of the form 'key: value'")
    # A key left empty, as when its entries are commented out, keeps its default.
    return {key: value for key, value in (values or {}).items() if value is not None}


def _typed(value: Any, in_parameters: bool = False) -> Any:
    """`--config` hands nested values over as text; a method's parameters need their types."""
    if isinstance(value, Mapping):
        return {k: _typed(v, in_parameters or k == "parameters") for k, v in value.items()}
    if isinstance(value, list):
        return [_typed(each, in_parameters) for each in value]
    if in_parameters and isinstance(value, str) and value.strip("+-").replace(".", "").isalnum():
        return YAML(typ="safe", pure=True).load(value)
    return value


def _explain(error: ValidationError) -> InputError:
    first = error.errors()[0]
    path = [str(part) for part in first["loc"] if part != "[key]"]
    if first["type"] == "extra_forbidden":
        model: Any = _NESTED.get(path[0], Settings) if len(path) > 1 else Settings
        return unknown("setting", ".".join(path), model.model_fields)
    given = "" if first["type"] == "missing" else f", not {first['input']!r}"
    return InputError(f"setting {'.'.join(path)}: {first['msg'].lower()}{given}")


def load_settings(files: Iterable[Path], overrides: Mapping[str, Any]) -> Settings:
    """Settings from those of `files` that exist, later ones and then `overrides` winning."""
    values: dict[str, Any] = {}
    for file in files:
        if file.is_file():
            values |= _read(file)
    if "images" in overrides:
        values.pop("collections", None)  # images on the command line mean those images alone
    try:
        return Settings.model_validate(values | _typed(overrides))
    except ValidationError as error:
        raise _explain(error) from None
