"""Installs hscbench outside the checkout, beside the libraries that the tests run with."""

import subprocess
import sys
import sysconfig
import venv

from pipeline import ROOT


def build_wheel(folder):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


def install(requirement, folder):
    """Returns the `hscbench` command of a new environment."""
    venv.create(folder, symlinks=True)
    (libraries,) = folder.glob("lib/python*/site-packages")
    # A path in a .pth file is not searched for further ones, so the editable install stays out.
    (libraries / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    pip = [folder / "bin/python", "-m", "pip", "install", "--no-index", "--no-deps"]
    options = ["--no-build-isolation", "--ignore-installed"]
    subprocess.run([*pip, *options, requirement], check=True, capture_output=True)
    assert (libraries / "hscbench/pipeline/Snakefile").exists()
    return [folder / "bin/hscbench"]
