"""Whatever a file or an option holds, its reader gives an answer or one of our own errors."""

import json
import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapetum import TapetumError
from tapetum.batch import Batch, Settings, read_jobs
from tapetum.evaluation import open_dataset, rank
from tapetum.evaluation.datasets.flags import read_flags
from tapetum.evaluation.entrants import Entrant
from tapetum.evaluation.fingerprints import digest
from tapetum.evaluation.sweeps import Sweep
from tapetum.tracks import read_keyframes, read_track
from tapetum.tracks.box_files import read_boxes
from tests.evaluation.benchmarks import write_text

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

BOXES = "1,2,3,4\n" * 4
READERS = {
    "boxes": (read_boxes, "x,y,w,h\n1,2.5,3,4\nNaN\n1,1,2,1,2,2,1,2\nm1,2,3,4,5\n"),
    "plain boxes": (read_boxes, "1,1,2,1,2,2,1,2\n" * 2),
    "flags": (read_flags, "1,0,1\n0.0\n"),
    "keyframes": (read_keyframes, "frame;id;x;y;w;h;label\n0;1;1,5;2;3;4;car\n7;1;;;;;\n"),
    "track": (read_track, "frame,time,id,x,y,w,h,confidence,state,label\n0,0.0,1,1,2,3,4,0.5,tracking,car\n"),
    "jobs": (
        lambda path: Batch(read_jobs(path, Settings())[0], path.parent / "out"),
        "source,name,x,y,w,h,start,fps,keyframes\na.csv,b,1,2,3,4,1.5s,30,\na.csv,c,,,,,,,a.csv\n",
    ),
}
ODD = st.text(max_size=3) | st.sampled_from(
    [
        *",;\t|\n\r\"' .-%_()[]/\\:=+*\0\ufeff\u00b2\u0663\u2212\u2028",
        *[
            "",
            "0",
            "-0",
            "nan",
            "inf",
            "1e999",
            "1e-320",
            "9" * 5000,
            "1.000",
            "1,000",
            "Total",
            "true",
            "..",
        ],
    ]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | ODD,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(ODD, inner, max_size=2),
    max_leaves=3,
)


@st.composite
def spoilt(draw, text):
    """A sound text with a few of its words and marks replaced."""
    pieces = re.split(r"([^\w.])", text)
    for place in draw(st.lists(st.integers(0, len(pieces) - 1), min_size=1, max_size=4)):
        pieces[-1 - place] = draw(ODD)
    return "".join(pieces)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


@pytest.mark.parametrize("kind", READERS)
@given(data=st.data())
def test_a_spoilt_file_is_read_or_named(folder, kind, data):
    read, sound = READERS[kind]
    (path := folder / "a.csv").write_bytes(data.draw(spoilt(sound).map(str.encode) | st.binary()))
    try:
        read(path)
    except TapetumError as error:
        assert "a.csv" in str(error)
        assert len(str(error)) < len(str(path)) + 1000


@pytest.mark.parametrize("kind", READERS)
@pytest.mark.parametrize("mark", "1'([ ")
def test_a_vast_cell_does_not_stall_a_reader(folder, kind, mark):
    """A pattern that backtracks would take hours over these."""
    read, sound = READERS[kind]
    cell = mark * 120_000 + "z"
    for text in (f"{cell}\n{sound}", sound.replace("car", f"'{cell}"), sound.replace("3", cell)):
        try:
            read(write_text(folder / "a.csv", text))
        except TapetumError as error:
            assert "a.csv" in str(error)


@given(st.sampled_from(["format", "name", "settings", "footage", "start"]), JSON, spoilt("0.1\n" * 4))
def test_spoilt_records_and_times_give_finite_figures_or_a_reason(folder, member, value, times):
    sound = {"format": 1, "name": "t", "settings": {}, "footage": "", "start": [0, 1, 2, 3, 4]}
    record = json.dumps(sound | {"boxes": digest(BOXES.encode()), member: value})
    files = {"a.txt": BOXES, "times/a_time.txt": times, "tapetum.json": record, "records/a.json": record}
    for name, text in files.items():
        write_text(folder / "results/t" / name, text)
    try:
        ranking = rank(open_dataset(write_text(folder / "set/a.txt", BOXES).parent), folder / "results")
    except TapetumError as error:
        assert "newer tapetum" in str(error)
    else:
        assert "auc" in json.dumps(ranking.summary(), allow_nan=False) or ranking.unranked[0].reasons


@given(st.fixed_dictionaries({"format": st.just(1), "job": JSON, "files": JSON}).map(json.dumps) | ODD)
def test_a_spoilt_record_of_a_batch_neither_counts_as_done_nor_frees_a_file(folder, record):
    jobs, _ = read_jobs(write_text(folder / "jobs.csv", "source,x,y,w,h\njobs.csv,1,2,3,4"), Settings())
    write_text(folder / "tracks/jobs.csv", "work")
    write_text(folder / "tracks/.records/jobs.json", record)
    assert "--force" in Batch(jobs, folder / "tracks").failures[jobs[0]]


@given(spoilt("rate=0.1:0.5:0.1") | spoilt("rate=1,2"), spoilt("sdm+sct,rate=0.3,on=true"))
def test_spoilt_options_give_a_few_named_trackers_or_a_message(vary, tracker):
    with suppress(TapetumError):
        entrants = Sweep.parse(vary).entrants(Entrant.parse(tracker))
        assert 1 <= len({entrant.name for entrant in entrants}) <= 201
