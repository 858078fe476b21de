"""ACE 2005 as the LDC releases it, a `.sgm` source and an `.apf.xml` annotation, in the paper's four variants."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from egraph.errors import DataError
from egraph.events import Argument, Event, Span
from egraph.formats.fields import look_up, shown
from egraph.formats.options import Options
from egraph.formats.sgml import SgmlDocument, unescape
from egraph.formats.source import beside, errors_at, open_source
from egraph.formats.spans import Text
from egraph.graph import EventGraph
from egraph.text.words import split_words

SUFFIXES = (".apf.xml", ".sgm")


class Variant(NamedTuple):
    extents: bool
    times_and_values: bool
    long_triggers: bool
    pronouns: bool


VARIANTS = {
    "e": Variant(extents=False, times_and_values=False, long_triggers=False, pronouns=False),
    "e+": Variant(extents=False, times_and_values=False, long_triggers=True, pronouns=True),
    "e++": Variant(extents=True, times_and_values=False, long_triggers=True, pronouns=True),
    "e+++": Variant(extents=True, times_and_values=True, long_triggers=True, pronouns=True),
}
# With the eight roles that start with "Time", these are what 35 roles have and 22 do not.
_VALUE_ROLES = frozenset({"Crime", "Money", "Position", "Price", "Sentence"})
_ATTRIBUTES = ("POLARITY", "MODALITY", "GENERICITY", "TENSE")


def document_name(path: Path) -> str:
    return next((path.name[: -len(each)] for each in SUFFIXES if path.name.lower().endswith(each)), path.name)


def annotation_files(files: list[Path]) -> list[Path]:
    """The release has each document four times, of which `timex2norm` is the finished one."""
    annotations = [path for path in files if path.name.lower().endswith(".apf.xml")]
    finished = [path for path in annotations if path.parent.name.lower() == "timex2norm"]
    return finished or annotations


def read_document(path: Path, id: str, options: Options) -> EventGraph:
    """`path` is either of the document's two files."""
    apf, sgm = (beside(path, document_name(path), suffix) for suffix in SUFFIXES)
    with open_source(sgm, options.encoding) as source:
        document = SgmlDocument(source.whole().removeprefix("\ufeff"))
    with open_source(apf, options.encoding) as source:
        events = _Annotation(source.whole().removeprefix("\ufeff"), source.name, document, options).events()
    return EventGraph(document.text, events, id=id, sentences=document.sentences)


class _Annotation:
    def __init__(self, xml: str, path: str, document: SgmlDocument, options: Options) -> None:
        self.root, self.lines = _parse(xml)
        self.path = path
        self.document = document
        self.text = Text(document.text)
        self.variant = VARIANTS[options.variant]
        self.left_out = options.left_out
        self.mentions = {
            mention.get("ID"): (mention, thing.get("TYPE", "Time"))
            for kind in ("entity", "value", "timex2")
            for thing in self.root.iterfind(f"document/{kind}")
            for mention in thing.iterfind(f"{kind}_mention")
        }

    def events(self) -> list[Event]:
        if self.root.tag != "source_file":
            raise DataError(f"this is not ACE annotation: its root is {shown(self.root.tag)}, not 'source_file'")
        events = []
        for event in self.root.iterfind("document/event"):
            attributes = {name.lower(): event.attrib[name] for name in _ATTRIBUTES if name in event.attrib}
            for mention in event.iterfind("event_mention"):
                trigger = self._span(mention, "anchor")
                if len(split_words(trigger.text)) > 1 and not self.variant.long_triggers:
                    self.left_out["events with a trigger of several words"] += 1
                    continue
                arguments = filter(None, map(self._argument, mention.iterfind("event_mention_argument")))
                events.append(Event(self._attribute(event, "SUBTYPE"), trigger, tuple(arguments), None, attributes))
        return sorted(events, key=lambda event: event.trigger.start)

    def _argument(self, element: Element) -> Argument | None:
        role = self._attribute(element, "ROLE")
        with errors_at(self.path, self.lines[element]):
            mention, label = look_up(self.mentions, self._attribute(element, "REFID"), "mention")
        if (role.startswith("Time") or role in _VALUE_ROLES) and not self.variant.times_and_values:
            self.left_out["time and value arguments"] += 1
            return None
        if mention.get("TYPE") == "PRO" and not self.variant.pronouns:
            self.left_out["pronoun arguments"] += 1
            return None
        head = None if mention.find("head") is None else self._span(mention, "head")
        if head and not self.variant.extents:
            return Argument(role, replace(head, label=label))
        extent = self._span(mention, "extent")
        return Argument(role, replace(extent, label=label, head=head.extent[0] if head else None))

    def _span(self, parent: Element, part: str) -> Span:
        charseq = parent.find(f"{part}/charseq")
        if charseq is None:
            raise DataError(f"<{parent.tag}> has no <{part}> with a <charseq>", self.path, self.lines[parent])
        with errors_at(self.path, self.lines[charseq]):
            first, last = (self._attribute(charseq, name).strip() for name in ("START", "END"))
            if not (first.isdecimal() and last.isdecimal() and len(first + last) < 24):
                raise DataError(f"START and END must be whole numbers, not {shown(first)} and {shown(last)}")
            # Some files escape the source's own escapes again.
            return self.text.span(*self.document.offsets(int(first), int(last) + 1), unescape(charseq.text or ""))

    def _attribute(self, element: Element, name: str) -> str:
        if name not in element.attrib:
            raise DataError(f"<{element.tag}> has no {name}", self.path, self.lines[element])
        return element.attrib[name]


def _parse(xml: str) -> tuple[Element, dict[Element, int]]:
    """The tree, and the line of each element. The DTD is never fetched, and declaring an entity is refused."""
    lines: dict[Element, int] = {}

    def element(tag: str, attributes: dict[str, str]) -> Element:
        made = Element(tag, attributes)
        lines[made] = parser.parser.CurrentLineNumber
        return made

    parser = DefusedXMLParser(target=TreeBuilder(element_factory=element))
    try:
        parser.feed(xml)
        return parser.close(), lines
    except ParseError as error:
        raise DataError(f"not well-formed XML: {str(error).split(': line')[0]}", line=error.position[0]) from None
    except DefusedXmlException:
        line = parser.parser.CurrentLineNumber
        raise DataError("the XML declares entities, which are never expanded or fetched", line=line) from None
