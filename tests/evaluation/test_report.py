import csv
import os
import re
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest

from tapetum.errors import InputError
from tapetum.evaluation import open_dataset, rank
from tapetum.evaluation.report.page import write_report
from tapetum.evaluation.tables import Table
from tests.evaluation.benchmarks import path_of, write_results, write_text, write_video

# Windows allows no angle brackets in a file's name.
TRACKER = "_my $t^2$ & 50% #1" + ("" if os.name == "nt" else "<img src=x onerror=document.title=1>")
SEQUENCE = "=1+2 {é}"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.texts, self.links, self.pictures = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.links += [value for name, value in attributes if name in ("src", "href")]
        self.pictures += [dict(attributes).get("alt")] if tag == "img" else []

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture(scope="module")
def ranking(tmp_path_factory):
    root, truths = tmp_path_factory.mktemp("benchmark"), {SEQUENCE: path_of(8), "plain": path_of(8, 30)}
    for name, truth in truths.items():
        write_video(root / "set" / f"{name}.mp4", truth)
        write_text(root / "results" / TRACKER / f"{name}_time.txt", "0.01\n" * 8)
    write_results(root / "results" / TRACKER, truths, shift=25)
    write_results(root / "results" / f"{TRACKER}+sct", truths)
    write_results(root / "results" / "unfinished", {"plain": truths["plain"]})
    return rank(open_dataset(root / "set"), root / "results")


@pytest.fixture(scope="module")
def report(ranking, tmp_path_factory):
    return write_report(ranking, tmp_path_factory.mktemp("report"), show=[SEQUENCE]).parent


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_page_holds_every_plot_itself_and_names_stay_text(report):
    page = Page((report / "index.html").read_text(encoding="utf-8"))
    plots = [
        "overall",
        "enhancers",
        "speed",
        "attribute small target (computed)",
        f"error {SEQUENCE}",
        f"frames {SEQUENCE}",
    ]
    assert page.pictures == [f"Plot: {name}" for name in plots]
    assert all(link.startswith(("data:", "#")) for link in page.links)
    assert {TRACKER, SEQUENCE, "unfinished"} <= set(page.texts)
    assert [pdf.read_bytes()[:5] for pdf in (report / "plots").iterdir()] == [b"%PDF-"] * len(plots)


def test_csv_tables_hold_the_figures_and_no_formula(report):
    best, other = rows(report / "tables/ranking.csv")
    assert (best["tracker"], float(best["precision"])) == (f"{TRACKER}+sct", 100)
    assert (float(other["precision"]), float(other["fps"])) == (12.5, 100)
    assert float(other[f"AUC gain on {TRACKER}+sct, low"]) == pytest.approx(-100 * 20 / 21 * 7 / 8, abs=0.001)
    assert float(rows(report / "tables/with-and-without-the-enhancer.csv")[0]["precision gain, %"]) == 700
    assert [row["sequence"] for row in rows(report / "tables/auc-by-sequence.csv")] == [
        f"'{SEQUENCE}",
        "plain",
    ]


def test_an_earlier_report_is_replaced_only_by_force(ranking, report):
    with pytest.raises(InputError, match="--force"):
        write_report(ranking, report)


def test_force_leaves_no_plot_of_the_earlier_report_and_every_file_of_the_user(ranking, report, tmp_path):
    folder = shutil.copytree(report, tmp_path / "report")
    write_text(folder / "plots/error-analysis.pdf", "mine")
    write_report(ranking, folder, show=["plain"], force=True)
    closeups = {path.stem for path in (folder / "plots").glob("[ef]r*")}
    assert closeups == {"error-analysis", "error-plain", "frames-plain"}


def test_a_damaged_video_is_named_and_costs_only_its_own_pictures(tmp_path, caplog):
    truths = {"broken": path_of(8), "sound": path_of(8, 30)}
    for name, truth in truths.items():
        write_video(tmp_path / "set" / f"{name}.mp4", truth)
    write_results(tmp_path / "results/exact", truths)
    (tmp_path / "set/broken.mp4").write_bytes(b"cut off")
    html = write_report(rank(open_dataset(tmp_path / "set"), tmp_path / "results"), tmp_path / "report")
    page = Page(html.read_text(encoding="utf-8"))
    assert {"Plot: error broken", "Plot: frames sound"} <= set(page.pictures)
    assert "Plot: frames broken" not in page.pictures
    assert "".join(page.texts).count("broken.mp4 is not a video") == 1
    assert caplog.text.count("broken.mp4 is not a video") == 1


def test_a_name_that_is_not_text_is_refused(ranking, tmp_path):
    with pytest.raises(InputError, match="not UTF-8"):
        write_report(replace(ranking, dataset=replace(ranking.dataset, name="caf\udce9")), tmp_path)


def test_latex_specials_are_escaped():
    latex = Table("", ["a_b"], [["[1] \\input{x} 5% & $#"], [np.float64(1.25)]], {(1, 0)}).to_latex()
    assert r"{[}1] \textbackslash{}input\{x\} 5\% \& \$\# \\" in latex
    assert r"\textbf{1.2}" in latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_tables_compile(report, tmp_path):
    tables = "\n".join(path.read_text(encoding="utf-8") for path in (report / "tables").glob("*.tex"))
    write_text(
        tmp_path / "paper.tex", f"\\documentclass{{article}}\\begin{{document}}\n{tables}\\end{{document}}"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, capture_output=True, input=b""
    )
    assert done.returncode == 0, done.stdout


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_a_browser_draws_every_picture_of_the_page_on_its_own(report, tmp_path):
    probe = "<script>onload = () => document.title += ' drawn ' + [...document.images].filter(i => i.naturalWidth).length</script>"  # noqa: E501
    page = write_text(tmp_path / "alone.html", (report / "index.html").read_text(encoding="utf-8") + probe)
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --dump-dom"
    flags += " --no-sandbox" if hasattr(os, "geteuid") and os.geteuid() == 0 else ""
    command = ["chromium", *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300).stdout
    assert re.findall("<title>(.*?)</title>", dom) == ["set: tracking benchmark drawn 6"]
