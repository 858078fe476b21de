"""Parsing a corpus of any size to one output: in flat memory, and resumably."""

from egraph.bulk.corpus import Corpus
from egraph.bulk.parsing import Parsing
from egraph.bulk.run import Totals, parse_corpus

__all__ = ["Corpus", "Parsing", "Totals", "parse_corpus"]
