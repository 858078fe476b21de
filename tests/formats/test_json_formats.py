import gzip
import json

import pytest

import egraph
from egraph import DataError
from tests.formats.examples import ATTACK, SAMPLES, described, sample

by_name = pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)


@by_name
def test_each_format_is_recognised_from_its_content(path, read_saved):
    (graph,) = read_saved(path.read_bytes(), "no-extension")
    assert graph.id == "d1"
    assert described(graph) == ["Attack('shelled')" if path.stem == "maven" else ATTACK]
    assert list(egraph.read(path, path.name.split(".")[0])) == [graph]


@by_name
def test_however_a_file_was_saved_it_reads_the_same(path, read_saved):
    record = sample(path.stem)
    line, indented = json.dumps(record), json.dumps([record, record], indent=2)
    for saved in (
        f"{line}\n{line}",
        f"\ufeff\r\n{line}\r\n \r\n{line}\r\n\r\n",
        f"[{line}, {line}]",
        "\ufeff" + indented.replace("\n", "\r\n"),
        json.dumps(record, indent=1) * 2,
        gzip.compress(f"{line}\n{line}\n".encode()),
    ):
        assert read_saved(saved) == list(egraph.read(path)) * 2


@pytest.mark.parametrize("name", ["jsonl", "oneie", "textee", "m2e2", "fewfc", "maven", "eventgraph", "labelstudio"])
def test_offsets_that_disagree_with_their_text_give_the_place_and_both_strings(name, read_saved):
    good = json.dumps(sample(name))
    bad = good.replace(': "shelled"', ': "bombed"').replace('["shelled"]', '["bombed"]')
    with pytest.raises(DataError, match=r"input, line 3: .* is 'shelled', but the annotation says 'bombed'"):
        read_saved(f"{good}\n\n{bad}\n")


def test_stated_text_may_differ_in_white_space(read_saved):
    (graph,) = read_saved(json.dumps(sample("oneie")).replace('"the port"', '"the\\n  po rt"'))
    assert described(graph) == [ATTACK]


def test_tokens_keep_the_spacing_of_their_sentence_where_it_has_the_same_characters(read_saved):
    (graph,) = read_saved(sample("oneie") | {"sentence": "Rebels  shelled the port."})
    assert (graph.text, graph.sentences) == ("Rebels  shelled the port.", ((0, 25),))
    assert graph.tokens == ((0, 6), (8, 15), (16, 19), (20, 24), (24, 25))
    assert graph.meta == {"doc_id": "story"}
    assert read_saved(sample("m2e2"))[0].text == "Rebels shelled the port ."


def test_an_entity_that_no_event_uses_is_counted_and_may_be_wrong(read_saved, caplog):
    record = sample("oneie")
    record["entity_mentions"].append({"id": "e9", "text": "nothing", "start": 0, "end": 99})
    caplog.set_level("INFO", "egraph")
    assert [each.span.label for each in read_saved(record)[0].events[0].arguments] == ["ORG", "FAC"]
    assert "entities that no event uses (1)" in caplog.text


@pytest.mark.parametrize("name", ["dygie.predicted", "oneie.predicted"])
def test_predictions_keep_their_scores(name, read_saved):
    (event,) = read_saved(sample(name))[0].events
    assert [each.score for each in (event, *event.arguments)] == [0.9, 0.7, 0.8]


def test_dygie_gold_events_can_be_chosen_over_predictions(read_saved):
    assert described(read_saved(sample("dygie.predicted"), predicted=False)[0]) == ["Die('died')"]


def test_unknown_native_fields_go_into_meta(read_saved):
    (graph,) = read_saved({"id": 7, "text": "Calm.", "url": "u", "entities": {"tags": []}, "meta": {"year": 2020}})
    assert (graph.id, graph.meta) == ("7", {"year": 2020, "url": "u", "entities": {"tags": []}})
    with pytest.raises(DataError, match="'year' is both"):
        read_saved({"text": "Calm.", "year": 1, "meta": {"year": 2}})


def test_mrp_nodes_shared_by_events_or_on_a_cycle_are_plain_arguments(read_saved):
    record = sample("mrp")
    record["nodes"].append({"id": 4})
    edges = [(0, 2, "Revolt"), (0, 3, "Dock"), (0, 3, "Trade"), (2, 1, "Act"), (1, 4, "Place")]
    record["edges"] += [{"source": source, "target": target, "label": label} for source, target, label in edges]
    (graph,) = read_saved(record)
    assert described(graph) == [ATTACK, "Revolt('Rebels', Act='shelled')", "Dock('the port')", "Trade('the port')"]
    assert {argument.event for event in graph.events for argument in event.arguments} == {None}


def test_trigger_labels_cover_events_with_no_arguments(read_saved):
    assert described(read_saved(sample("doccano"), trigger_labels=["Attack", "die"])[0]) == [ATTACK, "Die('died')"]


def test_a_relation_to_a_trigger_is_a_nested_event(read_saved):
    record = sample("doccano")
    record["relations"].append({"from_id": 4, "to_id": 1, "type": "Cause"})
    assert read_saved(record)[0].events[1].arguments[0].event == 0


def test_label_studio_relations_need_a_label_and_a_direction(read_saved):
    record = sample("labelstudio")
    relation = record["annotations"][0]["result"][-1]
    relation["direction"] = "bi"
    with pytest.raises(DataError, match="points both ways"):
        read_saved(record)
    assert described(read_saved(record, trigger_labels=["Attack"])[0]) == [ATTACK]
    del relation["labels"]
    with pytest.raises(DataError, match="has no label"):
        read_saved(record)


def test_label_studio_text_may_have_another_name(read_saved):
    record = sample("labelstudio")
    record["data"]["body"] = record["data"].pop("text")
    (graph,) = read_saved(record, text_column="body")
    assert (described(graph), graph.meta) == ([ATTACK], {"desk": "world"})
