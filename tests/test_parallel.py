"""The threads that every kernel runs on."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from hscbench import ShiMalik
from hscbench.support.parallel import thread_map


def test_calls_can_nest_and_keep_their_order():
    table = thread_map(lambda i: thread_map(lambda j: (i, j), range(20)), range(20))
    assert table == [[(i, j) for j in range(20)] for i in range(20)]


@pytest.mark.parametrize("failing", [0, 1, 49])
def test_an_error_in_any_thread_reaches_the_caller(failing):
    with pytest.raises(IndexError):
        thread_map(lambda i: [i][i == failing], range(50))


def test_fits_in_several_threads_leave_blas_as_it_was():
    def blas_threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    X = np.random.default_rng(0).random((300, 8))
    with threadpool_limits(3, "blas"), ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda k: ShiMalik(k).fit(X), range(2, 18)))
        assert blas_threads() == {3}
