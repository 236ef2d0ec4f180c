"""TURTLE (Gadetsky, Jiang and Brbić, ICML 2024), written from its description: `turtle`."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from hscbench.clustering.base import Clusterer, check_positive
from hscbench.errors import check_whole
from hscbench.support.extras import require_extra
from hscbench.support.parallel import one_torch_thread

_INNER_STEPS, _RATE, _BATCH = 10, 0.001, 10_000


class Turtle(Clusterer):
    """A linear layer learns the soft labels that a fresh linear classifier fits best.

    It runs on a CUDA GPU where there is one. It may leave some of the clusters empty.

    Parameters
    ----------
    n_clusters : int, default=2
    steps : int, default=6000
    gamma : float, default=10.0
        The weight of the mean label's entropy, which keeps the clusters even.
    scale : float, default=2.4
        The rows are multiplied so that this is the root mean square of their values. The method
        expects a model's raw outputs, and DINOv2-small's are of that size.
    random_state : int, RandomState or None, default=0

    Examples
    --------
    >>> model = Turtle(10)  # with the turtle extra: model.fit(X).predict(new_rows)
    """

    def __init__(
        self,
        n_clusters: int = 2,
        steps: int = 6000,
        gamma: float = 10.0,
        scale: float = 2.4,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.steps = steps
        self.gamma = gamma
        self.scale = scale
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Cluster the rows of X."""
        require_extra("turtle", "turtle", ["torch"])
        import torch

        check_whole("steps", self.steps, 1)
        for name in ("gamma", "scale"):
            check_positive(name, getattr(self, name))
        X = self._vectors(X, "euclidean", self.n_clusters)
        self.factor_ = self.scale / (np.sqrt(np.mean(X**2)) or 1)
        device = "cuda" if torch.cuda.is_available() else "cpu"
        rows = torch.tensor(X * self.factor_, dtype=torch.float32, device=device)
        with one_torch_thread(), torch.random.fork_rng():
            torch.manual_seed(check_random_state(self.random_state).randint(2**31 - 1))
            layer = self._learn(rows)
        self.coef_, self.intercept_ = (
            each.detach().cpu().numpy() for each in (layer.weight, layer.bias)
        )
        self.labels_ = self.predict(X)
        return self

    def _learn(self, rows: Any) -> Any:
        import torch

        def linear() -> Any:
            return torch.nn.Linear(rows.shape[1], self.n_clusters, device=rows.device)

        layer = torch.nn.utils.parametrizations.weight_norm(linear())
        outer = torch.optim.Adam(layer.parameters(), _RATE, fused=True)
        for _ in range(self.steps):
            batch = rows if len(rows) <= _BATCH else rows[torch.randperm(len(rows))[:_BATCH]]
            labels = layer(batch).softmax(dim=1)
            logits = _fitted_logits(linear(), batch, labels.detach())
            entropy = torch.special.entr(labels.mean(dim=0)).sum()
            outer.zero_grad()
            (torch.nn.functional.cross_entropy(logits, labels) - self.gamma * entropy).backward()
            outer.step()
        return layer

    def predict(self, X: ArrayLike) -> NDArray[np.intp]:
        """The cluster of each new row."""
        check_is_fitted(self)
        return (self._rows(X, reset=False) * self.factor_ @ self.coef_.T + self.intercept_).argmax(
            1
        )


def _fitted_logits(classifier: Any, batch: Any, labels: Any) -> Any:
    """After a few steps down the cross-entropy. Its gradient is simple enough to write out."""
    import torch

    weight, bias = classifier.weight, classifier.bias
    inner, wanted = torch.optim.Adam([weight, bias], _RATE, fused=True), labels.T.contiguous()

    def logits() -> Any:  # a column for each row, which is three times as quick for few clusters
        return torch.addmm(bias[:, None], weight, batch.T)

    with torch.no_grad():
        for _ in range(_INNER_STEPS):
            errors = (logits().softmax(dim=0) - wanted) / len(batch)
            weight.grad, bias.grad = errors @ batch, errors.sum(dim=1)
            inner.step()
        return logits().T
