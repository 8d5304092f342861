"""Puts a report together and writes its files."""

import base64
import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import jinja2
from matplotlib.figure import Figure

from tapetum.errors import InputError, MediaError
from tapetum.evaluation import tables
from tapetum.evaluation.datasets import Sequence
from tapetum.evaluation.datasets.attributes import attribute_groups
from tapetum.evaluation.ranking import Ranking
from tapetum.evaluation.report import closeups, plots
from tapetum.evaluation.report.style import Pen, figure_bytes, pens, plot_style
from tapetum.files import replacing

_PAGE, _PLOTS, _TABLES = "index.html", "plots", "tables"
_CLOSEUPS = 3
_LISTED_FILE = re.compile(rf'<meta name="file" content="((?:{_PLOTS}|{_TABLES})/[a-z0-9_-]*\.[a-z]+)">')


@dataclass
class _Section:
    title: str
    note: str = ""
    pictures: list[tuple[str, str]] = field(default_factory=list)
    """Each one's description and data URL."""
    listings: list[tuple[tables.Table, bool]] = field(default_factory=list)
    """Each table, and whether it starts folded away."""


class _Report:
    def __init__(self) -> None:
        self.sections: list[_Section] = []
        self.files: dict[str, bytes] = {}
        self.unreadable: dict[str, str] = {}

    def begin(self, title: str, note: str = "") -> None:
        self.sections.append(_Section(title, note))

    def add_plot(self, name: str, figure: Figure, kind: str = "svg") -> None:
        data = base64.b64encode(figure_bytes(figure, kind)).decode()
        self.sections[-1].pictures.append(
            (name, f"data:image/{'svg+xml' if kind == 'svg' else kind};base64,{data}")
        )
        self.files[self._free_name(_PLOTS, name, ".pdf")] = figure_bytes(figure, "pdf")

    def add_table(self, table: tables.Table, *, folded: bool = False) -> None:
        self.sections[-1].listings.append((table, folded))
        # With a byte-order mark, a spreadsheet reads accents right.
        self.files[self._free_name(_TABLES, table.title, ".csv")] = table.to_csv().encode("utf-8-sig")
        self.files[self._free_name(_TABLES, table.title, ".tex")] = table.to_latex().encode()

    def do_without_frames(self, sequence: Sequence, error: MediaError) -> None:
        """The scores need no frames, so one damaged video does not cost the report."""
        if sequence.name not in self.unreadable:
            self.unreadable[sequence.name] = str(error)
            logging.getLogger("tapetum").warning(
                "the report does without the frames of %s: %s", sequence.name, error
            )

    def _free_name(self, folder: str, name: str, suffix: str) -> str:
        stem = f"{folder}/{re.sub(r'[^a-z0-9_]+', '-', name.lower()).strip('-')[:100]}"
        while stem + suffix in self.files:
            stem += "_"
        return stem + suffix


def check_report_folder(folder: Path, *, force: bool) -> None:
    """Refuse, before any work starts, a folder where a report would replace files."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; a report needs a folder")
    for name in (_PAGE, _PLOTS, _TABLES):
        if (folder / name).exists() and not force:
            raise InputError(
                f"{folder / name} exists; choose another folder, or add --force to replace the report"
            )


def write_report(
    ranking: Ranking,
    folder: Path,
    *,
    baseline: str | None = None,
    show: Iterable[str] = (),
    force: bool = False,
) -> Path:
    """Write the report, and return its page. `show` names the sequences to show up close."""
    check_report_folder(folder, force=force)
    _check_names(ranking)
    report, pen = _Report(), pens(ranking)
    places = ranking.dataset.places(show) or closeups.most_disputed(ranking, _CLOSEUPS)
    with plot_style():
        _add_overall(report, ranking, pen, baseline)
        _add_attributes(report, ranking, pen)
        _add_sequences(report, ranking, pen, places)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "."), autoescape=True, trim_blocks=True
    )
    page = templates.get_template("page.html").render(ranking=ranking, report=report)
    # Only what an earlier page lists, since the folders may hold the user's files too.
    earlier = (folder / _PAGE).read_text("utf-8", "replace") if (folder / _PAGE).is_file() else ""
    for name in _LISTED_FILE.findall(earlier) - report.files.keys():
        (folder / name).unlink(missing_ok=True)
    for name, content in (report.files | {_PAGE: page.encode()}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with replacing(folder / name) as draft:
            draft.write_bytes(content)
    return folder / _PAGE


def _check_names(ranking: Ranking) -> None:
    """An archive from another system may unpack to names that are not text."""
    names = [ranking.dataset.name, *(sequence.name for sequence in ranking.dataset.sequences)]
    names += [standing.name for standing in ranking.standings] + [each.name for each in ranking.unranked]
    for name in names:
        if re.search("[\ud800-\udfff]", name):
            raise InputError(f"the name {name!r} is not UTF-8, so no report can show it; rename it")


def _add_overall(report: _Report, ranking: Ranking, pen: dict[str, Pen], baseline: str | None) -> None:
    report.begin(
        "Ranking",
        "Figures are in percent. Precision is at 20 pixels, normalised precision at 0.2, and success at an "
        "overlap of 0.5. Brackets hold the 95% interval of a paired bootstrap over sequences: a gain whose "
        "interval spans zero may be chance.",
    )
    report.add_table(tables.overall_table(ranking, ranking.named(baseline)))
    overall = plots.curves(ranking, pen, ranking.dataset.name, ("auc", "precision", "norm_precision"))
    report.add_plot("overall", overall)
    if pairs := ranking.enhancer_pairs():
        report.begin("Enhancers", "In the other plots, a pale dashed line is a tracker without its enhancer.")
        report.add_table(tables.enhancer_table(ranking))
        report.add_plot("enhancers", plots.enhancer_gains(pairs, pen))
    if timed := [standing for standing in ranking.standings if standing.milliseconds]:
        report.begin("Speed", "The tracker alone, without decoding, on whichever machine made each result.")
        report.add_plot("speed", plots.accuracy_against_speed(timed, pen))


def _add_attributes(report: _Report, ranking: Ranking, pen: dict[str, Pen]) -> None:
    if groups := attribute_groups(ranking.dataset, report.do_without_frames):
        computed = any(name.endswith("(computed)") for name in groups)
        report.begin(
            "Attributes", "The data set ships none, so these are computed from it." if computed else ""
        )
        report.add_table(tables.attribute_table(ranking, groups, "auc"))
        report.add_table(tables.attribute_table(ranking, groups, "precision"), folded=True)
    for name, places in groups.items():
        part = replace(ranking, standings=[standing.on(places) for standing in ranking.standings])
        figure = plots.curves(part, pen, f"{name}, {len(places)} seq.", ("auc", "precision"))
        report.add_plot(f"attribute {name}", figure)


def _add_sequences(report: _Report, ranking: Ranking, pen: dict[str, Pen], places: list[int]) -> None:
    report.begin("Close-ups", "A gap in a curve is a stretch without the target.")
    for place in places:
        sequence, runs = ranking.dataset.sequences[place], closeups.boxes_on(ranking, place)
        report.add_plot(f"error {sequence.name}", closeups.error_over_time(sequence, runs, pen))
        if sequence.footage:
            try:
                frames = closeups.frames_with_boxes(sequence, runs, pen)
            except MediaError as error:
                report.do_without_frames(sequence, error)
            else:
                report.add_plot(f"frames {sequence.name}", frames, "jpeg")
    report.begin("Sequences")
    timed = any(standing.milliseconds for standing in ranking.standings)
    for metric in ("auc", "precision", "success_rate", *(["fps"] if timed else [])):
        report.add_table(tables.sequence_table(ranking, metric), folded=metric != "auc")
