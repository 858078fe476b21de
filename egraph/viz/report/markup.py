"""HTML in which every string is escaped unless it is already `Html`."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from urllib.parse import urlencode

from egraph.evaluation.tables import Table
from egraph.viz.fonts import printable

Conditions = Mapping[str, str]


class Html(str):
    __slots__ = ()


def tag(name: str, /, *children: str, **attributes: object) -> Html:
    """An attribute's underscores become hyphens, a trailing one is dropped, and None leaves it out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(printable(str(value)))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Html(f"<{name}{written}>{joined(children)}</{name}>")


def joined(children: Iterable[str]) -> Html:
    return Html("".join(child if isinstance(child, Html) else escape(printable(child)) for child in children))


def examples_link(content: str, conditions: Conditions) -> Html:
    """A link to the sentences that meet the conditions, which the page's script reads from the address."""
    return tag("a", content, href="#" + urlencode({key: printable(value) for key, value in conditions.items()}))


def table(header: Sequence[str], rows: Iterable[Sequence[str]], style: str = "sortable") -> Html:
    head = tag("thead", tag("tr", *(tag("th", cell, scope="col") for cell in header)))
    body = (tag("tr", tag("th", name, scope="row"), *(tag("td", cell) for cell in cells)) for name, *cells in rows)
    return tag("div", tag("table", head, tag("tbody", *body), class_=style), class_="scroll")


def card(title: str, hint: str, *content: str, wide: bool = False) -> Html:
    heading = tag("h3", title), tag("p", hint, class_="hint") if hint else ""
    return tag("div", *heading, *content, class_="card wide" if wide else "card")


def table_card(plain: Table, hint: str = "") -> Html:
    return card(plain.title, hint, table(plain.header, plain.rows, style=""))
