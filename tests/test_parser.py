import gc
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import egraph
from egraph import DataError, EgraphError, Event, EventGraph, EventParser, ModelError, Span
from egraph import parser as parser_module
from egraph.graph import TRIGGER
from egraph.model.storage import load_model
from egraph.text.words import split_words


@pytest.fixture(scope="module")
def parser(tiny_model):
    return EventParser(tiny_model, device="cpu", precision="float32")


def events(graphs):
    return [[str(event) for event in graph.events] for graph in graphs]


def spans(graph):
    return [span for event in graph.events for span in (event.trigger, *(a.span for a in event.arguments))]


def test_a_model_fits_every_structure_exactly(parser, structures):
    assert egraph.evaluate(structures, parser.pipe(structures))["event_exact"].f1 == 100


@pytest.mark.parametrize("precision", ["int8", "bfloat16"])
def test_lower_precisions_find_the_same_events(tiny_model, parser, structures, precision):
    lower = EventParser(tiny_model, device="cpu", precision=precision)
    assert events(lower.pipe(structures)) == events(parser.pipe(structures))


def test_awkward_text_parses_in_order_with_true_offsets(tiny_model, awkward):
    graphs = list(EventParser(tiny_model, threshold=0.02).pipe(awkward))
    assert [(graph.id, graph.text) for graph in graphs] == [(graph.id, graph.text) for graph in awkward]
    found = [(graph.text[span.start : span.end], span.text) for graph in graphs for span in spans(graph)]
    assert found and all(cut == text == text.strip() for cut, text in found)


@given(st.text(st.characters() | st.sampled_from("\ud800 .\n")))
def test_any_text_parses(parser, text):
    assert parser(f"{text}\n\nA gunman murdered the judge.").text.startswith(text)


@pytest.mark.parametrize("part", ["A gunman murdered the judge. ", "a gunman murdered the judge "])
def test_a_long_document_is_read_to_its_end_and_each_event_returned_once(tiny_model, part):
    model = load_model(tiny_model)
    # Every word is made a trigger.
    model.network.node_classifier.output.bias.data[TRIGGER] = 100
    model.network.anchor_classifier.distance.bias.data *= 1000
    model.network.top_edges.presence.bias.data[:] = 100
    model.network.top_edges.label.bias.data[:] = torch.tensor(
        [100 if t == "Die" else -100 for t in model.network.ontology.types]
    )
    events = EventParser(model, precision="float32")(part * 150).events
    assert [(event.trigger.start, event.trigger.end) for event in events] == split_words(part * 150)


def test_batching_and_order_change_nothing_in_float32(tiny_model, parser, structures, awkward):
    graphs = structures + awkward
    alone = events(map(parser, graphs))
    assert events(parser.pipe(graphs)) == events(parser.pipe(graphs[::-1]))[::-1] == alone
    assert events(EventParser(tiny_model, precision="float32", batch_subwords=40).pipe(graphs)) == alone


def test_side_by_side_batches_leave_torch_as_it_was(tiny_model, parser, structures):
    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        small = EventParser(tiny_model, device="cpu", precision="float32", batch_subwords=20)
        with ThreadPoolExecutor(4) as pool:
            results = list(pool.map(lambda _: events(small.pipe(structures)), range(8)))
        assert results == [events(parser.pipe(structures))] * 8
        assert torch.get_num_threads() == ThreadPoolExecutor(1).submit(torch.get_num_threads).result() == 2
        assert gc.isenabled()
    finally:
        torch.set_num_threads(threads)


@pytest.mark.parametrize("overlaps", [False, True])
def test_pipe_is_lazy_ordered_and_yields_what_came_before_an_error(tiny_model, monkeypatch, overlaps):
    monkeypatch.setattr(parser_module, "_CPU_POOL", 800)
    monkeypatch.setattr(parser_module, "_GPU_POOL", 800)
    parser = EventParser(tiny_model, device="cpu", batch_subwords=30)
    parser._on_cpu = not overlaps  # a GPU's order of work, on the CPU
    assert [graph.text for graph in islice(parser.pipe(map(str, count())), 50)] == list(map(str, range(50)))

    def failing(good):
        yield from map(str, range(good))
        raise DataError("bad record")

    for good in (0, 5, 13, 20, 26, 44):
        seen = []
        with pytest.raises(DataError, match="bad record"):
            seen.extend(graph.text for graph in parser.pipe(failing(good)))
        assert seen == list(map(str, range(good)))


def test_a_graphs_own_fields_are_kept_and_its_tokens_respected(tiny_model):
    text = "A gunman murdered the judge."
    graph = EventGraph(text, id="d", tokens=[(0, 1), (2, 17), (18, 28)], sentences=[(0, 28)], meta={"a": 1})
    parsed = EventParser(tiny_model, threshold=0)(graph)
    assert parsed.replace(events=[]) == graph and spans(parsed)
    assert all(span.start in (0, 2, 18) and span.end in (1, 17, 28) for span in spans(parsed))


def test_a_threshold_trades_precision_for_recall(tiny_model, awkward):
    low, high = (list(EventParser(tiny_model, threshold=threshold).pipe(awkward)) for threshold in (0.02, 0.7))
    assert sum(len(spans(graph)) for graph in low) > sum(len(spans(graph)) for graph in high)
    assert all(part.score >= 0.7 for graph in high for event in graph.events for part in (event, *event.arguments))


def test_given_triggers_get_arguments_only(parser, structures):
    bare = [graph.replace(events=[Event(e.type, e.trigger) for e in graph.events]) for graph in structures]
    assert egraph.evaluate(structures, parser.pipe(bare, given_triggers=True))["event_exact"].f1 == 100
    assert not parser(structures[1].replace(events=[]), given_triggers=True).events
    odd = parser(EventGraph("The harvest was good.", [Event("Die", Span(5, 9, "arve"))]), given_triggers=True)
    assert [(event.type, event.trigger.text) for event in odd.events] == [("Die", "arve")]
    with pytest.raises(DataError, match="no event type 'Sing'"):
        parser(EventGraph("La", [Event("Sing", Span(0, 2, "La"))]), given_triggers=True)


def test_a_batch_that_runs_out_of_memory_is_retried_smaller(tiny_model, parser, structures, monkeypatch):
    expected, read, room = events(parser.pipe(structures)), parser_module.read, 2

    def limited(network, batch):
        if len(batch.ids) > room:
            raise torch.OutOfMemoryError
        return read(network, batch)

    monkeypatch.setattr(parser_module, "read", limited)
    assert events(EventParser(tiny_model, precision="float32").pipe(structures)) == expected
    room = 0
    with pytest.raises(ModelError, match="no room"):
        EventParser(tiny_model)("Men left.")


@pytest.mark.parametrize("option", [{"threshold": 35}, {"precision": "half"}, {"device": "abacus"}])
def test_a_wrong_option_is_named(tiny_model, option):
    with pytest.raises(EgraphError, match=str(*option.values())):
        EventParser(tiny_model, **option)


def test_pipe_refuses_one_string(parser):
    with pytest.raises(TypeError, match="many documents"):
        parser.pipe("Men left.")
