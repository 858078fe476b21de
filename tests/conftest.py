import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import egraph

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


@pytest.fixture(scope="session")
def structures(cases):
    return list(egraph.read(cases / "structures.jsonl"))


@pytest.fixture(scope="session")
def awkward(cases):
    return list(egraph.read(cases / "awkward-text.jsonl"))


@pytest.fixture(scope="session")
def tiny_settings(tmp_path_factory, structures):
    """Keyword arguments with which `egraph.train` takes seconds and needs no network."""
    from tests import tiny

    encoder = tiny.encoder(tmp_path_factory.mktemp("encoder"), [graph.text for graph in structures])
    return tiny.SETTINGS | {"encoder": encoder}


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory, structures, tiny_settings):
    """The folder of a model that has learned `structures` by heart."""
    folder = tmp_path_factory.mktemp("model")
    egraph.train(structures, output=folder, epochs=60, batch_size=3, **tiny_settings)
    return folder
