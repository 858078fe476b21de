"""Parsing on Ray Data: a worker a GPU, or a group of cores."""

from importlib.util import find_spec

from egraph.errors import EgraphError

if find_spec("ray") is None or find_spec("pyarrow") is None:
    raise EgraphError("parsing on Ray needs egraph's `ray` extra; run: pip install 'ray[data]'")

from egraph.distributed.corpus import RayParsing
from egraph.distributed.instance import local_ray
from egraph.distributed.stage import parse_dataset, write_jsonl

__all__ = ["RayParsing", "local_ray", "parse_dataset", "write_jsonl"]
