import shutil
import subprocess

import pytest

import egraph
from egraph import DataError
from tests.formats.examples import ACE_GENRES, described, write_ace

STORY = [
    "it has been calm.",
    "AT&T said the new chief will step down\non Monday.",
    "they fired on the old depot near Mr. Li.",
]
LONG_ATTACK = "Attack('fired', Attacker='they', Target='the old depot near Mr. Li')"
EXPECTED = {
    "e": ["Attack('fired', Target='depot')"],
    "e+": [
        "End-Position('step down', Entity='AT&T', Person='chief')",
        "Attack('fired', Attacker='they', Target='depot')",
    ],
    "e++": ["End-Position('step down', Entity='AT&T', Person='the new chief')", LONG_ATTACK],
    "e+++": [
        "End-Position('step down', Entity='AT&T', Person='the new chief', Position='chief', Time-Within='Monday')",
        LONG_ATTACK,
    ],
}


@pytest.mark.parametrize("genre", ACE_GENRES)
def test_each_genre_in_each_variant(genre, tmp_path):
    write_ace(tmp_path, "story.01", genre)
    for variant, expected in EXPECTED.items():
        (graph,) = egraph.read(tmp_path, variant=variant)
        assert (graph.id, described(graph)) == ("story.01", expected)
        headline = [] if genre in ("bn", "cts") else ["A quiet week"]
        assert [graph.text[start:end] for start, end in graph.sentences] == headline + STORY


@pytest.mark.skipif(not shutil.which("xmllint"), reason="xmllint is not installed")
def test_the_test_documents_are_valid_against_the_dtd(corpora, tmp_path):
    shutil.copy(corpora / "formats/ace/apf.v5.1.1.dtd", tmp_path)
    paths = [write_ace(tmp_path, genre, genre) for genre in ACE_GENRES]
    checked = subprocess.run(["xmllint", "--noout", "--nonet", "--valid", *paths], capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr


def test_offsets_are_inclusive_skip_tags_and_count_an_escape_as_five(tmp_path):
    (tmp_path / "a.sgm").write_text("<DOC><TEXT>B&amp;Q sued.</TEXT></DOC>")
    (tmp_path / "a.apf.xml").write_text(
        '<source_file><document><event SUBTYPE="Sue" POLARITY="Negative"><event_mention><anchor>'
        '<charseq START="8" END="11">sued</charseq></anchor></event_mention></event></document></source_file>'
    )
    (graph,) = egraph.read(tmp_path / "a.sgm")
    (event,) = graph.events
    assert (graph.text, event.trigger.start, event.attributes) == ("B&Q sued.", 4, {"polarity": "Negative"})


def test_extents_keep_their_head_and_type(tmp_path):
    (graph,) = egraph.read(write_ace(tmp_path))
    target = graph.events[1].arguments[1].span
    assert (target.label, graph.text[slice(*target.head)]) == ("FAC", "depot")


def test_files_saved_on_windows_read_the_same(tmp_path):
    clean = list(egraph.read(write_ace(tmp_path)))
    for path in tmp_path.iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert list(egraph.read(tmp_path)) == clean


def test_a_wrong_charseq_gives_the_line_and_both_strings(tmp_path):
    path = write_ace(tmp_path)
    path.write_text(path.read_text().replace(">depot<", ">store<"))
    line = path.read_text().split(">store<")[0].count("\n") + 1
    with pytest.raises(DataError, match=rf"doc\.apf\.xml, line {line}: .* 'depot', but the annotation says 'store'"):
        list(egraph.read(path))


@pytest.mark.parametrize("declaration", ['<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">', '<!ENTITY b SYSTEM "doc.sgm">'])
def test_xml_entities_are_refused(declaration, tmp_path):
    path = write_ace(tmp_path)
    path.write_text(f"<!DOCTYPE source_file [{declaration}]><source_file>&b;</source_file>")
    with pytest.raises(DataError, match="line 1: the XML declares entities"):
        list(egraph.read(path))


def test_the_dtd_is_not_opened(tmp_path):
    (tmp_path / "apf.v5.1.1.dtd").write_text("<<< not a DTD")
    assert len(next(egraph.read(write_ace(tmp_path))).events) == 2
