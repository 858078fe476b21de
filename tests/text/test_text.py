from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from egraph.text.sentences import split_sentences
from egraph.text.subwords import Subwords
from egraph.text.windows import locate, split_windows
from egraph.text.words import split_words
from tests import tiny

PIECES = ["Ann", "left", ".", "?", " ", " ", "\n", "\r\n\r\n", "Dr.", "警方", "。", "é", "\u200b", "x" * 90, "ﷺ" * 9]
texts = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=80).map("".join)
KINDS = ["wordpiece", "byte-bpe", "unigram"]
SUBWORDS = {kind: Subwords(tiny.tokenizer(kind, ["Ann left, and Dr. Lee came?"])) for kind in KINDS}


def cut(text, offsets):
    return [text[start:end] for start, end in offsets]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Gen. Okoro met Dr. Lee on Jan. 5. They left.", ["Gen. Okoro met Dr. Lee on Jan. 5.", "They left."]),
        ("A headline\r\n \r\nMen raided a\r\nshop.  ", ["A headline", "Men raided a\r\nshop."]),
        ("他走了。她来了。", ["他走了。", "她来了。"]),
        (" \n", []),
        ("Vitamin D\xa0", ["Vitamin D"]),
    ],
)
def test_sentences(text, sentences):
    assert cut(text, split_sentences(text)) == sentences


def test_unusual_spaces_do_not_crash_the_splitter():
    assert split_sentences("In the U.S\xa0. Then it") == split_sentences("In the U.S . Then it")


@pytest.mark.parametrize("run_on", ["", "and on " * 4000])
def test_a_paragraph_of_many_stretches(run_on):
    sentences = ["Dr. Lee left."] * 1500 + [f"It ran {run_on}to here."] + ["Ann came."] * 1500
    assert cut(" ".join(sentences), split_sentences(" ".join(sentences))) == sentences


def test_empty_lists_of_tokens_or_sentences_hide_no_text():
    assert len(split_windows("Ann left.", [], [], SUBWORDS["wordpiece"], 100, 0)[0].words) == 3


def test_words():
    text = "José's 54-year-old COX2 警方"
    assert cut(text, split_words(text)) == ["José", "'", "s", "54", "-", "year", "-", "old", "COX2", "警", "方"]


@given(st.lists(st.sampled_from(["PSA", "5", ".", "%", "x" * 39]) | st.characters(codec="ascii")).map("".join))
def test_the_quick_path_for_ascii_finds_the_same_words(text):
    assert split_words(text) == split_words(text + " é")[:-1]


@given(texts)
def test_sentences_keep_all_the_text(text):
    sentences = split_sentences(text)
    assert all(one[1] <= other[0] for one, other in pairwise(sentences))
    assert "".join(cut(text, split_words(text))) == "".join(
        cut(text, (w for s in sentences for w in split_words(text, *s)))
    )


@pytest.mark.parametrize("kind", KINDS)
@given(texts, st.integers(14, 100), st.integers(0, 2))
def test_each_word_is_in_the_core_of_one_window(kind, text, limit, context):
    windows = split_windows(text, None, None, SUBWORDS[kind], limit, context)
    cores = [(index, window.words[place]) for index, window in enumerate(windows) for place in window.core]
    assert "".join(cut(text, (word for _, word in cores))) == "".join(cut(text, split_words(text)))
    assert all(locate(windows, *word)[0] == index for index, word in cores)
    for window in windows:
        assert all(window.subwords) and window.size == sum(map(len, window.subwords))
        assert window.size <= (limit if len(window.words) > 1 else 64)


@pytest.mark.parametrize("kind", KINDS)
def test_raw_and_tokenized_text_reach_the_model_alike(kind):
    raw, tokenized = (
        split_windows(text, None, None, SUBWORDS[kind], 100, 0)[0].subwords
        for text in ("Ann (a 54-year-old) left.", "Ann ( a 54 - year - old ) left .")
    )
    assert raw == tokenized


def test_context_reaches_into_neighbouring_sentences():
    text = "Ann left. Lee came. Ann came. Lee left. Ann left."
    windows = split_windows(text, None, None, SUBWORDS["wordpiece"], 100, 1)
    assert [(len(window.words), window.core) for window in windows] == [
        (9, range(6)),
        (12, range(3, 9)),
        (6, range(3, 6)),
    ]
