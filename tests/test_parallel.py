"""The threads that every kernel runs on."""

import pytest

from hscbench.parallel import thread_map


def test_calls_can_nest_and_keep_their_order():
    table = thread_map(lambda i: thread_map(lambda j: (i, j), range(20)), range(20))
    assert table == [[(i, j) for j in range(20)] for i in range(20)]


@pytest.mark.parametrize("failing", [0, 1, 49])
def test_an_error_in_any_thread_reaches_the_caller(failing):
    with pytest.raises(IndexError):
        thread_map(lambda i: [i][i == failing], range(50))
