import json
import logging
import os
import shutil
import socket
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file, save_file

import egraph
from egraph import Argument, DataError, EgraphError, EventGraph
from egraph.formats.inline import parse_line
from egraph.model.storage import load_model
from egraph.training import run, start
from egraph.training.stepper import Stepper


@pytest.fixture
def train(structures, tiny_settings):
    def train(output=None, graphs=structures, **changes):
        return egraph.train(graphs, output=output, **tiny_settings | {"epochs": 2, "batch_size": 3} | changes)

    return train


def weights(folder):
    return torch.cat([tensor.flatten() for _, tensor in sorted(load_file(folder / "model.safetensors").items())])


def test_a_seed_repeats_a_run_and_leaves_the_callers_random_state(train, tmp_path):
    before = torch.get_rng_state()
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        train(tmp_path / name, seed=seed, edge_dropout=0.2)
    assert torch.equal(weights(tmp_path / "a"), weights(tmp_path / "b"))
    assert not torch.equal(weights(tmp_path / "a"), weights(tmp_path / "c"))
    assert torch.equal(torch.get_rng_state(), before)


def test_a_resumed_run_equals_an_unbroken_one(train, structures, tmp_path, monkeypatch):
    options = {"epochs": 4, "edge_dropout": 0.2, "checkpoint_seconds": 0}
    train(tmp_path / "whole", **options)
    step = Stepper.step

    def interrupted(self, number, batch):
        if number == 7:
            raise KeyboardInterrupt
        return step(self, number, batch)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Stepper, "step", interrupted)
        train(tmp_path / "broken", **options)
    with pytest.raises(EgraphError, match="not a finished model"):
        load_model(tmp_path / "broken")
    with pytest.raises(EgraphError, match="--resume"):
        train(tmp_path / "broken", **options)
    with pytest.raises(EgraphError, match="changed since it started: seed, data"):
        train(tmp_path / "broken", structures[::-1], resume=True, seed=5, **options)
    train(tmp_path / "broken", resume=True, **options)
    assert torch.equal(weights(tmp_path / "broken"), weights(tmp_path / "whole"))
    assert (tmp_path / "broken/metrics.jsonl").read_text() == (tmp_path / "whole/metrics.jsonl").read_text()
    assert not (tmp_path / "broken/checkpoint.safetensors").exists()


def test_a_finished_model_is_not_overwritten_unasked(train, tmp_path):
    train(tmp_path)
    first = weights(tmp_path)
    with pytest.raises(EgraphError, match="--overwrite"):
        train(tmp_path, seed=2)
    train(tmp_path, resume=True)
    assert torch.equal(weights(tmp_path), first)
    train(tmp_path, seed=2, overwrite=True)
    assert not torch.equal(weights(tmp_path), first)


def test_the_best_epoch_is_kept(train, tmp_path, monkeypatch):
    seen = []

    def scripted(parser, _):
        seen.append(parser.model.network.top.detach().clone())
        return dict.fromkeys(("trg_c", "arg_c", "arg_c_attached", "event_exact"), [1, 9, 2][len(seen) - 1])

    monkeypatch.setattr("egraph.training.loop.headline_scores", scripted)
    train(tmp_path, epochs=3, averaging=0)
    assert torch.equal(load_model(tmp_path).network.top, seen[1]) and not torch.equal(seen[1], seen[2])
    assert [json.loads(line)["arg_c"] for line in (tmp_path / "metrics.jsonl").read_text().splitlines()] == [1, 9, 2]


def test_accumulation_and_checkpointing_change_nothing(train, tmp_path):
    train(tmp_path / "plain", epochs=1, averaging=0)
    train(tmp_path / "frugal", epochs=1, averaging=0, accumulation=2, gradient_checkpointing=True)
    assert (weights(tmp_path / "plain") - weights(tmp_path / "frugal")).abs().mean() < 1e-5


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")
def test_two_processes_equal_one(train, structures, tiny_settings, tmp_path):
    # In batches of two, one process has only the sentence without events, and in the last it has nothing at all.
    graphs = [*structures[:4], structures[4]]
    options = {"epochs": 2, "batch_size": 2, "averaging": 0}
    train(tmp_path / "one", graphs, **options)
    egraph.write(graphs, tmp_path / "train.jsonl")
    settings = {name: value for name, value in (tiny_settings | options).items() if name != "device"}
    (tmp_path / "settings.toml").write_text("".join(f"{name} = {json.dumps(v)}\n" for name, v in settings.items()))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launcher = ["torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={port}"]
    command = ["egraph", "train", "train.jsonl", "-o", "two", "--config", "settings.toml", "--device", "cpu"]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    subprocess.run([sys.executable, "-m", *launcher, "-m", *command], cwd=tmp_path, env=environment, check=True)
    assert (weights(tmp_path / "one") - weights(tmp_path / "two")).abs().mean() < 1e-5


def test_a_non_finite_loss_stops_the_run(train, tmp_path):
    with pytest.raises(EgraphError, match="not finite"):
        train(tmp_path, decoder_learning_rate=1e30)
    assert not (tmp_path / "egraph.json").exists()


def test_part_of_the_data_is_held_out_and_scores_are_calibrated_on_it(train, structures):
    model = train(graphs=structures[:5] * 50, epochs=1, batch_size=16).model
    assert [model.facts["data"][part]["documents"] for part in ("train", "dev")] == [225, 25]
    assert model.network.event_confidence.weight[1:].any()


def test_init_continues_onto_a_new_ontology(train, tiny_model, structures):
    renamed = [
        graph.replace(events=[replace(e, type="Aaa") if e.type == "Convict" else e for e in graph.events])
        for graph in structures
    ]
    parser = train(graphs=renamed, init=tiny_model, epochs=1, decoder_learning_rate=0, encoder_learning_rate=0)
    assert "Aaa" in parser.ontology.types and "Convict" not in parser.ontology.types
    assert egraph.evaluate(structures[1:8], parser.pipe(structures[1:8]))["arg_c"].recall == 100


def test_what_cannot_be_expressed_is_reported(train, caplog):
    lines = ["[Anti|Cause]gens {bind|Bind}. [Cells|Theme] wait.", "[[Red|Theme] cells|Theme] {bind|Bind}."]
    with caplog.at_level(logging.INFO):
        train(graphs=[EventGraph(*parse_line(line)) for line in lines], context=0)
    for said in ("25.0% of arguments", "1 spans that begin or end inside", "1 arguments outside", "1 arguments that"):
        assert said in caplog.text


def test_an_event_can_take_another_on_its_own_trigger(train):
    text, (inner, outer) = parse_line("[Myc|1:Theme] {overexpression|1:Express 2:Raise} was seen.")
    graphs = [EventGraph(text, [inner, replace(outer, arguments=(Argument("Theme", inner.trigger, event=0),))])]
    assert egraph.evaluate(graphs, train(graphs=graphs, epochs=60).pipe(graphs))["event_exact"].f1 == 100


def test_an_encoder_that_lacks_weights_is_refused(train, tiny_settings, tmp_path):
    folder = shutil.copytree(tiny_settings["encoder"], tmp_path / "encoder")
    renamed = {f"wrapped.{name}": each.clone() for name, each in load_file(folder / "model.safetensors").items()}
    save_file(renamed, folder / "model.safetensors", {"format": "pt"})
    with pytest.raises(EgraphError, match=r"lacks \d+ of its weights"):
        train(encoder=folder)


def test_events_without_arguments_and_the_papers_settings_train(train):
    graphs = [EventGraph(*parse_line("The harbour was {shelled|Attack}."))]
    parser = train(graphs=graphs, preset="paper", epochs=60, decoding="paper", decoder_layers=1, layer_dropout=0)
    assert [str(event) for event in parser(graphs[0]).events] == ["Attack('shelled')"]


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("The police held two of the men after the raid. ", True),
        ("Die Polizei nahm in der Nacht zwei Männer fest. ", False),
        ("Politiet siger, at to mænd i en by kan have set det. ", False),
        ("La policía detuvo a dos hombres en la estación. ", False),
        ("警方在火车站逮捕了两名男子。", False),
    ],
)
def test_other_languages_get_the_multilingual_encoder(text, english):
    graphs = [EventGraph(text)] * 20
    settings = run._fit_to_data(run.Settings(), {}, graphs, None)
    assert start.is_english(graphs) == english == (settings.encoder != settings.multilingual_encoder)


def test_an_encoder_that_cannot_read_the_text_is_refused(train):
    with pytest.raises(EgraphError, match="no subwords for 100%"):
        train(graphs=[EventGraph(*parse_line("[警方|Agent]{逮捕|Arrest}了他"))])


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("epoch = 3", "did you mean 'epochs'"),
        ("queries = 'two'", "queries must be int"),
        ("layer_dropout = 1.5", "below 1"),
        ("queries =", "not TOML.*line 1"),
    ],
)
def test_a_wrong_setting_is_named(train, tmp_path, toml, message):
    (tmp_path / "settings.toml").write_text(toml + "\r\n", encoding="utf-8-sig")
    with pytest.raises(EgraphError, match=message):
        train(config=tmp_path / "settings.toml")


def test_data_without_events_is_refused(train):
    with pytest.raises(DataError, match="no events"):
        train(graphs=[EventGraph("Nothing happened.")])


def test_tensorboard_gets_the_metrics(train, tmp_path):
    reader = pytest.importorskip("tensorboard.backend.event_processing.event_accumulator")
    train(tmp_path, tensorboard=True)
    assert len(reader.EventAccumulator(str(tmp_path / "tensorboard")).Reload().Scalars("arg_c")) == 2
