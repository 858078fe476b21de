"""The bundled models, as users get them. Their encoder comes from the Hugging Face hub."""

import pytest

import egraph
from data.recipes.news_checks import false_alarms, m2e2_scores
from egraph import EventParser
from egraph import corpora as public
from egraph.cli import main
from egraph.pretrained import bundled_models

PAPER_EXAMPLES = {
    "A Kurdish journalist died in a U.S. friendly-fire accident in the north.": {
        ("Die", "died"),
        ("Attack", "friendly-fire"),
    },
    "That's because coalition fighter jets pummeled this Iraqi position on the hills above Chamchamal and Iraqi troops "
    "made a hasty retreat.": {("Attack", "pummeled")},  # The model misses Transport at "retreat".
    "Well, as American forces do push ahead toward the Iraqi government's key center of power, British forces are "
    "keeping up their work to the south of the Iraqi capital": {("Transport", "push ahead")},
}


@pytest.fixture(scope="module")
def news():
    return EventParser()


def test_each_model_is_small_and_listed(capsys):
    assert main(["models"]) == 0
    listed = capsys.readouterr().out
    assert list(bundled_models()) == ["general", "news", "pharma"] and listed.startswith("news (default)")
    for name, folder in bundled_models().items():
        assert f"\n{name}" in f"\n{listed}" and sum(file.stat().st_size for file in folder.iterdir()) < 15e6


@pytest.mark.parametrize("text", PAPER_EXAMPLES)
def test_the_papers_examples(news, text):
    assert {(event.type, event.trigger.text) for event in news(text).events} >= PAPER_EXAMPLES[text]


def test_everyday_sentences_seldom_have_an_event(news):
    [figures] = false_alarms(news).values()
    assert figures["percent_with_an_event"] < 5


def test_awkward_text_parses_to_its_end(news, awkward):
    graphs = {graph.id: graph for graph in news.pipe(awkward)}
    assert list(graphs) == [graph.id for graph in awkward]
    assert [event.type for event in graphs["hard-wrapped"].events] == ["Attack", "Die"]
    assert any(event.trigger.start > 8000 for event in graphs["no-sentence-end"].events)


def test_real_news(news, corpora):
    assert m2e2_scores(news, corpora / "m2e2" / "dev.json")["M2E2"]["trg_c"] >= 45


@pytest.mark.parametrize(("model", "corpus", "least"), [("pharma", "phee", (70, 68)), ("general", "geneva", (77, 52))])
def test_scores_hold_in_every_precision_and_batching(corpora, model, corpus, least):
    gold = public.load(corpus, source=corpora)["test"]
    found = list(EventParser(model).pipe(gold))
    auto, exact = (
        egraph.evaluate(gold, found),
        egraph.evaluate(gold, EventParser(model, precision="float32").pipe(gold)),
    )
    for name, floor in zip(("trg_c", "arg_c"), least, strict=True):
        assert exact[name].f1 >= floor and auto[name].f1 == pytest.approx(exact[name].f1, abs=0.5)
    rebatched = list(EventParser(model, batch_subwords=2000).pipe(gold[::-1]))
    assert egraph.evaluate(found, rebatched)["event_exact"].f1 >= 99
