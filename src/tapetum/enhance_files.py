"""Enhancing an image, a folder of images or a video into new files."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import numpy as np

from tapetum.enhancers import EnhancerChoice, create_enhancer
from tapetum.enhancers.steady import Steady
from tapetum.errors import InputError, MediaError
from tapetum.files import OnUnfinished, check_outputs, replacing
from tapetum.frame import Bgr
from tapetum.media import Source, VideoWriter, is_image, list_images, open_source, read_image, write_image
from tapetum.media.ahead import map_ahead
from tapetum.media.writer import check_video_name

Place = TypeVar("Place")


class Enhancement:
    """What `tapetum enhance` does. It checks its input and output when made, and `run()` does the work.

    An image gives an image and a video gives a video. A folder gives a folder of stills, each enhanced on
    its own, or, if `output` has a suffix, a video of its frames at `rate` a second.
    """

    total: int | None
    """How many pictures there are, if that is known."""

    def __init__(
        self,
        source: str | Path,
        output: str | Path,
        enhancer: EnhancerChoice = "sct",
        *,
        side_by_side: bool = False,
        rate: float | None = None,
        force: bool = False,
    ) -> None:
        source, self._output, self._side_by_side = Path(source), Path(output), side_by_side
        self._stills: dict[Path, Path] = {}
        self._video: Source | None = None
        if source.is_dir() and (self._output.is_dir() or not self._output.suffix):
            self._stills = _planned_folder(source, self._output, force)
        elif source.is_file() and is_image(source):
            if not is_image(self._output):
                raise InputError(f"{source} is an image, so end the output's name in .png or .jpg")
            check_outputs([self._output], [source], force=force)
            self._stills = {source: self._output}
        else:
            self._video = open_source(source, rate)
            check_outputs([self._output], self._video.files, force=force)
            check_video_name(self._output)
        self._enhancer = create_enhancer(enhancer)
        self.total = len(self._stills) if self._video is None else self._video.frame_count

    def run(self) -> None:
        for _ in self.steps():
            pass

    def steps(self, on_unfinished: OnUnfinished = None) -> Generator[None]:
        """`run`, pausing after each picture. A video that stops early is kept only for `on_unfinished`."""
        return self._write_stills() if self._video is None else self._write_video(self._video, on_unfinished)

    def _write_stills(self) -> Generator[None]:
        """Decoding and encoding take longer than most enhancers, so other threads do both."""
        problems: list[str] = []

        def readable(images: Iterable[Bgr | MediaError]) -> Iterator[tuple[Path, Bgr]]:
            for output, image in zip(self._stills.values(), images, strict=True):
                if isinstance(image, MediaError):
                    problems.append(str(image))
                else:
                    self._enhancer.reset()
                    yield output, image

        with (
            closing(map_ahead(_image_or_error, self._stills)) as images,
            closing(self._enhanced(readable(images))) as done,
        ):
            yield from map_ahead(
                _save, ((path, self._picture(image, bright)) for path, image, bright in done)
            )
        if problems:
            written = len(self._stills) - len(problems)
            raise MediaError(
                "\n".join(problems) + (f"\nThe other {written} were enhanced." if written else "")
            )

    def _write_video(self, video: Source, on_unfinished: OnUnfinished) -> Generator[None]:
        steady = Steady(self._enhancer)
        size = video.size[0] * (1 + self._side_by_side), video.size[1]
        sound = None if is_image(video.files[0]) else video.path
        with (
            replacing(self._output, on_unfinished) as draft,
            VideoWriter(draft, size, video.rate, time_base=video.time_base, audio_from=sound) as writer,
            closing(video.frames()) as frames,
            closing(self._enhanced((frame.time, frame.image) for frame in frames)) as done,
        ):
            for time, image, bright in done:
                writer.write(self._picture(image, steady.evened(image, bright)), time)
                yield

    def _enhanced(self, images: Iterable[tuple[Place, Bgr]]) -> Generator[tuple[Place, Bgr, Bgr | None]]:
        """Each image with its brighter twin, if it needs one. A frame to a core beats sharing each frame."""

        def enhance(job: tuple[Place, Bgr, bool]) -> tuple[Place, Bgr, Bgr | None]:
            place, image, wanted = job
            return place, image, self._enhancer.enhance(image) if wanted else None

        jobs = ((place, image, self._enhancer.wanted(image)) for place, image in images)
        yield from map_ahead(enhance, jobs) if self._enhancer.stateless else map(enhance, jobs)

    def _picture(self, image: Bgr, bright: Bgr | None) -> Bgr:
        shown = image if bright is None else bright
        return np.hstack([image, shown]) if self._side_by_side else shown


def _image_or_error(path: Path) -> Bgr | MediaError:
    try:
        return read_image(path)
    except MediaError as error:
        return error


def _save(still: tuple[Path, Bgr]) -> None:
    still[0].parent.mkdir(exist_ok=True)
    write_image(*still)


def _planned_folder(source: Path, output: Path, force: bool) -> dict[Path, Path]:
    stills = {path: output / path.name for path in list_images(source)}
    if not stills:
        raise InputError(f"there are no images in {source}")
    if output.is_dir():
        for path, enhanced in stills.items():
            check_outputs([enhanced], [path], force=force)
    elif output.exists():
        raise InputError(f"{output} is a file; name a folder, or a video such as night.mp4")
    else:
        check_outputs([output], force=force)
    return stills
