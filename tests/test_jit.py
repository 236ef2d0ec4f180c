"""The kernel cache is never stale, and jobs that start together can share it."""

import os
import subprocess
import sys

from pipeline import copy_checkout

CALLEE = "from hscbench.support.jit import kernel\n@kernel\ndef factor(): return {}\n"
CALLER = """
from hscbench.support.jit import kernel
from hscbench.callee import factor
@kernel
def scaled(values): return values[0] * factor()
"""
PROGRAM = """
import sys, numpy
from hscbench.caller import scaled
print(int(scaled(numpy.full(1, 7, sys.argv[1]))), len(scaled.stats.cache_hits))
"""


def test_jobs_compile_side_by_side_then_share_and_notice_an_edited_callee(tmp_path):
    package = copy_checkout(tmp_path / "home") / "src/hscbench"
    (package / "caller.py").write_text(CALLER)
    (package / "callee.py").write_text(CALLEE.format(2))

    def together(cache="cache"):
        env = os.environ | {
            "PYTHONPATH": str(package.parent),
            "NUMBA_CACHE_DIR": str(tmp_path / cache),
        }
        commands = [[sys.executable, "-c", PROGRAM, dtype] for dtype in ("f4", "f8", "i2", "i8")]
        jobs = [
            subprocess.Popen(each, env=env, stdout=subprocess.PIPE, text=True) for each in commands
        ]
        return {job.communicate()[0].strip() for job in jobs}

    assert together() == {"14 0"}
    assert together() == {"14 1"}
    (package / "callee.py").write_text(CALLEE.format(3))
    assert together() == {"21 0"}
    (tmp_path / "a file").touch()
    assert together(cache="a file/cannot be written") == {"21 0"}
