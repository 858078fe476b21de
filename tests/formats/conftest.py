import json

import pytest

import egraph


@pytest.fixture
def read_saved(tmp_path):
    """Saves text, bytes or a JSON record under a name, and reads it."""

    def read(content, name="input", **options):
        content = json.dumps(content) if isinstance(content, dict) else content
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(egraph.read(tmp_path / name, **options))

    return read
