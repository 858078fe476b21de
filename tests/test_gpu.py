import copy
from collections import Counter

import pytest
import torch

import egraph
from egraph import EventParser
from egraph.model.storage import load_model
from egraph.training import Settings
from egraph.training.examples import examples_of
from egraph.training.processes import Processes
from egraph.training.stepper import Stepper

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def events(parser, graphs):
    return [[str(event) for event in graph.events] for graph in parser.pipe(graphs)]


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_the_gpu_finds_what_the_cpu_finds(tiny_model, structures, awkward, precision):
    graphs = structures * 30 + (awkward if precision == "float32" else [])
    on_cpu = events(EventParser(tiny_model, device="cpu", precision="float32"), graphs)
    assert events(EventParser(tiny_model, device="cuda", precision=precision, batch_subwords=512), graphs) == on_cpu


@pytest.mark.parametrize("cuda_graphs", [True, False])
def test_training_steps_agree_with_the_cpu(tiny_model, structures, cuda_graphs):
    def losses(device):
        model = load_model(tiny_model)
        examples = [example for graph in structures for example in examples_of(graph, model, Counter())]
        model.network.to(device)
        settings = Settings(precision="float32", cuda_graphs=cuda_graphs)
        stepper = Stepper(model, settings, 20, Processes(model.network.device))
        return torch.stack([stepper.step(n, examples[n % 3 :: 3]).cpu() for n in range(6)])

    assert torch.allclose(losses("cuda"), losses("cpu"), rtol=0.05, atol=1e-3)


def test_a_model_trained_on_the_gpu_fits_every_structure(structures, tiny_settings, tmp_path):
    options = tiny_settings | {"device": "cuda", "precision": "auto"}
    egraph.train(structures, output=tmp_path, epochs=80, batch_size=3, **options)
    parser = EventParser(tmp_path, device="cpu", precision="float32")
    assert egraph.evaluate(structures, parser.pipe(structures))["event_exact"].f1 == 100


def test_a_graph_moves_to_the_gpu_and_back(structures):
    moved = copy.copy(structures[1]).to("cuda")
    assert moved.edge_index.is_cuda and moved.cpu() == structures[1]
