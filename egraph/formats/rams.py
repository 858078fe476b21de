"""RAMS: a few sentences, and links from a trigger to its arguments. Offsets count tokens, ends inclusive."""

import re
from collections import defaultdict

from egraph.errors import DataError
from egraph.events import Argument, Event
from egraph.formats.dygie import token_lists
from egraph.formats.fields import Json, items, key, other_fields, pair, row
from egraph.formats.options import Options
from egraph.formats.spans import TokenizedText
from egraph.graph import EventGraph

_FIELDS = frozenset(
    {"doc_key", "sentences", "evt_triggers", "gold_evt_links", "ent_spans", "rel_triggers", "gold_rel_links"}
)
_SLOT_NUMBER = re.compile(r"^evt\d+arg\d+")


def recognises(record: Json) -> bool:
    return "evt_triggers" in record


def from_record(record: Json, default_id: str, options: Options) -> EventGraph:
    sentences = token_lists(record)
    text = TokenizedText([word for sentence in sentences for word in sentence])
    arguments = defaultdict(list)
    for link in items(record, "gold_evt_links", list):
        trigger, argument, role = row(link, "[trigger, argument, role]", list, list, str)
        first, last = pair(argument, "an argument")
        span = text.token_span(first, last + 1)
        arguments[pair(trigger, "a trigger")].append(Argument(_SLOT_NUMBER.sub("", role), span))
    events = []
    for trigger in items(record, "evt_triggers", list):
        first, last, types = row(trigger, "[first token, last token, types]", int, int, list)
        type = row(next(iter(types), None), "[type, score]", str)[0]
        events.append(Event(type, text.token_span(first, last + 1), tuple(arguments.pop((first, last), ()))))
    for first, last in arguments:
        raise DataError(f"an argument is linked to tokens {first} to {last}, which are not a trigger")
    return text.graph(
        events, key(record, "doc_key", default=default_id), other_fields(record, _FIELDS), lengths=map(len, sentences)
    )
