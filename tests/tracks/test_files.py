import csv
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapetum import Box, InputError, TrackPoint
from tapetum.tracks import Keyframe, Track, read_keyframes, read_track, write_keyframes, write_track
from tests.tracks.samples import LABELS, sample_track

CLEAN = "frame,id,x,y,w,h,label\n0,1,1234.5,20,30,40,red car\n9,1,,,,,\n"
READ = [Keyframe(0, 1, Box(1234.5, 20, 30, 40)), Keyframe(9, 1, None)], {1: "red car"}

needs_spreadsheet = pytest.mark.skipif(not shutil.which("ssconvert"), reason="needs Gnumeric's ssconvert")


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "a.csv"

    def save(text):
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("1234.5", '"1,234.50"'),
        CLEAN.replace("1234.5", '"1234,5"').replace("9,1", "9.0,1.00"),
        "Flight 3, north field\n\n" + CLEAN.replace("\n", ",,\n,,,,,,\n"),
        "Label,Frame,Track ID,Left (px),Top,Width,Height,note\n,9,1\nred car,0,1,1234.5,20,30,40,ok",
        "frame,x,y,w,h,label\n0,1234.5,20,30,40,red car\n9,NaN,NaN,NaN,NaN",
        CLEAN + CLEAN,
        CLEAN.replace("30", "\uff13\uff10"),
    ],
)
def test_keyframes_read_alike_however_they_were_saved(saved, text):
    assert read_keyframes(saved(text)) == READ


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("w,h", "x2,y2"), "lacks w, h"),
        (CLEAN.replace("label", "Width"), "two columns for w"),
        (CLEAN.replace(",40,", ",,"), "line 2: h must be a number, but is empty"),
        (CLEAN.replace(",40,", ",-4,"), "line 2: w and h must be above 0"),
        (CLEAN.replace(",40,", ",inf,"), "line 2: h must be a number"),
        (CLEAN.replace("1234.5", "1234,5"), "line 2: there are more cells"),
        (CLEAN.replace("1234.5", '"1,234"'), "decimals or thousands"),
        (CLEAN.replace(",", ";").replace("1234.5", "1.234"), "decimals or thousands"),
        (CLEAN.replace("9,1", "1.000,1"), "decimals or thousands"),
        (CLEAN.replace("9,1", "9.5,1"), "line 3: frame must be a whole number"),
        (CLEAN.replace("9,1", "0,1"), "line 3: target 1 already has"),
        (CLEAN.replace("red car", '"red car'), "quote"),
        (CLEAN + "12,1,,,,,van", "'van' here, but 'red car' above"),
        (CLEAN + "".join(f"1,{n},,,,\n" for n in range(257)), "at most 256 targets"),
        ("label,frame,x,y,w,h\n,0,1,2,3,4\n,5,1,2,3,4\nTotal,5,2,4,6,8", "line 4: .* totals"),
        (CLEAN.replace(",40,", ",4_0,"), "line 2: h must be a number"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
    ],
    ids=lambda value: value[-30:],
)
def test_what_is_unclear_is_named(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_keyframes(saved(text))


sizes = st.floats(1, 5000)
labels = st.text("'=+-@\",; 01.eMarchTRUEé<", max_size=9).map(lambda text: " ".join(text.split()))


@given(st.integers(0, 10**7), st.none() | st.builds(Box, st.floats(-99, 99), sizes, sizes, sizes), labels)
def test_keyframes_come_back_exactly_and_no_label_is_a_formula(saved, frame, box, label):
    path = saved("")
    write_keyframes(path, [Keyframe(frame, 3, box)], {3: label})
    assert read_keyframes(path) == ([Keyframe(frame, 3, box)], {3: label} if label else {})
    (row,) = csv.DictReader(path.read_text(encoding="utf-8").splitlines())
    assert not row["label"].startswith(("=", "+", "-", "@"))


def test_accents_make_one_label_however_they_are_spelt(saved):
    text = "frame,x,y,w,h,label\n0,,,,,cafe\u0301\n1,,,,,caf\xe9"
    assert read_keyframes(saved(text))[1] == {1: "caf\xe9"}


hundredths = st.integers(1, 500_000).map(lambda n: n / 100)
points = st.tuples(
    st.none() | st.builds(Box, *[hundredths] * 4), st.integers(0, 1000).map(lambda n: n / 1000)
)


@given(st.dictionaries(st.tuples(st.integers(0, 9), st.integers(0, 5000)), points), labels, st.data())
def test_a_track_comes_back_in_any_order_and_with_any_separator(saved, found, label, data):
    pairs = [(target, TrackPoint(*point, frame, frame / 8)) for (target, frame), point in found.items()]
    track = Track(pairs, {pairs[0][0]: label} if pairs and label else {})
    write_track(path := saved(""), track)
    header, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines())
    order = data.draw(st.permutations(range(len(header))))
    separator, mark = data.draw(st.sampled_from([",.", ";.", ";,", "\t,", "|."]))
    with path.open("w", encoding="utf-8", newline="") as file:
        for row in (header, *data.draw(st.permutations(rows))):
            cells = [cell.replace(".", mark) for cell in row[:9]] + row[9:]
            csv.writer(file, delimiter=separator).writerow(cells[place] for place in order)
    back = read_track(path)
    assert {(target, point) for step in back.steps() for target, point in step.points.items()} == set(pairs)
    assert back.labels == track.labels


def test_a_copy_of_a_track_goes_its_own_way():
    track = sample_track()
    twin = track.copy()
    track.remove()
    track.labels.clear()
    assert ([*twin.steps()], twin.labels, track.frames) == ([*sample_track().steps()], LABELS, range(0))


def test_a_track_without_labels_has_the_nine_columns_of_the_first_release(saved):
    text = (
        "frame,time,id,x,y,w,h,confidence,state\n375,12.500000,1,640.00,360.00,48.00,32.00,1.000,tracking\n"
    )
    path = saved(text := text + "376,12.533333,1,,,,,0.120,lost\n")
    track = read_track(path)
    assert list(track.points(1)) == [
        TrackPoint(Box(640, 360, 48, 32), 1, 375, 12.5),
        TrackPoint(None, 0.12, 376, 12.533333),
    ]
    write_track(path, track)
    assert path.read_text() == text


def test_a_sorted_track_reads_the_same_but_a_contradiction_is_named(saved):
    write_track(path := saved(""), sample_track())
    header, *rows = path.read_text(encoding="utf-8").splitlines()
    assert [*read_track(saved("\n".join([header, *rows[::-1]]))).steps()] == [*sample_track().steps()]
    for row, message in [
        (rows[0].replace("10.25", "11"), "line 9: target 1 already has another row for frame 2"),
        (rows[0].replace("tracking", "lost"), "with a box has the state 'tracking'"),
        (rows[0].replace("0.875", "87.5"), "from 0 to 1"),
    ]:
        with pytest.raises(InputError, match=message):
            read_track(saved("\n".join([header, *rows, row])))


@needs_spreadsheet
def test_a_track_reads_the_same_after_a_trip_through_a_spreadsheet(tmp_path):
    track = sample_track()
    write_track(tmp_path / "a.csv", track)
    for names in (("a.csv", "a.xlsx"), ("a.xlsx", "b.csv")):
        subprocess.run(["ssconvert", *names], cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "a.csv").read_bytes() != (tmp_path / "b.csv").read_bytes()
    back = read_track(tmp_path / "b.csv")
    assert (list(back.steps()), back.labels) == (list(track.steps()), LABELS)
