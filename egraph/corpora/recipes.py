"""How each corpus becomes train, dev and test."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from egraph.corpora import NAMES, PARTS, origins
from egraph.corpora.fetching import find, locate
from egraph.errors import DataError, EgraphError
from egraph.files import StrPath
from egraph.formats import read
from egraph.formats.options import Options
from egraph.graph import EventGraph

log = logging.getLogger(__name__)

Parts = dict[str, list[EventGraph]]

_CORPUS_WITH_CHOICE = {"split": "phee", "variant": "ace05", "lists": "ace05"}
_WRONG_IN_GENEVA = "195_23771_4106156"


def load_corpus(name: str, source: StrPath | None, skip_bad: bool, choices: dict[str, Any]) -> Parts:
    if name not in _RECIPES:
        raise EgraphError(f"there is no corpus {name!r}; choose from {', '.join(NAMES)}")
    made = {choice: value for choice, value in choices.items() if value is not None}
    for choice in made:
        if _CORPUS_WITH_CHOICE[choice] != name:
            raise EgraphError(f"--{choice} is for {_CORPUS_WITH_CHOICE[choice]}, not {name}")
    if source is not None and not Path(source).is_dir():
        raise DataError("no such folder", source)
    return _RECIPES[name](None if source is None else Path(source), skip_bad, **made)


def _phee(source: Path | None, skip_bad: bool, split: int = 1) -> Parts:
    """Published figures use TextEE's five splits, which divide all of PHEE afresh."""
    if split not in range(1, 6):
        raise EgraphError(f"PHEE has splits 1 to 5, not {split}")
    files = [locate(origins.PHEE, f"{part}.json", source) for part in PARTS]
    pool = {graph.id: graph for file in files for graph in read(file, "phee", skip_bad=skip_bad)}
    lists = {part: locate(origins.PHEE_SPLITS, f"split{split}/{part}.txt", source) for part in PARTS}
    return _select(pool, lists, skip_bad)


def _geneva(source: Path | None, skip_bad: bool) -> Parts:
    def name_skipped(error: DataError, raw: str) -> None:
        if _WRONG_IN_GENEVA in raw:
            log.warning("record %s has wrong offsets as published, and is left out", _WRONG_IN_GENEVA)
        elif not skip_bad:
            raise error

    train = None
    if source and not find(origins.GENEVA, "train.json", source):
        train = find(origins.GENEVA, "train.rebuilt.json", source)
        if train:
            log.warning("%s is rebuilt from GENEVA's subsets and lacks a few events; say so beside any figure", train)
    files = [train or locate(origins.GENEVA, "train.json", source)]
    files += [locate(origins.GENEVA, name, source) for name in ("val.json", "test.json")]
    return {
        part: list(read(file, "oneie", skip_bad=True, on_bad=name_skipped))
        for part, file in zip(PARTS, files, strict=True)
    }


def _bionlp_cg(source: Path | None, skip_bad: bool) -> Parts:
    """The test annotation was never released, so the official devel set serves as test."""
    train, devel = (
        list(read(locate(origins.BIONLP_CG, name, source), "bionlp", skip_bad=skip_bad, merge_numbered_roles=True))
        for name in ("train/", "devel/")
    )
    return _with_tenth_as_dev(train, devel)


def _fewfc(source: Path | None, skip_bad: bool) -> Parts:
    train, test = (
        list(read(locate(origins.FEWFC, name, source), "fewfc", skip_bad=skip_bad))
        for name in ("train_base.json", "test_base.json")
    )
    return _with_tenth_as_dev(train, test)


def _ace05(source: Path | None, skip_bad: bool, variant: str = Options.variant, lists: StrPath | None = None) -> Parts:
    if source is None:
        raise EgraphError("ACE 2005 is licensed by the LDC (LDC2006T06); name your copy's folder with --source")
    files = {part: locate(origins.ACE_LISTS, f"{part}.filelist", Path(lists) if lists else None) for part in PARTS}
    # The release also has Arabic and Chinese.
    candidates = (folder for depth in ("", "*/", "*/*/") for folder in sorted(source.glob(f"{depth}[Ee]nglish")))
    documents = read(next(candidates, source), "ace", skip_bad=skip_bad, variant=variant)
    return _select({graph.id: graph for graph in documents}, files, skip_bad)


def _select(pool: dict[str, EventGraph], lists: dict[str, Path], skip_bad: bool) -> Parts:
    parts: Parts = {}
    unlisted = set(pool)
    for part, path in lists.items():
        ids = [graph.text.strip() for graph in read(path, "text", lines=True)]
        if missing := [id for id in ids if id not in pool]:
            cause = f"{len(missing)} of the {len(ids)} documents listed are not in the corpus, such as {missing[0]}"
            if not skip_bad:
                raise DataError(f"{cause}; --skip-bad goes on without them", path)
            log.warning("%s: %s", path, cause)
        parts[part] = [pool[id] for id in ids if id in pool]
        unlisted.difference_update(ids)
    if unlisted:
        log.warning("in no list, and so left out (%d): %s", len(unlisted), ", ".join(sorted(unlisted)))
    return parts


def _with_tenth_as_dev(train: list[EventGraph], test: list[EventGraph]) -> Parts:
    return {"train": [graph for number, graph in enumerate(train, 1) if number % 10], "dev": train[9::10], "test": test}


_RECIPES: dict[str, Callable[..., Parts]] = {
    "phee": _phee,
    "geneva": _geneva,
    "bionlp-cg": _bionlp_cg,
    "fewfc": _fewfc,
    "ace05": _ace05,
}
