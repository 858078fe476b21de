"""Public corpora as train, dev and test graphs. Importing this package does not import torch."""

from __future__ import annotations

from typing import TYPE_CHECKING

from egraph.files import StrPath

if TYPE_CHECKING:
    from egraph.graph import EventGraph

NAMES = ("phee", "geneva", "bionlp-cg", "fewfc", "ace05")
PARTS = ("train", "dev", "test")


def load(
    name: str,
    *,
    source: StrPath | None = None,
    split: int | None = None,
    variant: str | None = None,
    lists: StrPath | None = None,
    skip_bad: bool = False,
) -> dict[str, list[EventGraph]]:
    """The `train`, `dev` and `test` documents of one of `NAMES`.

    Args:
        source: a folder that holds the corpus. Without one it is downloaded once, checked and cached.
        split: which of PHEE's five splits; 1 by default.
        variant: which of ACE's four variants; `e+++` by default.
        lists: a folder with ACE's `train.filelist`, `dev.filelist` and `test.filelist`, instead of downloading them.
        skip_bad: skip and count the records that cannot be read.
    """
    from egraph.corpora.recipes import load_corpus

    return load_corpus(name.lower(), source, skip_bad, {"split": split, "variant": variant, "lists": lists})
