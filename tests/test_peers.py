"""What we add to the peers' libraries."""

import multiprocessing
import subprocess
import sys
import time

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pipeline import require_packages
from sklearn.datasets import load_digits

from hscbench import Turtle, nearest_neighbours, score
from hscbench.clustering.peers._library import without_noise
from hscbench.clustering.peers.leiden import Leiden, communities, fuzzy_graph
from hscbench.clustering.registry import ALGORITHMS
from hscbench.planning.experiment import too_large
from hscbench.support.clock import timed

DIGITS = load_digits().data[:500] + np.random.default_rng(0).random((500, 64))


@pytest.mark.slow
def test_leidens_graph_is_umaps():
    require_packages("umap")
    from umap.umap_ import fuzzy_simplicial_set

    neighbours, distances = nearest_neighbours(DIGITS, 9, "euclidean")
    with_self = np.c_[np.arange(500), neighbours], np.c_[np.zeros(500), distances]
    theirs = fuzzy_simplicial_set(DIGITS, 10, None, None, {}, *with_self)[0]
    assert abs(fuzzy_graph(neighbours, distances) - theirs).max() < 0.002


def test_leiden_finds_as_high_a_modularity_as_igraph():
    """igraph 1.0 averages 0.6577 over ten seeds, and a single iteration 0.6562."""
    graph = fuzzy_graph(*nearest_neighbours(DIGITS, 9, "euclidean"))
    weights = graph.toarray() / graph.sum()
    surplus = weights - 5 * np.outer(weights.sum(axis=0), weights.sum(axis=0))
    found = [communities(graph, 5, seed) for seed in range(10)]
    assert np.mean([surplus[labels[:, None] == labels].sum() for labels in found]) > 0.657


@pytest.mark.parametrize("clusters", [5, 10, 30])
def test_leiden_reaches_k_and_a_seed_fixes_its_labels(clusters):
    first, _, again = (Leiden(clusters, random_state=s).fit_predict(DIGITS) for s in (0, 1, 0))
    assert first.max() + 1 == clusters and np.array_equal(first, again)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1, max_size=60))
def test_leiden_ends_on_ties_and_never_parts_copies(points):
    labels = Leiden(min(3, len(set(points)))).fit_predict(points)
    assert len(set(zip(points, labels, strict=True))) == len(set(points))


def test_noise_takes_the_label_of_its_nearest_clustered_row():
    X = np.array([[0.0], [4], [6], [7], [10]])
    labels, share = without_noise(np.array([1, -1, -1, -1, 0]), X, "euclidean")
    assert (labels.tolist(), share) == ([1, 1, 0, 0, 0], 0.6)
    assert without_noise(np.full(5, -1), X, "euclidean")[0].tolist() == [0] * 5


def test_compiling_is_not_timed():
    now = [0]

    def slow_to_compile():
        raise NotImplementedError

    @numba.extending.overload(slow_to_compile)
    def _():
        now[0] += 100
        return lambda: 1

    def work():
        now[0] += 3
        return numba.njit(lambda: slow_to_compile())()

    assert timed(work, lambda: now[0]) == (1, 3) and now[0] > 100


def _spin(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass


@pytest.mark.filterwarnings("ignore:This process")
def test_the_clock_counts_workers_living_and_ended_but_no_waiting():
    context = multiprocessing.get_context("fork")
    with context.Pool(1) as pool:
        assert timed(lambda: pool.apply(_spin, [0.2]))[1] > 0.17
    ended = context.Process(target=_spin, args=[0.2])
    assert timed(lambda: (ended.start(), ended.join()))[1] > 0.17
    assert timed(lambda: time.sleep(0.2))[1] < 0.1


def test_finchs_memory_is_limited_and_grows_no_further_than_its_matrices():
    memory = ALGORITHMS["finch"].memory
    assert "finch needs 6.4 GB" in too_large("finch", memory, 20_000, 2)
    assert not too_large("finch", memory, 10**6, 8)


@pytest.mark.slow
def test_turtle_takes_the_wider_of_two_even_cuts_and_applies_it_to_new_rows():
    """Both cuts are linear. It is meant to find the one of the largest margin."""
    require_packages("torch")
    random = np.random.default_rng(0)
    sides = np.tile([[-1, -1], [-1, 1], [1, -1], [1, 1]], (75, 1))
    X = np.c_[sides * [6, 1], np.zeros((300, 14))] + random.normal(0, 0.5, (300, 16))
    model = Turtle(2).fit(X[:200])
    assert score(sides[:, 0], np.r_[model.labels_, model.predict(X[200:])])["ari"] == 1


def test_peak_memory_is_that_of_the_work_alone():
    """In a new process, as in a run: this one holds freed memory that the work would take."""
    script = (
        "from numpy import ones; from hscbench.support.memory import peak_megabytes;"
        "ones(3 * 10**7); print(peak_megabytes(lambda: ones(10**7).sum())[1])"
    )
    assert 75 < float(subprocess.check_output([sys.executable, "-c", script])) < 100
