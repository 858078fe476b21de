import copy
import pickle

import pytest
import torch
from torch_geometric.data import Batch, Data
from torch_geometric.loader import DataLoader
from torch_geometric.nn import GCNConv, global_mean_pool

from egraph import Argument, DataError, Event, EventGraph, Span
from egraph.formats.inline import parse_line
from egraph.graph import ARGUMENT, TOP, TRIGGER


def test_the_tensors_say_what_the_events_say(structures):
    for graph in structures:
        assert isinstance(graph, Data) and graph.validate()
        kinds, anchors = graph.x.argmax(1).tolist(), [tuple(anchor) for anchor in graph.anchor.tolist()]
        assert kinds[0] == TOP and kinds.count(TRIGGER) == len(graph.events)
        labelled = zip(graph.edge_index.T.tolist(), graph.edge_label, strict=True)
        edges = [(source, label, anchors[target], kinds[target]) for (source, target), label in labelled]
        expected = []
        for node, event in enumerate(graph.events, 1):
            expected.append((0, event.type, (event.trigger.start, event.trigger.end), TRIGGER))
            expected += [
                (node, a.role, (a.start, a.end), ARGUMENT if a.event is None else TRIGGER) for a in event.arguments
            ]
        assert edges == expected
        assert graph.edge_score.isnan().all()


def test_a_span_with_two_roles_is_one_node_with_two_edges():
    graph = EventGraph(*parse_line("[The pilot|Agent Artifact] {flew|Transport} home.")).to_networkx()
    assert [data["text"] for _, data in graph.nodes(data=True)] == ["", "flew", "The pilot"]
    assert list(graph.edges(data="label")) == [(0, 1, "Transport"), (1, 2, "Agent"), (1, 2, "Artifact")]


def test_scores_are_on_the_edges():
    event = Event("Die", Span(4, 8, "died"), (Argument("Victim", Span(0, 3, "Ann"), 0.25),), 0.5)
    graph = EventGraph("Ann died", [event])
    assert graph.edge_score.tolist() == [0.5, 0.25]
    assert [score for *_, score in graph.to_networkx().edges(data="score")] == [0.5, 0.25]


def test_graphs_of_different_files_batch_and_unbatch(structures, awkward):
    graphs = [*awkward[:3], *structures, EventGraph("a b", tokens=[(0, 1), (2, 3)], meta={"index": 1})]
    batch = Batch.from_data_list(graphs)
    assert batch.text == [graph.text for graph in graphs] and batch.events == [graph.events for graph in graphs]
    for back, graph in zip(batch.to_data_list(), graphs, strict=True):
        assert back == graph and back.edge_label == graph.edge_label and back.num_nodes == graph.num_nodes
        assert torch.equal(back.edge_index, graph.edge_index) and torch.equal(back.anchor, graph.anchor)


def test_a_stock_layer_runs_on_a_loaded_batch(structures):
    layer = GCNConv(3, 4)
    pooled = [global_mean_pool(layer(b.x, b.edge_index), b.batch) for b in DataLoader(structures, batch_size=4)]
    alone = [layer(graph.x, graph.edge_index).mean(0) for graph in structures]
    assert torch.allclose(torch.cat(pooled), torch.stack(alone), atol=1e-6)


def test_assigning_events_is_refused(structures):
    with pytest.raises(AttributeError, match="replace"):
        structures[1].events = []


def test_graphs_pickle_copy_and_move(structures):
    for graph in structures:
        assert pickle.loads(pickle.dumps(graph)) == graph.clone() == graph
        moved = copy.copy(graph).to("meta")
        assert moved.edge_index.is_meta and moved.events == graph.events and not graph.edge_index.is_meta


@pytest.mark.parametrize(
    ("event", "message"),
    [
        (Event("X", Span(0, 9, "ab cd")), "outside the text"),
        (Event("X", Span(0, 2, "cd")), "is 'ab', not 'cd'"),
        (Event("X", Span(0, 5, "ab cd", ((0, 2), (3, 4)))), "pieces"),
        (Event("X", Span(0, 2, "ab"), (Argument("R", Span(0, 2, "ab"), event=3),)), "refers to event 3"),
        (Event("X", Span(0, 2, "ab"), (Argument("R", Span(0, 2, "ab"), event=0),)), "its own argument"),
    ],
)
def test_impossible_events_are_refused(event, message):
    with pytest.raises(DataError, match=message):
        EventGraph("ab cd", [event])
