"""Documents and strategies that the format tests share."""

import json
import re
from pathlib import Path
from xml.sax.saxutils import escape

from hypothesis import strategies as st

from egraph import Argument, Event, EventGraph, Span

# Each is named after its format, and has the same attack on a port.
SAMPLES = sorted((Path(__file__).parent / "samples").iterdir())
ATTACK = "Attack('shelled', Attacker='Rebels', Target='the port')"

JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=4,
)
AWKWARD = st.text('ab Z9.,é中😀\n\r\t\u2028\ufeff\x00[]{}|\\:"=', min_size=1, max_size=30)
LABELS = st.sampled_from(["Attack", "Life:Die", "Theme2", "质押", "7:up"])


def sample(name):
    loaded = json.loads(next(path for path in SAMPLES if path.stem == name).read_text())
    return loaded[0] if isinstance(loaded, list) else loaded


def described(graph):
    return [str(event) for event in graph.events]


@st.composite
def graphs(draw, texts=AWKWARD, labels=LABELS):
    """Anything that a graph can hold."""
    text = draw(texts)
    scores = st.none() | st.floats(0, 1)

    def stretches(most):
        count = draw(st.integers(1, min(most, (len(text) + 1) // 2)))
        cuts = sorted(draw(st.sets(st.integers(0, len(text)), min_size=2 * count, max_size=2 * count)))
        return tuple(zip(cuts[::2], cuts[1::2], strict=True))

    def span(label=None):
        pieces = stretches(2)
        start, end = pieces[0][0], pieces[-1][1]
        head = pieces[0] if draw(st.booleans()) else None
        return Span(start, end, text[start:end], pieces if len(pieces) > 1 else (), label, head)

    events = []
    for _ in range(draw(st.integers(0, 3))):
        arguments = []
        for _ in range(draw(st.integers(0, 3))):
            inner = draw(st.none() | st.integers(0, len(events) - 1)) if events else None
            place = span(draw(st.none() | labels)) if inner is None else events[inner].trigger
            arguments.append(Argument(draw(labels), place, draw(scores), inner))
        attributes = draw(st.dictionaries(labels, st.just(True) | labels, max_size=2))
        events.append(Event(draw(labels), span(), tuple(arguments), draw(scores), attributes))
    return EventGraph(
        text,
        events,
        id=draw(AWKWARD),
        tokens=stretches(5) if draw(st.booleans()) else None,
        sentences=stretches(2) if draw(st.booleans()) else None,
        meta=draw(st.dictionaries(st.sampled_from(["source", "_year"]), JSON_VALUES)),
    )


ACE_STORY = (
    "it has been calm. AT&amp;T said the new chief will step down\non Monday. they fired on the old depot near Mr. Li."
)
_HEADER = (
    '<DOC>\n<DOCID> {id} </DOCID>\n<DOCTYPE SOURCE="made up"> STORY </DOCTYPE>\n<DATETIME> 2003-03-01 </DATETIME>\n'
)
_TURN = "<TURN>\n<SPEAKER> HOST </SPEAKER>\n{story}\n</TURN>\n"
_POST = "<POST>\n<POSTER> pat </POSTER>\n<POSTDATE> 2005-01-02 </POSTDATE>\n"
_QUOTE = '<QUOTE PREVIOUSPOST="\n&gt; they fired on nobody\n&gt; at all\n">\n'
ACE_GENRES = {
    "nw": "<BODY>\n<HEADLINE>\nA quiet week\n</HEADLINE>\n<TEXT>\n{story}\n</TEXT>\n</BODY>\n",
    "bn": "<BODY>\n<TEXT>\n<TURN>\n{story}\n</TURN>\n</TEXT>\n</BODY>\n<ENDTIME> 2003-03-01 </ENDTIME>\n",
    "bc": f"<BODY>\n<HEADLINE>A quiet week</HEADLINE>\n<TEXT>\n{_TURN}</TEXT>\n</BODY>\n",
    "cts": f"<BODY>\n<TEXT>\n{_TURN}</TEXT>\n</BODY>\n",
    "wl": f"<BODY>\n<HEADLINE>A quiet week</HEADLINE>\n<TEXT>\n{_POST}{{story}}\n</POST>\n</TEXT>\n</BODY>\n",
    "un": f"<BODY>\n<TEXT>\n{_POST}<SUBJECT> A quiet week </SUBJECT>\n{_QUOTE}{{story}}\n</POST>\n</TEXT>\n</BODY>\n",
}


def write_ace(folder, id="doc", genre="nw"):
    """Writes the story in a genre's markup, with its annotation, and returns the annotation's path."""
    sgml = f"{_HEADER}{ACE_GENRES[genre]}</DOC>\n".format(id=id, story=ACE_STORY)
    counted = re.sub(r"<.*?>", "", sgml, flags=re.S)

    def at(tag, words):
        start = counted.index(words, counted.index(ACE_STORY))
        stated = escape(words.replace("&amp;", "&"))
        return f'<{tag}><charseq START="{start}" END="{start + len(words) - 1}">{stated}</charseq></{tag}>\n'

    def entity(name, kind, extent, head, type="PER", subtype="Individual"):
        return (
            f'<entity ID="{name}" TYPE="{type}" SUBTYPE="{subtype}" CLASS="SPC">\n'
            f'<entity_mention ID="{name}-1" TYPE="{kind}">\n{at("extent", extent)}{at("head", head)}'
            "</entity_mention></entity>\n"
        )

    def event(name, type, subtype, anchor, roles):
        arguments = "".join(f'<event_mention_argument REFID="{id}-1" ROLE="{role}"/>\n' for role, id in roles.items())
        return (
            f'<event ID="{name}" TYPE="{type}" SUBTYPE="{subtype}" MODALITY="Asserted" POLARITY="Positive" '
            f'GENERICITY="Specific" TENSE="Past">\n<event_mention ID="{name}-1">\n'
            f"{at('extent', anchor)}{at('ldc_scope', anchor)}{at('anchor', anchor)}{arguments}"
            "</event_mention></event>\n"
        )

    apf = (
        '<?xml version="1.0"?>\n<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">\n'
        f'<source_file URI="{id}.sgm" TYPE="text">\n<document DOCID="{id}">\n'
        + entity("E1", "NAM", "AT&amp;T", "AT&amp;T", "ORG", "Commercial")
        + entity("E2", "NOM", "the new chief", "chief")
        + entity("E3", "PRO", "they", "they")
        + entity("E4", "NOM", "the old depot near Mr. Li", "depot", "FAC", "Plant")
        + f'<value ID="V1" TYPE="Job-Title"><value_mention ID="V1-1">{at("extent", "chief")}</value_mention></value>\n'
        + f'<timex2 ID="T1"><timex2_mention ID="T1-1">{at("extent", "Monday")}</timex2_mention></timex2>\n'
        + event("EV1", "Conflict", "Attack", "fired", {"Attacker": "E3", "Target": "E4"})
        + event(
            "EV2",
            "Personnel",
            "End-Position",
            "step down",
            {"Entity": "E1", "Person": "E2", "Position": "V1", "Time-Within": "T1"},
        )
        + "</document>\n</source_file>\n"
    )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{id}.sgm").write_text(sgml)
    (folder / f"{id}.apf.xml").write_text(apf)
    return folder / f"{id}.apf.xml"
