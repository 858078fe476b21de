import shutil

import pytest

import egraph
from egraph.viz import error_report
from tests.evaluation.graphs import marked
from tests.viz.pictures import AWKWARD_LABEL, awkward_graphs, visible


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a report, and afterwards checks that it logged nothing and asked for nothing but itself."""
    page, path, noise = browser.new_page(), tmp_path / "report.html", []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda happened: noise.append(happened))
    page.on("request", lambda request: request.url == path.as_uri() or noise.append(request.url))

    def opened(gold, predicted):
        error_report(gold, predicted, path, title=AWKWARD_LABEL)
        page.goto(path.as_uri())
        return page

    yield opened
    page.close()
    assert noise == []


def listed(page):
    page.wait_for_selector("#list[aria-busy=false]", state="attached")
    return page.locator("article header b").all_text_contents()


def follow(page, link):
    page.evaluate("() => { window.followed = new Promise((done) => addEventListener('hashchange', done)); }")
    link.click()
    page.evaluate("async () => { await window.followed; }")
    return listed(page)


def cell(page, title, row, column):
    card = page.locator(".card:visible").filter(has=page.get_by_role("heading", name=title, exact=True))
    header = page.get_by_role("rowheader", name=row, exact=True)
    return card.locator("tr").filter(has=header).locator("td").nth(column).locator("a")


def test_filters_and_cells_show_their_examples(open_report, cases):
    page = open_report(cases / "scoring/gold.jsonl", cases / "scoring/pred.jsonl")
    assert listed(page) == [f"s{number}" for number in range(1, 9)]
    page.select_option("#kind", "errors")
    assert listed(page) == ["s1", "s2", "s3", "s5", "s6"]
    page.select_option("#role", "Place")
    assert listed(page) == ["s1", "s2", "s3"]
    page.select_option("#type", "Die")  # s1 has both, but not on one argument.
    assert listed(page) == []
    page.click("#clear")
    page.fill("#search", "CONVOY")
    assert (listed(page), page.text_content("#count")) == (["s6"], "1 of 8 sentences")
    assert follow(page, cell(page, "What to fix first", "attached to the wrong trigger", 0)) == ["s3"]
    assert follow(page, cell(page, "Events by type", "Attack", 0)) == ["s5"]
    assert follow(page, cell(page, "Arguments by length", "5–9 words", 1)) == ["s2"]
    assert follow(page, page.get_by_title("gold Transport, predicted none").locator("a")) == ["s6"]
    assert follow(page, page.get_by_title("gold Place, predicted Person").locator("a")) == ["s2"]


def test_two_systems_show_what_was_fixed_and_broken(open_report):
    def system(*types):
        return [marked(f"Ana {{left|{type}}}", f"d{n}", score=0.9 - n / 10) for n, type in enumerate(types)]

    page = open_report(system("Go", "Go", "Go"), {"old": system("Sit", "Go", "Sit"), "new": system("Go", "Sit", "Sit")})
    assert follow(page, cell(page, "Fixed and broken", "wrong type", 0)) == ["d0"]
    assert page.locator("figcaption").all_text_contents() == ["old", "new"]
    assert follow(page, cell(page, "Fixed and broken", "all kinds", 1)) == ["d1"]
    assert page.locator(".chart polyline").count() == 2
    assert page.get_by_text("new: best F1 50.0, at confidence ≥ 0.90").is_visible()
    page.select_option("#system", label="old")
    assert listed(page) == ["d0", "d2"]


def test_awkward_text_stays_text(open_report, cases):
    gold = [graph.replace(id=f"<b>{graph.id}</b>") for graph in awkward_graphs(cases)]
    page = open_report(gold, {AWKWARD_LABEL: gold})
    while listed(page) and page.is_visible("#more"):
        page.click("#more")
    sentences = "".join(page.locator("figure text[font-size='16']").all_text_contents())
    assert visible(sentences) == visible("".join(graph.text for graph in gold))
    assert "<b>markup</b>" in listed(page)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    assert page.title() == f"Error analysis: {AWKWARD_LABEL}"
    assert len(follow(page, cell(page, "Events by type", AWKWARD_LABEL, 5))) == sum(
        bool(graph.events) for graph in gold
    )


def test_a_large_report_shows_a_page_at_a_time(open_report):
    gold = [marked(f"Ferry {number} {{sank|Sink}}", f"d{number}") for number in range(120)]
    page = open_report(gold, gold)
    assert len(listed(page)) == 20
    page.fill("#search", "ferry 117")
    assert listed(page) == ["d117"]
    assert "Ferry 117" in page.locator("figure").text_content()


def test_a_report_needs_a_prediction(cases):
    with pytest.raises(egraph.EgraphError, match="at least one"):
        error_report(cases / "scoring/gold.jsonl", {})
