import os
from pathlib import Path

import pytest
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


@pytest.fixture(scope="session")
def real_data():
    """The folder that holds `data/` (the collections) and `expected/` (known answers)."""
    folder = os.environ.get("HSCBENCH_TEST_DATA")
    if not folder:
        pytest.skip("HSCBENCH_TEST_DATA is not set, so the real collections are not at hand")
    return Path(folder).resolve()
