import pytest

import egraph
from egraph import DataError
from tests.formats.examples import described

TEXT = "Zinc does not switch AB1 or CD2 off."
ENTITIES = "T1\tChemical 0 4\tZinc\nT2\tGene 21 24\tAB1\nT3\tGene 28 31\tCD2\n"
EVENTS = (
    "E1\tRegulation:T4 Cause:T1 Theme:E2\n"
    "T4\tRegulation 5 9\tdoes\n"
    "T5\tSilencing 32 35;14 20\toff switch\n"
    "E2\tSilencing:T5 Theme:T2 Theme2:T3 \n"
    "M1\tNegation E2\nA1\tCertainty E1 High\nA2\tHuman T2\n"
    "*\tEquiv T2 T3\nR1\tNear Arg1:T2 Arg2:T3\t\nN1\tReference T1 Db:1\tzinc\n#1\tAnnotatorNotes T1\ta metal"
)
EXPECTED = [
    "Regulation('does', Cause='Zinc', Theme='switch … off')",
    "Silencing('switch … off', Theme='AB1', Theme2='CD2')",
]


def save(folder, **files):
    for suffix, content in files.items():
        (folder / f"doc.{suffix}").write_bytes(content.encode())


@pytest.mark.parametrize("files", [{"ann": ENTITIES + EVENTS}, {"a1": ENTITIES, "a2": EVENTS}])
def test_standoff_keeps_nesting_pieces_numbers_types_and_attributes(files, tmp_path):
    save(tmp_path, txt=TEXT, **files)
    (graph,) = egraph.read(tmp_path)
    outer, inner = graph.events
    assert (graph.id, described(graph)) == ("doc", EXPECTED)
    assert [(each.span.label, each.event) for each in outer.arguments] == [("Chemical", None), (None, 1)]
    assert (outer.attributes, inner.attributes) == ({"Certainty": "High"}, {"Negation": True})
    for suffix in ("txt", *files):
        assert list(egraph.read(tmp_path / f"doc.{suffix}")) == [graph]


def test_numbered_roles_can_be_merged(tmp_path):
    save(tmp_path, txt=TEXT, ann=ENTITIES + EVENTS)
    (graph,) = egraph.read(tmp_path, merge_numbered_roles=True)
    assert [argument.role for argument in graph.events[1].arguments] == ["Theme", "Theme"]


def test_offsets_count_a_byte_order_mark_and_crlf(tmp_path):
    save(tmp_path, txt="\ufeffHi.\r\nIt fell.", ann="\ufeffT1\tFall 9 13\tfell\r\n\r\nE1\tFall:T1\r\n")
    (graph,) = egraph.read(tmp_path)
    assert (graph.text, described(graph)) == ("\ufeffHi.\r\nIt fell.", ["Fall('fell')"])


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("21 24", "20 23", r"doc\.ann, line 2: .* is ' AB', but the annotation says 'AB1'"),
        ("Cause:T1", "Cause:T9", r"doc\.ann, line 4: there is no annotation with the id 'T9'"),
        ("Cause:T1", "Cause", "line 4: expected a label, a colon and an id"),
        ("0 4", "0", "line 1: expected a type, offsets and text"),
        ("T3\t", "T2\t", "line 3: the id 'T2' is used twice"),
        ("Theme:T2", "Theme:E1", r"doc\.ann: an event is its own argument"),
    ],
)
def test_mistakes_are_placed_and_can_be_skipped(right, wrong, message, tmp_path):
    save(tmp_path, txt=TEXT, ann=(ENTITIES + EVENTS).replace(right, wrong))
    (tmp_path / "unannotated.txt").write_text("Calm.")
    with pytest.raises(DataError, match=message):
        list(egraph.read(tmp_path))
    assert [graph.id for graph in egraph.read(tmp_path, skip_bad=True)] == ["unannotated"]


def test_annotation_without_its_text_names_the_missing_file(tmp_path):
    save(tmp_path, ann=ENTITIES)
    with pytest.raises(DataError, match=r"doc\.txt: No such file"):
        list(egraph.read(tmp_path))
