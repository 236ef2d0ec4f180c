"""Reads configuration files and turns their mistakes into one line each."""

import os
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML, YAMLError

from hscbench.clustering.registry import ALGORITHMS
from hscbench.errors import InputError, some
from hscbench.planning.settings import Member, OwnAlgorithm, OwnFeature, Settings
from hscbench.support.plugins import parameters_of

_NESTED = {"collections": Member, "own_features": OwnFeature, "own_algorithms": OwnAlgorithm}


def unknown(kind: str, name: object, valid: Iterable[str]) -> InputError:
    valid = list(valid)
    close = get_close_matches(str(name).lower(), valid, 1)
    hint = f" Did you mean '{close[0]}'?" if close else ""
    return InputError(f"there is no {kind} '{name}'.{hint} Valid names: {', '.join(valid)}")


def _as_typed(value: Any, text: Any) -> Any:
    """A YAML value with each scalar as its text, so that a name such as 2024_01 stays as typed.

    A method's parameters have no schema to convert them, so they keep YAML's types.
    """
    if isinstance(value, dict) and isinstance(text, dict) and len(value) == len(text):
        pairs = zip(value.values(), text.items(), strict=True)
        return {k: v if k in ("parameters", "grid") else _as_typed(v, t) for v, (k, t) in pairs}
    if isinstance(value, list):
        return [*map(_as_typed, value, text, strict=True)]
    return text if isinstance(text, str) and value is not None else value


def _parse(content: bytes, where: object) -> dict[str, Any]:
    try:
        values = _as_typed(*(YAML(typ=typ, pure=True).load(content) for typ in ("safe", "base")))
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        if mark is None:
            raise InputError(f"{where} is not readable text; save it as UTF-8") from None
        problem = str(getattr(error, "problem", "")).replace("'\\t'", "tab")
        if "\N{NO-BREAK SPACE}".encode() in content:
            problem += "; it holds no-break spaces, so retype its spaces"
        raise InputError(f"{where}, line {mark.line + 1}: {problem}") from None
    if not isinstance(values, dict | None):
        raise InputError(f"{where} must hold lines of the form 'key: value'")
    return values or {}


def _from_command_line(pair: str) -> dict[str, Any]:
    """Only a mapping is YAML. Any other value is the text as typed, without quotes round it."""
    key, _, text = pair.partition("=")
    if key in Settings.model_fields and Settings.model_fields[key].default == {}:
        return _parse(os.fsencode(f"{key}: {text}"), f"--config {key}")
    quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
    return {key: (text[1:-1] if quoted else text) or None}


def _explain(error: ValidationError) -> InputError:
    first = error.errors()[0]
    path = [str(part) for part in first["loc"] if part != "[key]"]
    if first["type"] == "extra_forbidden":
        if len(path) == 1 and (takers := _methods_that_take(path[0])):
            return InputError(
                f"{path[0]} is a parameter of {some(takers)}, not a setting: give it as "
                f"parameters='{{{takers[0]}: {{{path[0]}: {first['input']}}}}}'"
            )
        model: Any = _NESTED.get(path[0], Settings) if len(path) > 1 else Settings
        return unknown("setting", ".".join(path), model.model_fields)
    given = "" if first["type"] == "missing" else f", not {first['input']!r}"
    reason = first["msg"].lower().removeprefix("value error, ")
    return InputError(f"setting {'.'.join(path)}: {reason}{given}")


def _methods_that_take(parameter: str) -> list[str]:
    if parameter in ("n_clusters", "metric", "random_state"):  # these have settings of their own
        return []
    return [
        name
        for name, algorithm in ALGORITHMS.items()
        if parameter in parameters_of(resolve_name(algorithm.estimator))
    ]


def load_settings(files: Iterable[Path], pairs: Iterable[str] = ()) -> Settings:
    """Settings from those of `files` that exist; later ones win, and then the KEY=VALUE `pairs`."""
    values: dict[str, Any] = {}
    for file in files:
        if file.is_file():
            # A key left empty, as when its entries are commented out, keeps its default.
            values |= {k: v for k, v in _parse(file.read_bytes(), file).items() if v is not None}
    overrides: dict[str, Any] = {}
    for pair in pairs:
        for key, value in _from_command_line(pair).items():
            earlier = overrides.get(key)
            overrides[key] = (
                earlier | value if isinstance(earlier, dict) and isinstance(value, dict) else value
            )
    if overrides.get("images") or overrides.get("embeddings"):  # typed, they mean those alone
        values |= dict.fromkeys(["collections", "dataset", "images", "embeddings"])
    elif overrides.get("dataset"):
        values |= {"images": None, "embeddings": None, "sha256": None, "name": None}
    return validated(values | overrides)


def validated(values: dict[str, Any]) -> Settings:
    try:
        return Settings.model_validate({k: v for k, v in values.items() if v is not None})
    except ValidationError as error:
        raise _explain(error) from None
