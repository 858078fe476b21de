"""MAVEN: triggers without arguments. Offsets count the tokens of a sentence, ends exclusive."""

from itertools import accumulate

from egraph.errors import DataError
from egraph.events import Event, Span
from egraph.formats.fields import Json, each, items, key, optional, other_fields, pair, required
from egraph.formats.options import Options
from egraph.formats.spans import TokenizedText
from egraph.graph import EventGraph

_FIELDS = frozenset({"id", "content", "events", "negative_triggers", "candidates"})


def recognises(record: Json) -> bool:
    return isinstance(record.get("content"), list) and ("events" in record or "candidates" in record)


def from_record(record: Json, default_id: str, options: Options) -> EventGraph:
    content = each(required(record, "content", list), dict, "'content'")
    sentences = [each(required(sentence, "tokens", list), str, "'tokens'") for sentence in content]
    original = " ".join(optional(sentence, "sentence", str) or "" for sentence in content)
    text = TokenizedText([word for sentence in sentences for word in sentence], original)
    starts = list(accumulate(map(len, sentences), initial=0))

    def trigger(mention: Json) -> Span:
        sentence, (first, stop) = required(mention, "sent_id", int), pair(mention.get("offset"), "'offset'")
        if not (0 <= sentence < len(sentences) and first >= 0 and stop <= len(sentences[sentence])):
            raise DataError(f"there are no tokens [{first}, {stop}] in sentence {sentence}")
        return text.token_span(
            starts[sentence] + first, starts[sentence] + stop, optional(mention, "trigger_word", str)
        )

    events = [
        Event(required(event, "type", str), trigger(mention))
        for event in items(record, "events")
        for mention in items(event, "mention")
    ]
    return text.graph(
        events, key(record, "id", default=default_id), other_fields(record, _FIELDS), lengths=map(len, sentences)
    )
