import os
from pathlib import Path

import pytest
from browser import chromium, visited
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="a test that would skip fails")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _without_skips((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _without_skips((yield), collector.config)


def _without_skips(report, config):
    if report.skipped and not hasattr(report, "wasxfail") and config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"with --no-skips: {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session")
def real_data():
    """The folder that holds `data/` (the collections) and `expected/` (known answers)."""
    folder = os.environ.get("HSCBENCH_TEST_DATA")
    if not folder:
        pytest.skip("HSCBENCH_TEST_DATA is not set, so the real collections are not at hand")
    return Path(folder).resolve()


@pytest.fixture
def array_api(monkeypatch):
    """Without this, scikit-learn skips one of its checks."""
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, results):
    """The report in the test module's own `results`."""
    with visited(browser, results / "report.html") as page:
        yield page
