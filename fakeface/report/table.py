"""A table, defined once and written as text, Markdown, CSV or LaTeX. Names stay text in each."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # At the start of a row, these would be read as arguments of the line break before it.
    "[": "{[}",
    "*": "{*}",
}
# A spreadsheet would run a cell that starts like this, and in many countries splits at semicolons.
FORMULA = re.compile(r'(^|;)([\s"]*[=+@-])')


@dataclass(frozen=True)
class Column:
    title: str
    digits: int | None = None  # None for text
    scale: float = 1
    interval: bool = False  # its values are (low, high)
    optional: bool = False  # left out when it is empty

    def parts(self, value: Any) -> list[str]:
        """One text, or an interval's two. They are empty where there is no value."""
        if value is None:
            return [""] * (1 + self.interval)
        if self.digits is None:
            return [one_line(value)]
        numbers = value if self.interval else [value]
        return [f"{number * self.scale:.{self.digits}f}" for number in numbers]

    def show(self, value: Any) -> str:
        if value is None and self.digits is not None:
            return "-"
        return " to ".join(self.parts(value))


Row = dict[Column, Any]


class Table:
    """Its columns are the keys of its rows, in order of appearance."""

    def __init__(self, name: str, title: str, rows: Sequence[Row], notes: Iterable[str] = ()):
        self.name, self.title, self.rows, self.notes = name, title, rows, list(notes)
        self.columns = [
            column
            for column in dict.fromkeys(column for row in rows for column in row)
            if not column.optional or any(row.get(column) not in (None, "") for row in rows)
        ]

    def cells(self) -> list[list[str]]:
        """The header, then each row."""
        body = [[column.show(row.get(column)) for column in self.columns] for row in self.rows]
        return [[one_line(column.title) for column in self.columns], *body]

    def text(self) -> str:
        return "\n".join("  ".join(row).rstrip() for row in self._padded(str))

    def markdown(self) -> str:
        header, *body = ([markdown(cell) for cell in row] for row in self.cells())
        rule = ["---" if column.digits is None else "--:" for column in self.columns]
        grid = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *body))
        return "\n\n".join([f"**{markdown(self.title)}**", grid, *map(markdown, self.notes)])

    def csv(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(
            spreadsheet(one_line(column.title) + end)
            for column in self.columns
            for end in ((" low", " high") if column.interval else ("",))
        )
        for row in self.rows:
            writer.writerow(
                spreadsheet(part) if column.digits is None else part
                for column in self.columns
                for part in column.parts(row.get(column))
            )
        return text.getvalue()

    def latex(self) -> str:
        header, *body = (" & ".join(row) + r" \\" for row in self._padded(latex))
        sides = "".join("l" if column.digits is None else "r" for column in self.columns)
        return "\n".join(
            [
                r"\begin{table}[ht]\centering",
                rf"\caption{{{latex(self.title)}}}",
                r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                rf"\begin{{tabular}}{{{sides}}}\toprule",
                header + r" \midrule",
                *body,
                r"\bottomrule\end{tabular}}",
                *(rf"\par{{\footnotesize\raggedright {latex(note)}\par}}" for note in self.notes),
                r"\end{table}",
            ]
        )

    def _padded(self, escape: Callable[[str], str]) -> list[list[str]]:
        rows = [[escape(cell) for cell in row] for row in self.cells()]
        widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
        return [
            [
                cell.ljust(width) if column.digits is None else cell.rjust(width)
                for cell, width, column in zip(row, widths, self.columns, strict=True)
            ]
            for row in rows
        ]


def percent(title: str, *, interval: bool = False, optional: bool = False) -> Column:
    return Column(title, digits=2, scale=100, interval=interval, optional=optional)


def one_line(text: str) -> str:
    """Line breaks and a terminal's control codes become spaces."""
    return "".join(character if character.isprintable() else " " for character in text)


def markdown(text: str) -> str:
    # An underscore inside a word is no markup, so that most names read as they were typed.
    markup = r"[\\`*\[\]<>|&$~#@]|(?<![^\W_])_|_(?![^\W_])|^[-+](?=.)"
    return re.sub(markup, r"\\\g<0>", one_line(text))


def latex(text: str) -> str:
    return one_line(text).translate(str.maketrans(LATEX))


def spreadsheet(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    return FORMULA.sub(r"\1'\2", text)
