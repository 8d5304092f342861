import threading

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapetum import InputError, MediaError
from tapetum.media import decoding, open_source
from tapetum.media.colour import Converter
from tapetum.media.seeking import TableIndex
from tests.footage import add_tone, decode, encode, number_of, numbered, texture

COUNT = 60
FRAMES = [numbered(index) for index in range(COUNT)]
UNEVEN = np.cumsum([0, *np.random.default_rng(0).choice([17, 33, 40, 250], COUNT - 1)]).tolist()
INDEX_FIRST = {"movflags": "+faststart"}

KINDS = {
    "h264.mp4": {},
    "open-gop.mp4": {"options": {"x264-params": "open-gop=1:b-adapt=0:scenecut=0"}},
    "fragmented.mp4": {"muxing": {"movflags": "frag_keyframe+empty_moov"}},
    "hevc-10-bit.mov": {"codec": "libx265", "pixels": "yuv420p10le"},
    "h264.mkv": {},
    "h264.ts": {},
    "h264.avi": {},
    "raw.h264": {},
    "mpeg4.avi": {"codec": "mpeg4", "options": {"bf": "2"}},
    "mjpeg.avi": {"codec": "mjpeg", "pixels": "yuvj420p"},
    "vp9.webm": {"codec": "libvpx-vp9", "options": {"g": "12", "cpu-used": "8"}},
    "sound.mp4": {"setup": lambda container, _: add_tone(container, seconds=4)},
    "sound.mkv": {"setup": lambda container, _: add_tone(container, seconds=4)},
}


@pytest.fixture(scope="module", params=KINDS)
def video(request, tmp_path_factory):
    return open_source(encode(tmp_path_factory.mktemp("v") / request.param, FRAMES, **KINDS[request.param]))


@pytest.fixture(scope="module")
def uneven(tmp_path_factory):
    return open_source(encode(tmp_path_factory.mktemp("v") / "uneven.mp4", FRAMES, stamps=UNEVEN))


def test_every_frame_comes_in_order_with_its_time(video):
    frames = list(video.frames())
    assert [(frame.index, number_of(frame.image)) for frame in frames] == [(n, n) for n in range(COUNT)]
    assert [frame.time for frame in frames] == pytest.approx(np.arange(COUNT) / 25)
    assert (video.size, video.count_frames()) == ((160, 96), COUNT)


@pytest.mark.parametrize("start", [1, 11, 12, 13, 23, 24, 47, 59])
def test_start_and_end_are_frame_exact(video, start):
    expected = [(n, n, pytest.approx(n / 25)) for n in range(start, min(start + 3, COUNT))]
    for span in [(start, start + 2), (f"{start / 25}s", f"0:{(start + 2) / 25}")]:
        assert [(f.index, number_of(f.image), f.time) for f in video.frames(*span)] == expected


def test_backwards_gives_every_frame_while_holding_a_few(video, monkeypatch):
    monkeypatch.setattr("tapetum.media.frames._BYTES_HELD_BACKWARDS", 15 * FRAMES[0].nbytes)
    converted, convert = [], Converter.__call__
    monkeypatch.setattr(Converter, "__call__", lambda *args: converted.append(1) or convert(*args))
    seen = []
    for frame in video.frames_backwards(2, 57):
        assert len(converted) - len(seen) <= 15
        seen.append((frame.index, number_of(frame.image), frame.time))
    assert seen == [(n, n, pytest.approx(n / 25)) for n in range(57, 1, -1)]


@pytest.mark.parametrize("name", ["h264.ts", "h264.avi", "mjpeg.avi"])
def test_a_file_without_an_index_seeks_among_the_frames_that_it_has_given(tmp_path, monkeypatch, name):
    video = open_source(encode(tmp_path / name, FRAMES, **KINDS[name]))
    assert video.count_frames() == COUNT
    decoded = []
    monkeypatch.setattr(
        "tapetum.media.video.decode", lambda *args: (decoded.append(1) or p for p in decoding.decode(*args))
    )
    assert number_of(video.frame_at(58).image) == 58
    assert len(decoded) < 30


@pytest.mark.parametrize("name", ["h264.mp4", "open-gop.mp4", "hevc-10-bit.mov"])
def test_a_far_seek_in_an_mp4_does_not_read_the_packets_before_it(tmp_path, name):
    path = encode(tmp_path / name, map(numbered, range(150)), **KINDS[name])
    (start, _), (stop, _) = packet_places(path)[50:101:50]
    data = bytearray(path.read_bytes())
    data[start:stop] = bytes(stop - start)
    path.write_bytes(data)
    video = open_source(path)
    assert isinstance(video._index, TableIndex)
    assert [number_of(video.frame_at(n).image) for n in range(130, 150)] == list(range(130, 150))


def test_a_clip_copied_from_inside_an_open_group_seeks_as_it_counts(tmp_path):
    whole = encode(tmp_path / "whole.mp4", FRAMES, **KINDS["open-gop.mp4"])
    with av.open(str(whole)) as source, av.open(str(tmp_path / "cut.mp4"), "w") as cut:
        stream = cut.add_stream_from_template(source.streams.video[0])
        packets = [packet for packet in source.demux(video=0) if packet.size]
        for packet in packets[[n for n, packet in enumerate(packets) if packet.is_keyframe][1] :]:
            packet.stream = stream
            cut.mux(packet)
    video = open_source(tmp_path / "cut.mp4")
    shown = [number_of(frame.image) for frame in video.frames()]
    assert video.count_frames() == len(shown)
    assert [number_of(video.frame_at(n).image) for n in range(len(shown))] == shown


def test_seeking_never_lands_in_the_wrong_one_of_two_joined_recordings(tmp_path):
    parts = [
        encode(tmp_path / f"{n}.mpg", map(numbered, range(n, n + size)), "mpeg2video")
        for n, size in ((0, 50), (50, 99))
    ]
    (tmp_path / "joined.mpg").write_bytes(b"".join(part.read_bytes() for part in parts))
    video = open_source(tmp_path / "joined.mpg")
    assert [number_of(video.frame_at(n).image) for n in (49, 40, 26, 70)] == [49, 40, 26, 70]


@given(st.integers(0, UNEVEN[-1]), st.integers(250, 900))
def test_times_choose_frames_at_a_variable_rate(uneven, start, length):
    frames = list(uneven.frames(f"{start / 1000}s", f"{(start + length) / 1000}s"))
    expected = [n for n, stamp in enumerate(UNEVEN) if start <= stamp <= start + length]
    assert [(f.index, number_of(f.image)) for f in frames] == [(n, n) for n in expected]
    assert [f.time for f in frames] == pytest.approx([UNEVEN[n] / 1000 for n in expected])


def test_a_clip_trimmed_by_an_edit_list_counts_from_its_first_shown_frame(tmp_path):
    video = open_source(encode(tmp_path / "cut.mp4", FRAMES, stamps=[40 * (n - 5) for n in range(COUNT)]))
    assert [number_of(frame.image) for frame in video.frames()] == list(range(5, COUNT))
    assert [(f.index, number_of(f.image)) for f in video.frames(30, 30)] == [(30, 35)]


def test_a_stream_recorded_from_between_keyframes_starts_at_the_next_one(tmp_path):
    path = encode(tmp_path / "live.ts", FRAMES, options={"sc_threshold": "0"})
    path.write_bytes(path.read_bytes()[188 * 12 :])
    assert [number_of(frame.image) for frame in open_source(path).frames()] == list(range(12, COUNT))


def test_time_runs_on_where_two_recordings_were_joined(tmp_path):
    path = encode(tmp_path / "joined.mpg", FRAMES, codec="mpeg2video")
    stamps = np.array(decode(path)[0])
    once = stamps - stamps[0]
    path.write_bytes(path.read_bytes() * 2)
    times = [frame.time for frame in open_source(path).frames()]
    assert times == pytest.approx([*once, *(once + once[-1] + 1 / 25)])


@pytest.mark.parametrize("codec", ["libx264", "libx265", "mpeg2video"])
def test_transport_streams_that_were_joined_are_read_whole(tmp_path, codec):
    parts = [
        encode(
            tmp_path / f"{n}.ts", map(numbered, range(n, n + 50)), codec, setup=lambda file, _: add_tone(file)
        )
        for n in (0, 50, 100)
    ]
    (tmp_path / "joined.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    video = open_source(tmp_path / "joined.ts")
    frames = list(video.frames())
    assert [number_of(frame.image) for frame in frames] == list(range(150))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(150) / 25)
    assert [number_of(video.frame_at(n).image) for n in (120, 49, 50, 30)] == [120, 49, 50, 30]


@pytest.mark.skipif(
    not hasattr(av.VideoStream, "set_display_rotation"), reason="PyAV 17 cannot write the tag"
)
@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_rotation_tags_are_applied(tmp_path, turns, mirrored):
    def tag(_, stream):
        stream.set_display_rotation(90 * turns, hflip=mirrored)

    video = open_source(encode(tmp_path / "turned.mp4", FRAMES[:2], setup=tag))
    expected = np.rot90(FRAMES[0], turns)[:, :: -1 if mirrored else 1]
    assert video.size == expected.shape[1::-1]
    assert np.abs(next(video.frames()).image.astype(int) - expected).mean() < 8


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv420p10le"])
@pytest.mark.parametrize("colour_range", [1, 2], ids=["limited", "full"])
def test_both_ranges_keep_their_levels(tmp_path, colour_range, pixels):
    def tag(_, stream):
        stream.codec_context.color_range = colour_range

    levels = [0, 8, 40, 128, 245, 255]
    frames = [np.full((64, 64, 3), level, np.uint8) for level in levels]
    video = open_source(encode(tmp_path / "flat.mp4", frames, "libx265", pixels, setup=tag))
    assert [frame.image.mean() for frame in video.frames()] == pytest.approx(levels, abs=3)


def test_odd_sizes_and_awkward_names(tmp_path, monkeypatch):
    picture = texture(131, 77, seed=0)
    encode(tmp_path / "vol: été 100%d.mkv", [picture] * 2, "ffv1", "bgr0")
    monkeypatch.chdir(tmp_path)
    assert np.array_equal(next(open_source("vol: été 100%d.mkv").frames()).image, picture)


def test_a_telemetry_track_is_passed_over(tmp_path):
    def telemetry(container, _):
        packet = av.Packet(b"altitude 120 m")
        packet.stream, packet.pts, packet.dts = container.add_data_stream("bin_data"), 0, 0
        container.mux(packet)

    video = open_source(encode(tmp_path / "data.ts", FRAMES, setup=telemetry))
    assert [number_of(frame.image) for frame in video.frames()] == list(range(COUNT))


def test_thermal_video_keeps_its_contrast(tmp_path):
    grey = texture(96, 64, seed=0)[..., 0]
    video = open_source(
        encode(tmp_path / "heat.mkv", [grey.astype(np.uint16) + 7700] * 2, "ffv1", "gray16le")
    )
    image = next(video.frames()).image
    assert image.std() > 25
    assert np.corrcoef(image[..., 1].ravel(), grey.ravel())[0, 1] > 0.99


def read_until_broken(path):
    numbers = []
    with pytest.raises(MediaError) as error:
        numbers.extend(number_of(frame.image) for frame in open_source(path).frames())
    assert numbers == list(range(len(numbers)))
    assert f"breaks at frame {len(numbers)} " in str(error.value)
    return len(numbers)


def packet_places(path):
    with av.open(str(path)) as container:
        return [(packet.pos, packet.size) for packet in container.demux(video=0) if packet.size]


@pytest.mark.parametrize("into_packet", [0, 0.5])
@pytest.mark.parametrize("name", ["cut.mp4", "cut.mkv", "cut.avi"])
def test_a_truncated_file_gives_its_whole_frames_then_says_where_it_broke(tmp_path, name, into_packet):
    path = encode(tmp_path / name, FRAMES, muxing=INDEX_FIRST if name == "cut.mp4" else None)
    position, size = packet_places(path)[40]
    path.write_bytes(path.read_bytes()[: position + int(size * into_packet)])
    assert 36 <= read_until_broken(path) <= 40


@pytest.mark.parametrize("skipped", [0, 0.3], ids=["header", "picture"])
def test_a_hole_in_the_middle_is_not_painted_over(tmp_path, skipped):
    path = encode(tmp_path / "hole.mp4", FRAMES, options={"sc_threshold": "0"})
    position, size = packet_places(path)[36]
    data = bytearray(path.read_bytes())
    data[position + int(size * skipped) : position + size] = bytes(size - int(size * skipped))
    path.write_bytes(data)
    assert 33 <= read_until_broken(path) <= 36
    assert len(list(open_source(path).frames(end=30))) == 31


@pytest.mark.parametrize("frame", [35, 36, 40], ids=["before a keyframe", "in one", "after one"])
def test_a_hole_in_a_transport_stream_is_not_taken_for_a_join(tmp_path, frame):
    path = encode(tmp_path / "hole.ts", FRAMES, options={"sc_threshold": "0"})
    position, data = packet_places(path)[frame][0], path.read_bytes()
    path.write_bytes(data[:position] + data[position + 188 :])
    assert frame - 6 <= read_until_broken(path) <= frame


def test_a_change_of_size_names_the_frame(tmp_path):
    small, large = (
        encode(tmp_path / "a.h264", FRAMES[:5]),
        encode(tmp_path / "b.h264", [numbered(0, (320, 192))]),
    )
    small.write_bytes(small.read_bytes() + large.read_bytes())
    with pytest.raises(MediaError, match=r"frame 5 .* is 320x192, but the first frame is 160x96"):
        list(open_source(small).frames())


@pytest.mark.parametrize(
    ("name", "content"), [("a.mp4", b""), ("a.mp4", b"text" * 99), ("a.txt", b"1,2\n" * 999)]
)
def test_other_files_are_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(MediaError, match=name):
        open_source(tmp_path / name)


@pytest.mark.parametrize(
    ("start", "end", "message"),
    [
        (60, None, "ends with frame 59"),
        ("1:00", None, "cannot start at 60 s"),
        (20, 10, r"no frame from the start \(frame 20\) to the end \(frame 10\)"),
        (-1, None, "neither a frame number"),
        (2.5, None, "neither a frame number"),
        (0, "soon", "neither a frame number"),
    ],
)
def test_a_bad_span_names_the_cause(uneven, start, end, message):
    with pytest.raises(InputError, match=message):
        list(uneven.frames(start, end))


def test_unthreaded_reading_gives_the_same_frames_in_the_callers_thread(uneven):
    before = threading.active_count()
    seen = [(number_of(f.image), threading.active_count()) for f in uneven.frames(15, 18, threaded=False)]
    assert seen == [(n, before) for n in range(15, 19)]


def test_stopping_early_ends_the_decoding_thread(uneven):
    before = set(threading.enumerate())
    frames = uneven.frames()
    next(frames)
    assert set(threading.enumerate()) > before
    frames.close()
    assert set(threading.enumerate()) <= before
