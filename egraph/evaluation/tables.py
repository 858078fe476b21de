"""Tables of results, as plain text, Markdown or LaTeX."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
# An underscore inside a word starts no emphasis, so `arg_c` can stay as it is.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
_LATEX = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {mark: "{" + mark + "}" for mark in "[]*"}  # At the start of a row they would be options of the `\\` above.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "±": r"$\pm$", "–": "--"}
)


@dataclass(frozen=True)
class Table:
    """The first column names the row, and the others hold figures."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def to_text(self) -> str:
        lines = self._lines()
        widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
        text = [_one_line(self.title)] if self.title else []
        for name, *figures in lines:
            cells = [" " * (width - _width(cell)) + cell for cell, width in zip(figures, widths[1:], strict=True)]
            text.append("  ".join([name + " " * (widths[0] - _width(name)), *cells]).rstrip())
        return "\n".join(text)

    def to_markdown(self) -> str:
        header, *rows = [[_markdown(cell) for cell in line] for line in self._lines()]
        rule = ["---"] + ["---:"] * (len(header) - 1)
        title = [f"**{_markdown(_one_line(self.title))}**", ""] if self.title else []
        return "\n".join(title + [f"| {' | '.join(line)} |" for line in [header, rule, *rows]])

    def to_latex(self) -> str:
        """A `table` that needs the booktabs package."""
        header, *rows = [" & ".join(cell.translate(_LATEX) for cell in line) + r" \\" for line in self._lines()]
        opening = rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}"
        tabular = [opening, r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"]
        caption = rf"\caption{{{_one_line(self.title).translate(_LATEX)}}}"
        return "\n".join([r"\begin{table}", r"\centering", *tabular, caption, r"\end{table}"])

    def _lines(self) -> list[list[str]]:
        return [[_one_line(cell) for cell in line] for line in [self.header, *self.rows]]


def _one_line(text: str) -> str:
    return _CONTROL.sub(" ", text)


def _markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text)


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
