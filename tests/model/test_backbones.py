import pytest
import torch
from transformers import AutoModel

import egraph
from egraph.model import hub
from egraph.model.architecture import Architecture
from egraph.model.backbones import AnyEncoder, Bert, build_backbone
from tests import tiny

SPECIAL_IDS = {"bos_token_id": 0, "eos_token_id": 2, "cls_token_id": 0, "sep_token_id": 2}
ENCODERS = [
    ("wordpiece", "bert", {}, Bert),
    ("byte-bpe", "roberta", {}, Bert),
    ("unigram", "xlm-roberta", {}, Bert),
    ("wordpiece", "distilbert", {"hidden_dim": 64}, AnyEncoder),
    ("wordpiece", "electra", {"embedding_size": 32}, AnyEncoder),
    ("byte-bpe", "modernbert", SPECIAL_IDS, AnyEncoder),
    ("unigram", "t5", {"d_ff": 64}, AnyEncoder),
]


@pytest.fixture(params=ENCODERS, ids=lambda each: f"{each[1]}-{each[0]}")
def encoder(request, tmp_path, structures):
    kind, model_type, config, expected = request.param
    return tiny.encoder(
        tmp_path / "encoder", [graph.text for graph in structures], kind, model_type, **config
    ), expected


def test_a_backbone_equals_the_library_model(encoder):
    name, expected = encoder
    config, weights, _ = hub.load_encoder(name)
    backbone = build_backbone(config, Architecture()).eval()
    backbone.load_state_dict(backbone.renamed(weights))
    ids, mask = torch.randint(4, 30, (2, 9)), torch.arange(9) < torch.tensor([[9], [5]])
    *_, ours = backbone(backbone.embedding(ids), mask)
    model = AutoModel.from_pretrained(name)
    theirs = (model.encoder if config["model_type"] == "t5" else model)(ids, attention_mask=mask.long())
    assert isinstance(backbone, expected)
    assert torch.allclose(ours[mask], theirs.last_hidden_state[mask], atol=1e-4)


def test_an_encoder_trains_saves_and_parses(encoder, structures, tmp_path):
    graphs, settings = structures[2:4], tiny.SETTINGS | {"encoder": encoder[0]}
    egraph.train(graphs, output=tmp_path / "model", epochs=40, gradient_checkpointing=True, **settings)
    for precision in ("float32", "int8", "bfloat16"):
        parser = egraph.EventParser(tmp_path / "model", device="cpu", precision=precision)
        assert egraph.evaluate(graphs, parser.pipe(graphs))["trg_c"].f1 == 100
