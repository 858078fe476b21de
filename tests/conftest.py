import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, max_examples=50, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def cases():
    return Path(__file__).parent / "cases"


@pytest.fixture(scope="session")
def corpora():
    if "EGRAPH_CORPORA" not in os.environ:
        pytest.skip("EGRAPH_CORPORA does not name a folder of public corpora")
    return Path(os.environ["EGRAPH_CORPORA"])
