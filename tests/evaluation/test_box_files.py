import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapetum.errors import InputError
from tapetum.tracks import limits
from tapetum.tracks.box_files import format_boxes, read_boxes, row_count_error

CLEAN = "10,20.5,30,40\nNaN,NaN,NaN,NaN\n-2,0,5.25,6\n"
BOXES = [[10, 20.5, 30, 40], [np.nan] * 4, [-2, 0, 5.25, 6]]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "boxes.txt").write_bytes(text.encode(encoding))
        return read_boxes(tmp_path / "boxes.txt")

    return read


@pytest.mark.parametrize(
    "text",
    [
        *(CLEAN.replace(",", separator) for separator in (",", "\t", " ", ";", ", ", "   ", " ; ")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n", ",\n", " \t\n")),
        *(CLEAN.replace("NaN", absent) for absent in ("nan", "NAN", "0", "-1")),
        *(CLEAN.replace(",", separator).replace(".", ",") for separator in ";\t"),
        *(
            top + CLEAN
            for top in ("\ufeff", "x,y,w,h\n", "\ufeffX;Y;Width;Height\r\n", "Flight 3\n\n# x y w h\n")
        ),
        CLEAN.strip(),
        CLEAN + ",,,\n,,,\n",
        CLEAN + "\n  \n\n",
        CLEAN.replace("NaN,NaN,NaN,NaN", "nan"),
        CLEAN.replace(",", "\t", 3),
        '"x","y","w","h"\n"10","20.5","30","40"\nNaN\n"-2","0","5.25","6"',
        "frame,id,x,y,w,h,score,class\n0,1,10,20.5,30,40,1,1\n1,1,,,,,0,1\n2,1,-2,0,5.25,6,1,car\n",
        "h,w,y,x\n40,30,20.5,10\nnan,nan,nan,nan\n6,5.25,0,-2",
        "10,20.5,40,20.5,40,60.5,10,60.5\n" + "nan," * 7 + "nan\n-2,0,-2,6,3.25,6,3.25,0\n",
        "x1,y1,x2,y2,x3,y3,x4,y4\n10,20.5,40,20.5,40,60.5,10,60.5\n0,0,0,0\n-2,0,5.25,6\n",
        "1e1,2.05E+1,+30,40.\nnan,1,2,3\n-2,.0,5.25,6\n",
    ],
)
def test_every_way_of_saving_reads_alike(read, text):
    np.testing.assert_array_equal(read(text), BOXES)


def test_a_rotated_rectangle_keeps_its_centre_and_area(read):
    np.testing.assert_allclose(read("50,40,60,50,50,60,40,50"), [[50 - 50**0.5] * 2 + [200**0.5] * 2])


def test_a_vot_mask_gives_its_bounds(read):
    np.testing.assert_array_equal(read("m4,5,3,2,0,4,1,1\nm0,0,0,0,0\n"), [[4, 5, 3, 2], [np.nan] * 4])


@pytest.mark.parametrize(
    "row",
    [
        "1,2,3",
        "1,2,3,4,5",
        "1,2,three,4",
        "1,,3,4",
        "1,2,inf,4",
        "1,2,1e300,4",
        ",,,",
        "1,5 2,5 3,5 4,5",
        "1",
    ],
)
@pytest.mark.parametrize("above", ["", "x,y,w,h\n1,2,3,4\n\n"])
def test_a_bad_row_is_named_by_file_and_line(read, row, above):
    if row == ",,," and not above:
        above = "1,2,3,4\n"
    with pytest.raises(InputError, match=rf"boxes\.txt, line {above.count(chr(10)) + 1}: "):
        read(f"{above}{row}\n5,6,7,8\n")


def test_a_slip_in_the_first_row_does_not_make_it_a_header(read):
    with pytest.raises(InputError, match="line 1: 'l0'"):
        read("l0,20,30,40\n1,2,3,4\n")


@pytest.mark.parametrize(
    "header", ["x1,y1,x2,y2", "xmin ymin xmax ymax", "cx,cy,w,h", "x_center,y_center,w,h"]
)
def test_corners_and_centres_are_not_mistaken_for_sizes(read, header):
    with pytest.raises(InputError, match="corners or centres"):
        read(f"{header}\n1,2,3,4\n")


def test_utf16_is_named_as_the_cause(read):
    with pytest.raises(InputError, match="UTF-16"):
        read(CLEAN, "utf-16")


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 1000)
    assert len(read("1,2,3,4\n" * 1000)) == 1000
    with pytest.raises(InputError, match="over 1,000 rows"):
        read("1,2,3,4\n" * 1200)


def test_a_wrong_row_count_names_the_line_where_it_shows(read, tmp_path):
    read("x,y,w,h\n\n" + CLEAN + "\n")
    assert "line 4: one row too many" in str(row_count_error(tmp_path / "boxes.txt", 1, ""))
    assert "line 5: the file ends too soon" in str(row_count_error(tmp_path / "boxes.txt", 9, ""))


@given(st.lists(st.tuples(*[st.floats(-1e4, 1e4)] * 2, *[st.floats(0.01, 1e4)] * 2) | st.just((np.nan,) * 4)))
def test_written_boxes_read_back(tmp_path_factory, rows):
    path, boxes = tmp_path_factory.mktemp("boxes") / "boxes.txt", np.array(rows).reshape(-1, 4)
    path.write_text(format_boxes(boxes))
    np.testing.assert_allclose(read_boxes(path), boxes, atol=0.00051)


@given(st.text('0123456789,;. \t\r\n-+eEnNaAmx"#_', max_size=40))
def test_any_text_gives_boxes_or_a_clear_error(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("boxes") / "boxes.txt"
    path.write_text(text)
    try:
        boxes = read_boxes(path)
    except InputError as error:
        assert "line" in str(error)
    else:
        assert (np.isnan(boxes).all(axis=1) | (boxes[:, 2:] > 0).all(axis=1)).all()
