"""How the number of clusters and the seed reach an estimator, whatever its signature."""

from collections.abc import Callable
from typing import Any

from sklearn.base import DensityMixin

from hscbench.clustering.method import Method
from hscbench.errors import InputError
from hscbench.support.plugins import parameters_of


def _is_mixture(make: Callable[..., Any], parameters: dict[str, Any]) -> bool:
    try:
        return isinstance(make(**parameters), DensityMixin)
    except TypeError:
        return False


def _accepts(make: Callable[..., Any], name: str, others: dict[str, Any]) -> bool:
    """Whether it has this argument, or has `**kwargs` and does not reject the name."""
    named = parameters_of(make)
    if name in named or not any(each.kind is each.VAR_KEYWORD for each in named.values()):
        return name in named
    try:
        make(**others | {name: 2})
    except TypeError as error:
        return f"'{name}'" not in str(error)
    return True


def _count_argument(make: Callable[..., Any], method: Method) -> str | None:
    """The argument that takes k, or None if the method chooses its own."""
    given = method.parameters
    if method.clusters_argument:
        return method.clusters_argument
    if _accepts(make, "n_clusters", given):
        return "n_clusters"
    # Elsewhere, n_components is a number of dimensions.
    return (
        "n_components"
        if _accepts(make, "n_components", given) and _is_mixture(make, given)
        else None
    )


def arguments_for(
    make: Callable[..., Any], method: Method, clusters: int
) -> tuple[dict[str, Any], bool, bool]:
    """Its arguments but the seed; whether those hold k; and whether it takes a `random_state`
    that is not yet set."""
    count = _count_argument(make, method) if method.takes_k != "never" else None
    arguments = ({count: clusters or None} if count else {}) | method.parameters
    is_random = "random_state" not in arguments and _accepts(make, "random_state", arguments)
    return arguments, arguments.get(count or "") is not None, is_random


def check_input_kind(estimator: object, method: Method) -> None:
    """Refuse to hand one of scikit-learn's clusterers another kind of matrix than it expects."""
    if not any(kind.__module__.startswith("sklearn.cluster") for kind in type(estimator).__mro__):
        return
    wanted = {
        name: value
        for name in ("metric", "affinity")
        if isinstance(value := getattr(estimator, name, None), str)
    }
    given = [name for name, value in wanted.items() if value.startswith("precomputed")]
    if given and given != ["metric"] and wanted[given[0]] == "precomputed":
        raise InputError(
            f"with {given[0]}=precomputed it wants similarities, and hscbench has only distances. "
            "Wrap it in an estimator that turns them into similarities"
        )
    if given and not method.reads_distances:
        raise InputError(f"with {given[0]}=precomputed it wants distances; set precomputed: true")
    if wanted and not given and method.reads_distances:
        name, value = next(iter(wanted.items()))
        raise InputError(f"with {name}={value} it would take the distances for vectors")
