import struct
from itertools import combinations

import pygraphviz
import pytest
from hypothesis import given
from hypothesis import strategies as st

import egraph
from egraph import Argument, DataError, EgraphError, Event, EventGraph
from egraph.viz import SvgFolder, compare, draw
from egraph.viz.fonts import Font, printable
from egraph.viz.style import STATUSES
from egraph.viz.typeset import Paragraph
from tests.evaluation.graphs import chain, graphs, marked, span
from tests.viz.pictures import AWKWARD_LABEL, awkward_graphs, elements, texts, visible

GOLD = marked("[Two tugs|Agent] {towed|Tow} [the ferry|Theme] to [Cork|Goal] on [Friday|Time] night.")
PREDICTED = marked(
    "[Two tugs|Agent] {towed|Tow} the [ferry|Theme] to [Cork|Place] on Friday [night|Means].", score=0.87
)


def assert_readable(svg):
    """No piece of text leaves the page or touches another."""
    [page] = elements(svg, "svg")
    boxes = []
    for text in elements(svg, "text"):
        x, y, width, size = (float(text.get(name)) for name in ("x", "y", "textLength", "font-size"))
        boxes.append((x - width / 2 + 0.2, x + width / 2 - 0.2, y - 0.72 * size, y + 0.1 * size))
    for left, right, top, bottom in boxes:
        assert left > 0 and right < float(page.get("width")) and top > 0 and bottom < float(page.get("height"))
    for one, other in combinations(boxes, 2):
        assert one[1] <= other[0] or other[1] <= one[0] or one[3] <= other[2] or other[3] <= one[2]


def test_every_structure_is_drawn_in_full(cases):
    for graph in egraph.read(cases / "structures.jsonl"):
        svg = graph.to_svg()
        network = graph.to_networkx()
        expected = {label for *_, label in network.edges(data="label")} | {
            text for _, text in network.nodes(data="text")
        }
        assert expected - {""} <= set(texts(svg))
        assert len(elements(svg, "polygon")) == graph.num_edges
        assert_readable(svg)


@given(graphs(), graphs())
def test_any_comparison_is_readable_and_names_every_label(gold, predicted):
    comparison = compare(gold, predicted)
    labels = {*gold.edge_label, *predicted.edge_label}
    for svg in comparison.to_svg(), comparison.side_by_side().to_svg():
        assert_readable(svg)
        assert labels <= {text.removeprefix("gold: ") for text in texts(svg)}
    if {status for *_, status in comparison.to_networkx().edges(data="status")} - {"right"}:
        assert comparison.differences


def test_a_comparison_gives_its_differences_as_data_and_as_a_graph():
    comparison = egraph.compare(GOLD, PREDICTED)
    kinds = [difference.kind for difference in comparison.differences]
    assert kinds == ["argument_boundary", "wrong_role", "missed_argument", "spurious_argument"]
    role = comparison.differences[1].to_dict()
    assert (role["gold"]["role"], role["predicted"]["role"], role["gold"]["argument"]["text"]) == (
        "Goal",
        "Place",
        "Cork",
    )
    assert "missed argument: gold Tow('towed', Time='Friday'), predicted Tow('towed')" in str(comparison)
    edges = {edge["label"]: edge for *_, edge in comparison.to_networkx().edges(data=True)}
    assert edges["Place"] == {
        "label": "Place",
        "status": "mislabelled",
        "score": 0.87,
        "gold_label": "Goal",
        "error": "wrong_role",
    }
    assert [edges[label]["status"] for label in ("Tow", "Time", "Means")] == ["right", "missed", "spurious"]


def test_statuses_differ_in_line_style_and_have_a_legend():
    svg = compare(GOLD, PREDICTED)._repr_svg_()
    pens = [
        {
            (p.get("stroke-dasharray"), p.get("stroke-width"))
            for p in elements(svg, "path")
            if p.get("stroke") == look.line
        }
        for look in STATUSES
    ]
    assert all(len(pen) == 1 for pen in pens) and len(set().union(*pens)) == 4
    assert {"0.87", "gold: Goal", "right", "missed (gold only)", "mislabelled"} <= set(texts(svg))


def test_differently_worded_documents_cannot_be_compared():
    with pytest.raises(DataError, match="worded differently"):
        compare(GOLD, EventGraph("Two tugs sank."))


def test_awkward_text_stays_text(cases):
    for graph in awkward_graphs(cases):
        drawing = compare(graph, graph.replace(events=()))
        svg = drawing.to_svg()
        assert {element.tag.split("}")[1] for element in elements(svg, "svg")[0]} <= {"rect", "text", "path", "polygon"}
        sentence = "".join(text.text for text in elements(svg, "text") if text.get("font-size") == "16")
        assert visible(sentence) == visible(graph.text)
        assert not graph.events or visible(AWKWARD_LABEL) in visible("".join(texts(svg)))


def test_awkward_text_stays_text_in_dot(cases):
    for graph in awkward_graphs(cases):
        if 0 < len(graph.text) < 200:
            laid_out = pygraphviz.AGraph(string=draw(graph).to_dot())
            shown = visible("".join(texts(laid_out.draw(format="svg", prog="dot"))))
            assert laid_out.number_of_nodes() == 3
            assert visible(graph.text) in shown and visible(AWKWARD_LABEL) in shown


@given(
    st.text(st.characters() | st.sampled_from("ab 逮捕。اعت1"), max_size=80), st.sets(st.integers(0, 80), max_size=5)
)
def test_wrapping_keeps_every_character_and_runs_never_collide(text, cuts):
    text = printable(text)
    paragraph = Paragraph(text, Font(16), 120, cuts)
    assert "".join(text[run.start : run.end] for run in paragraph.runs).replace(" ", "") == text.replace(" ", "")
    assert not any(run.start < cut < run.end for run in paragraph.runs for cut in cuts)
    for one, other in combinations(paragraph.runs, 2):
        assert one.line != other.line or min(one.x + one.width, other.x + other.width) <= max(one.x, other.x) + 0.01


def test_arabic_runs_from_the_right_and_latin_inside_it_from_the_left():
    svg = marked("{اشترت|Buy} الشركة [Blue|A] [Star|B] أمس").to_svg()
    sentence = [text for text in elements(svg, "text") if text.get("font-size") == "16"]
    from_left = [text.text.strip("\u200f") for text in sorted(sentence, key=lambda text: float(text.get("x")))]
    assert from_left == ["أمس", "Blue", "Star", "الشركة", "اشترت"]


def test_a_long_document_is_drawn_sentence_by_sentence():
    shown = texts(marked("Ana {left|1:Go}. Rain fell. Bo {ran|2:Go} to [Cork|1:To 2:To].").to_svg())
    assert shown.count("top") == 2
    assert {"1", "2", "3", "Rain fell.", "in sentence 3"} <= set(shown)


def test_spans_with_the_same_words_are_numbered_even_where_they_end_together():
    svg = marked("[red [ferry|B]|A] {hit|Hit} [red [ferry|D]|C]").to_svg()
    assert (texts(svg).count("1"), texts(svg).count("2")) == (4, 4)
    assert_readable(svg)


def test_deep_nesting_is_cut_into_graphs_that_lose_no_edge():
    graph = chain(1200)
    shown = texts(graph.to_svg())
    assert (shown.count("Cause"), shown.count("Theme")) == (1199, 1199)
    assert "event, drawn apart" in shown


def test_events_nested_in_opposite_ways_are_both_drawn():
    gold = chain(2)
    first, second = (event.trigger for event in gold.events)
    predicted = gold.replace(events=[Event("Cause", first), Event("Grow", second, (Argument("Via", first, event=0),))])
    assert {"Theme", "Via", "event, drawn apart"} <= set(texts(compare(gold, predicted).to_svg()))


def test_each_format_is_written(tmp_path):
    comparison = compare(GOLD, PREDICTED)
    for suffix, start in ("svg", b"<svg"), ("png", b"\x89PNG"), ("PDF", b"%PDF"), ("dot", b"digraph"):
        comparison.save(tmp_path / f"picture.{suffix}")
        assert (tmp_path / f"picture.{suffix}").read_bytes().startswith(start)
    [page] = elements(comparison.to_svg(), "svg")
    size = struct.unpack(">II", comparison.to_png(scale=3)[16:24])
    assert size == pytest.approx([3 * int(page.get(side)) for side in ("width", "height")], abs=4)
    with pytest.raises(EgraphError, match="not 'jpg'"):
        comparison.save(tmp_path / "picture.jpg")
    with pytest.raises(EgraphError, match="use SVG or PDF"):
        comparison.to_png(scale=500)


def test_invisible_words_and_markup_do_not_trouble_the_png_renderer(capfd):
    assert draw(marked('\u200b \ufeff <b> &amp; \\\\ "{ran|Go}')).to_png().startswith(b"\x89PNG")
    assert [line for line in capfd.readouterr().err.splitlines() if not line.startswith("Fontconfig")] == []


def test_a_folder_gives_each_document_a_safe_name_of_its_own(tmp_path):
    ids = ["a", "A", "a-2", "a", "../a", "/", "", "", "..", "nul", "x" * 999, "x" * 998]
    folder = SvgFolder(tmp_path / "pictures")
    paths = [folder.write(EventGraph(f"n{n}", [Event("T", span("n", 0, 1))], id=id)) for n, id in enumerate(ids)]
    assert {path.parent for path in paths} == {tmp_path / "pictures"}
    assert len({path.name.lower() for path in paths}) == len(ids)
    assert [texts(path.read_text())[1] for path in paths] == [str(n) for n in range(len(ids))]
