"""Time tapetum's features, each beside its floor or its peer, and print Markdown tables.

Run it in the repository's root, on an idle Linux machine with ffmpeg and the test extra.
"""

import argparse
import multiprocessing
import shutil
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from benchmarks.speed.inputs import Inputs, own_clip
from benchmarks.speed.parts import PARTS
from benchmarks.speed.suite import Suite


def parse_options():
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=__doc__,
        epilog="parts:\n" + "\n".join(f"  {name:12}{about}" for name, about in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help="the default is all of them")
    add("--quick", action="store_true", help="small inputs and one round, to see that everything runs")
    add("--inputs", type=Path, metavar="DIR", default=".benchmark-inputs", help="keeps 2 GB of made footage")
    add("--nanotrack", type=Path, metavar="DIR", help="NanoTrack's ONNX files, for the peer of `track`")
    add("--tracker", default="fast", metavar="NAME")
    add("--clip", type=Path, metavar="VIDEO", help="your own footage, for `track`, `overlay` and `enhance`")
    add("--box", type=box, metavar="X,Y,W,H", help="a target in the first frame of --clip")
    add("--seconds", type=float, default=20, metavar="N", help="how long `live` and `endurance` run")
    options = parser.parse_args()
    if unknown := [name for name in options.parts if name not in PARTS]:
        parser.error(f"there is no part {unknown[0]}; choose from {', '.join(PARTS)}")
    if (options.clip is None) != (options.box is None):
        parser.error("--clip and --box go together")
    if options.clip and not options.clip.is_file():
        parser.error(f"there is no file {options.clip}")
    if options.nanotrack and not any(options.nanotrack.glob("*backbone*.onnx")):
        parser.error(f"there is no *backbone*.onnx in {options.nanotrack}")
    if not shutil.which("ffmpeg"):
        parser.error("ffmpeg is not on the path; it makes the inputs and is the floor")
    return options


def box(text):
    x, y, w, h = map(float, text.split(","))
    return x, y, w, h


def run_part(name, suite):
    import_module(f"benchmarks.speed.parts.{name}").main(suite)


def print_machine(suite):
    from tapetum.bench.machine import this_machine

    print(*this_machine().lines(), sep=". ", end=".\n\n", flush=True)
    suite.warm_up()


def succeeds_apart(function, *arguments):
    """A child's peak memory starts from its parent's, so no part may inherit another's imports."""
    process = multiprocessing.get_context("fork").Process(target=function, args=arguments)
    process.start()
    process.join()
    return process.exitcode == 0


def main(options):
    def suite_in(scratch):
        return Suite(
            Inputs(options.inputs),
            Path(scratch),
            options.tracker,
            options.nanotrack and options.nanotrack.resolve(),
            options.clip and own_clip(options.clip, options.box),
            2 if options.quick else options.seconds,
            options.quick,
        )

    with tempfile.TemporaryDirectory() as scratch:
        if not succeeds_apart(print_machine, suite_in(scratch)):
            sys.exit(1)
    failed = []
    for name in options.parts or PARTS:
        print(f"## {name}\n", flush=True)
        began = time.perf_counter()
        with tempfile.TemporaryDirectory() as scratch:
            if not succeeds_apart(run_part, name, suite_in(scratch)):
                failed.append(name)
        print(f"{name} took {time.perf_counter() - began:.0f} s", file=sys.stderr)
    if failed:
        sys.exit(f"these parts failed: {', '.join(failed)}")


if __name__ == "__main__":
    main(parse_options())
