"""`tapetum track`."""

from contextlib import suppress
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import Annotated

import typer

from tapetum.box import checked_box
from tapetum.cli import options
from tapetum.cli.console import say
from tapetum.errors import InputError

_TARGETS, _FRAMES, _OUTPUTS, _LIVE = "Targets", "Frames", "Outputs", "Live"


def _option(metavar: str, help: str, panel: str, default: str | bool = True) -> object:
    return typer.Option(metavar=metavar, help=help, rich_help_panel=panel, show_default=default)


def track(
    source: options.AnySource,
    box: Annotated[
        list[str] | None, _option("X,Y,W,H", "A target in the start frame. Repeat it for more.", _TARGETS)
    ] = None,
    label: Annotated[list[str] | None, _option("TEXT", "A name for each --box, in turn.", _TARGETS)] = None,
    keyframes: Annotated[Path | None, _option("FILE", "A CSV of frame,id,x,y,w,h.", _TARGETS)] = None,
    start: Annotated[
        str | None, _option("N|TIME", f"The boxes' frame: {options.POSITION}.", _FRAMES, "0")
    ] = None,
    end: Annotated[str | None, _option("N|TIME", "The last frame, included.", _FRAMES)] = None,
    duration: Annotated[str | None, _option("SECONDS", "Stop after this much video.", _FRAMES)] = None,
    backwards: options.Backwards = False,
    back_to: Annotated[
        str | None, _option("N|TIME", "Track backwards as far as this frame.", _FRAMES)
    ] = None,
    tracker: options.TrackerName = None,
    enhancer: options.EnhancerName = None,
    weights: options.Weights = None,
    out: Annotated[Path | None, _option("FILE", "The CSV to write.", _OUTPUTS, "standard output")] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Write JSON Lines in place of CSV.", rich_help_panel=_OUTPUTS)
    ] = False,
    export: Annotated[
        list[str] | None, _option("FORMAT=FILE", f"Write {options.FORMATS} too.", _OUTPUTS)
    ] = None,
    video: Annotated[Path | None, _option("FILE", "Write a video of the track.", _OUTPUTS)] = None,
    debug_video: Annotated[
        Path | None, _option("FILE", "Write a video of the tracker's patch and score maps.", _OUTPUTS)
    ] = None,
    wait: options.Wait = 10,
    realtime: Annotated[
        bool, typer.Option("--realtime", help="Play a file as if it were live.", rich_help_panel=_LIVE)
    ] = False,
    mavlink: Annotated[
        str | None, _option("ADDRESS", "Be a MAVLink tracking camera, as on udpout:HOST:14550.", _LIVE)
    ] = None,
    mavlink_system: Annotated[int, _option("N", "The vehicle's system id.", _LIVE)] = 1,
    fps: options.Fps = None,
    force: options.Force = False,
) -> None:
    """Follow targets through a video or a live stream, and print where they are in each frame as CSV."""
    from tapetum.cli.track_outputs import TrackOutputs, Wanted
    from tapetum.cli.track_runs import track_feed, track_recording
    from tapetum.media import LiveSource, Replay, is_live, open_source
    from tapetum.pipeline import LiveRun, Run
    from tapetum.trackers import DEFAULT_TRACKER, create_tracker
    from tapetum.tracks import Keyframe, read_keyframes
    from tapetum.tracks.targets import check_target_count, checked_label

    streamed = is_live(source)
    live = streamed or realtime or bool(mavlink)
    if streamed:
        _refuse("a stream has no past", start=start, end=end, fps=fps)
    if live:
        _refuse(
            "live tracking goes one way", keyframes=keyframes, backwards=backwards or None, back_to=back_to
        )
    if duration:
        _refuse("--duration says where to stop", end=end)
    if not box:
        if not (keyframes or mavlink):
            raise InputError("say what to track, with --box X,Y,W,H or --keyframes FILE")
        if keyframes:
            _refuse("keyframes say where to start", start=start)
    if label and len(label) != len(box or ()):
        raise InputError("give one --label for each --box, or none")
    seconds = None if duration is None else _seconds(duration)

    keys, labels = read_keyframes(keyframes) if keyframes else ([], {})
    first_id = 1 + max((key.id for key in keys), default=0)
    boxes = dict(zip(count(first_id), map(options.split_box, box or ())))
    labels.update(zip(boxes, map(checked_label, label or ()), strict=False))
    targets = len(boxes) + len({key.id for key in keys})
    check_target_count(targets)
    back_to = back_to or ("0" if backwards else None)
    if len(boxes) + len(keys) != 1 or back_to or mavlink:
        _refuse("the tracker's maps are shown for one box, tracked forwards", debug_video=debug_video)

    wanted = Wanted(out, as_json, video, debug_video, tuple(map(_split_export, export or ())))
    footage = None if streamed else open_source(source, fps)
    inputs = [*(footage.files if footage else []), *filter(None, [keyframes])]
    wanted.check(inputs, targets, force=force)
    another = partial(create_tracker, tracker or DEFAULT_TRACKER, enhancer=enhancer, weights=weights)
    first = another()
    make_tracker = partial(next, chain([first], iter(another, None)))

    if footage and not live:
        at = footage.index_of(start or 0)
        keys += [Keyframe(at, target, checked_box(values, *footage.size)) for target, values in boxes.items()]
        if seconds and keys:
            # The frame at that very time is the first one too many.
            end = f"{footage.frame_at(min(key.frame for key in keys)).time + max(seconds - 0.001, 0):.6f}s"
        run = Run.from_keyframes(footage, keys, make_tracker, back_to=back_to, end=end)
        track_recording(run, TrackOutputs(wanted, footage, labels, first), footage if video else None)
    else:
        feed = Replay(footage, start, end) if footage else LiveSource(source, wait, say)
        outputs = TrackOutputs(wanted, feed, labels, first)
        link = (mavlink, mavlink_system) if mavlink else None
        # A careless drag at the ground station must not end the run.
        live_run = LiveRun(feed, make_tracker, say if mavlink else None)
        track_feed(feed, live_run, boxes, outputs, seconds, link)


def _refuse(reason: str, **given: object) -> None:
    for name, value in given.items():
        if value is not None:
            raise InputError(f"{reason}, so leave out --{name.replace('_', '-')}")


def _seconds(duration: str) -> float:
    from tapetum.media.frames import Mark

    with suppress(InputError):
        if seconds := Mark.parse(duration).value:
            return seconds
    raise InputError(f"--duration is a number of seconds above 0, such as 90 or 1:30, not {duration!r}")


def _split_export(text: str) -> tuple[str, Path]:
    format, _, path = text.partition("=")
    if not path:
        raise InputError(f"--export takes a format and a file, such as coco=boxes.json, not {text!r}")
    return format, Path(path).expanduser()  # a shell leaves a ~ after = as it is
