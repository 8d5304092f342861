"""A ranking's tables, and their CSV and LaTeX forms."""

from dataclasses import dataclass, field

from tapetum.evaluation.bootstrap import Gain
from tapetum.evaluation.ranking import METRICS, Ranking, Standing
from tapetum.tracks.cells import format_row, to_cell

Cell = str | float | Gain | None


@dataclass(frozen=True)
class Table:
    title: str
    headings: list[str]
    rows: list[list[Cell]]
    """A float is shown to one decimal."""
    best: set[tuple[int, int]] = field(default_factory=set)
    """The row and column of each cell to set in bold."""

    def shown(self) -> list[list[str]]:
        return [[_shown(cell) for cell in row] for row in self.rows]

    def to_text(self) -> str:
        """In columns, for a terminal."""
        lines = [self.headings, *self.shown()]
        first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
        padded = ([name.ljust(first), *map(str.rjust, cells, widths)] for name, *cells in lines)
        return "\n".join("  ".join(cells).rstrip() for cells in padded)

    def to_csv(self) -> str:
        """An interval's ends get columns of their own."""
        columns: list[list[Cell]] = []
        for place, heading in enumerate(self.headings):
            cells = [row[place] for row in self.rows]
            if any(isinstance(cell, Gain) for cell in cells):
                gains = [cell if isinstance(cell, Gain) else (None, None, None) for cell in cells]
                parts = enumerate((heading, f"{heading}, low", f"{heading}, high"))
                columns += [[name, *(gain[part] for gain in gains)] for part, name in parts]
            else:
                columns.append([heading, *cells])
        return "".join(format_row(map(_for_spreadsheets, line)) for line in zip(*columns, strict=True))

    def to_latex(self) -> str:
        """A `tabular` that needs no package."""
        lines = [" & ".join(map(_for_latex, self.headings)) + r" \\ \hline"]
        for r, row in enumerate(self.shown()):
            cells = (
                rf"\textbf{{{x}}}" if (r, c) in self.best else x for c, x in enumerate(map(_for_latex, row))
            )
            lines.append(" & ".join(cells) + r" \\")
        columns = "l" + "r" * (len(self.headings) - 1)
        return "\n".join([rf"\begin{{tabular}}{{{columns}}} \hline", *lines, r"\hline \end{tabular}", ""])


def _shown(cell: Cell) -> str:
    return "" if cell is None else f"{cell:.1f}" if isinstance(cell, float) else str(cell)


def _for_spreadsheets(cell: Cell) -> Cell:
    return round(cell, 3) if isinstance(cell, float) else to_cell(cell) if isinstance(cell, str) else cell


_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # At the start of a row, these would be read as arguments of the line break before it.
    "[": "{[}",
    "*": "{*}",
    "\n": " ",
    "\r": " ",
}


def _for_latex(text: str) -> str:
    return text.translate(str.maketrans(_LATEX))


def _highest(cells: dict[tuple[int, int], Cell]) -> set[tuple[int, int]]:
    numbers = {place: cell for place, cell in cells.items() if isinstance(cell, float)}
    top = max(numbers.values(), default=None)
    return {place for place, number in numbers.items() if number == top and len(numbers) > 1}


def overall_table(ranking: Ranking, baseline: Standing) -> Table:
    headings = ["tracker", *METRICS.values(), "fps", f"AUC gain on {baseline.name}"]
    rows: list[list[Cell]] = [
        [
            standing.name,
            *(getattr(standing.overall, metric) for metric in METRICS),
            standing.fps,
            None if standing is baseline else standing.gain_over(baseline),
        ]
        for standing in ranking.standings
    ]
    columns = ({(r, c): row[c] for r, row in enumerate(rows)} for c in range(len(headings)))
    return Table("Ranking", headings, rows, set().union(*map(_highest, columns)))


def enhancer_table(ranking: Ranking) -> Table:
    headings, pairs = ["tracker"], ranking.enhancer_pairs()
    rows: list[list[Cell]] = [[enhanced.name] for _, enhanced in pairs]
    for metric in ("auc", "precision"):
        headings += [f"{METRICS[metric]} {part}" for part in ("without", "with", "gain, %", "gain")]
        for row, (plain, enhanced) in zip(rows, pairs, strict=True):
            before, after = (getattr(standing.overall, metric) for standing in (plain, enhanced))
            row += [before, after, enhanced.percent_above(plain, metric), enhanced.gain_over(plain, metric)]
    return Table("With and without the enhancer", headings, rows)


def _by_tracker(title: str, labels: list[str], rows: list[list[Cell]], ranking: Ranking) -> Table:
    """A table with a column for each tracker, and the best of each row marked."""
    cells = ({(r, c): cell for c, cell in enumerate(row)} for r, row in enumerate(rows))
    headings = [*labels, *(standing.name for standing in ranking.standings)]
    return Table(title, headings, rows, set().union(*map(_highest, cells)))


def attribute_table(ranking: Ranking, groups: dict[str, list[int]], metric: str) -> Table:
    rows: list[list[Cell]] = [
        [name, len(places), *(getattr(standing.on(places).overall, metric) for standing in ranking.standings)]
        for name, places in groups.items()
    ]
    return _by_tracker(f"{METRICS[metric]} by attribute", ["attribute", "sequences"], rows, ranking)


def sequence_table(ranking: Ranking, metric: str) -> Table:
    """`metric` is one of `METRICS`, or "fps"."""

    def figure(standing: Standing) -> Cell:
        return standing.fps if metric == "fps" else float(getattr(standing.overall, metric))

    rows: list[list[Cell]] = [
        [
            sequence.name,
            len(sequence.truth),
            *(figure(standing.on([place])) for standing in ranking.standings),
        ]
        for place, sequence in enumerate(ranking.dataset.sequences)
    ]
    return _by_tracker(f"{METRICS.get(metric, metric)} by sequence", ["sequence", "frames"], rows, ranking)
