from collections import Counter
from itertools import permutations

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import egraph
from egraph import corpora as public
from egraph.model.batch import Batch
from egraph.model.storage import load_model
from egraph.ontology import Ontology
from egraph.training import Settings, start
from egraph.training.examples import decoded, examples_of
from egraph.training.losses import Losses
from egraph.training.matching import match
from egraph.training.targets import Targets


def through_targets(graphs, tiny_model):
    ontology = Ontology.learn(graphs)
    settings = Settings(context=start.needed_context(graphs), window=512, width=8, edge_width=8)
    model = start.new_model(settings, ontology, load_model(tiny_model))
    back = [decoded(graph, examples_of(graph, model, Counter()), ontology) for graph in graphs]
    return egraph.evaluate(graphs, back)["event_exact"]


def test_every_structure_survives_targets_and_decoding(structures, tiny_model):
    assert through_targets(structures, tiny_model).f1 == 100


@pytest.mark.parametrize("name", ["phee", "geneva", "bionlp-cg", "fewfc"])
def test_nearly_all_of_each_corpus_survives(corpora, tiny_model, name):
    assert through_targets(public.load(name, source=corpora)["train"], tiny_model).recall >= 97


@given(st.integers(1, 4), st.integers(0, 10**6))
def test_the_matching_equals_brute_force(nodes, seed):
    costs = torch.rand(1, nodes, 5, generator=torch.Generator().manual_seed(seed))
    best = min(permutations(range(5), nodes), key=lambda queries: costs[0, range(nodes), queries].sum())
    assert match(costs)[0].tolist() == list(best)


@pytest.fixture(scope="module")
def loss_of(tiny_model):
    model = load_model(tiny_model)
    losses = Losses(model.network, Settings())

    def loss_of(graphs, few_shapes=False):
        examples = [example for graph in graphs for example in examples_of(graph, model, Counter())]
        batch = Batch.of([example.window for example in examples], model.subwords, 16 if few_shapes else 1)
        targets = Targets.of(examples, model.network.ontology, batch.word_mask.shape[1], few_shapes)
        return losses(batch, targets).item(), match(losses.propose(batch, targets).costs), targets

    return loss_of


def test_a_batch_loses_what_its_sentences_lose_however_it_is_padded(loss_of, structures):
    alone = sum(loss_of([graph])[0] for graph in structures)
    assert loss_of(structures)[0] == pytest.approx(alone, rel=1e-3)
    assert loss_of(structures, few_shapes=True)[0] == pytest.approx(alone, rel=1e-3)


def test_a_node_is_matched_to_a_query_of_its_own_words(loss_of, structures):
    _, matched, targets = loss_of(structures)
    real = targets.kind > 0
    assert torch.equal(matched >= 0, real)
    assert targets.inside.gather(2, matched.clamp(min=0)[..., None] // 2)[real].all()
