"""Recognises a data set by its folders, and reads its ground truth."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from tapetum.errors import InputError
from tapetum.evaluation.datasets import known
from tapetum.evaluation.datasets.choice import chosen_names
from tapetum.evaluation.datasets.flags import blank_absent, listed_attributes, tagged_attributes
from tapetum.evaluation.datasets.sequence import Dataset, Sequence
from tapetum.files import is_image, is_video
from tapetum.tracks.box_files import read_boxes

_TRUTH_FILE = re.compile(r"groundtruth(?:_rect)?(?:\.(\d+))?\.txt", re.IGNORECASE)
_NOT_TRUTH = {"license", "list", "notes", "readme", "testing_set", "training_set"}


@dataclass(frozen=True)
class _Entry:
    """Where a sequence's files are. They are read only if it is chosen."""

    name: str
    truth_file: Path
    footage: Path | None
    span: tuple[int, int] | None = None
    attributes: frozenset[str] = frozenset()


def open_dataset(path: str | Path, only: Iterable[str] = ()) -> Dataset:
    """The data set in a folder, or one labelled video.

    `only` chooses sequences: each item is a name, a pattern such as `car*`, a file of names, or `otb2013`.
    """
    path = Path(path)
    if not path.exists():
        raise InputError(f"there is no file or folder {path}")
    name = _name(path)
    entries = _entries(path) or _several_sets(path)
    if not entries:
        raise InputError(
            f"found no data set in {path}: it should hold videos with a .txt of boxes beside each, "
            "an `anno` folder, or sequence folders with a groundtruth.txt or groundtruth_rect.txt"
        )
    for twice, count in Counter(entry.name.casefold() for entry in entries).items():
        if count > 1:
            raise InputError(f"{path} has {count} sequences named {twice!r}; rename them")
    folders = (entries[0].truth_file.parent / "att", path / "att", path / "anno" / "att")
    names = [entry.name for entry in entries]
    benchmark = entries[0].truth_file.parent.resolve().name
    listed = next((listed_attributes(folder, benchmark, names) for folder in folders if folder.is_dir()), {})
    chosen = chosen_names(names, only)
    sequences = [_read(e, listed.get(e.name, frozenset())) for e in entries if e.name in chosen]
    if all(len(sequence.truth) == 1 for sequence in sequences):
        raise InputError(
            f"{path} has only each sequence's first box, like GOT-10k's test split: nothing to score"
        )
    return Dataset(name, sequences)


def _name(path: Path) -> str:
    path = path.resolve()
    return path.stem if path.is_file() else path.parent.name if path.name in ("anno", "annos") else path.name


def _read(entry: _Entry, listed: frozenset[str]) -> Sequence:
    truth, folder = read_boxes(entry.truth_file), entry.truth_file.parent
    attributes = entry.attributes | listed
    if _TRUTH_FILE.fullmatch(entry.truth_file.name):
        blank_absent(
            truth, [folder / name for name in ("absence.label", "full_occlusion.txt", "out_of_view.txt")]
        )
        attributes |= tagged_attributes(folder)
    else:
        blank_absent(truth, [folder / "absent" / entry.truth_file.name])
    sequence = Sequence(entry.name, truth, entry.truth_file, entry.footage, entry.span, attributes)
    if not len(sequence.visible):
        raise InputError(f"{entry.truth_file} holds no box")
    return sequence


def _children(folder: Path) -> list[Path]:
    return sorted((child for child in folder.iterdir() if not child.name.startswith(".")), key=str)


def _subfolders(folder: Path) -> list[Path]:
    return [child for child in _children(folder) if child.is_dir()]


def _text_files(folder: Path) -> list[Path]:
    files = (child for child in _children(folder) if child.suffix.lower() == ".txt")
    return [file for file in files if file.stem.casefold() not in _NOT_TRUTH]


def _entries(path: Path) -> list[_Entry]:
    if path.is_file():
        labelled = [entry for entry in _videos(path.parent) if entry.footage == path]
        if not labelled:
            raise InputError(
                f"{path} is no data set: name a folder, or a video with a .txt of boxes beside it"
            )
        return labelled
    for anno in (path / "anno", path / "annos"):
        if anno.is_dir() and (entries := _annotations(anno) or _default_variant(anno)):
            return entries
    return _sequence_folder(path) or _sequence_folders(path) or _videos(path) or _annotations(path)


def _videos(folder: Path) -> list[_Entry]:
    """`<name>.mp4` with `<name>.txt` beside it."""
    videos = {child.stem.casefold(): child for child in _children(folder) if is_video(child)}
    files = {file.stem.casefold(): file for file in _text_files(folder)}
    if not videos.keys() & files.keys():
        return []
    # Boxes whose video is missing stay in the set, so that a score never silently covers less.
    files = {key: file for key, file in files.items() if key in videos or len(read_boxes(file))}
    return [_Entry(videos.get(key, file).stem, file, videos.get(key)) for key, file in files.items()]


def _annotations(folder: Path) -> list[_Entry]:
    """`anno/[<variant>/]<name>.txt` for `data_seq/[<variant>/]<name>/`: the night benchmarks and UAV123."""
    here = folder.absolute()
    variant = here.name if here.parent.name == "anno" else ""
    frames = (here.parents[1] if variant else here.parent) / "data_seq"
    frames /= "UAV123" if variant == "UAV20L" else variant
    entries = []
    for file in _text_files(folder):
        video, span = frames / file.stem, None
        if not video.is_dir() and (span := known.uav123_frames(file.stem, variant)):
            video = frames / file.stem.rpartition("_")[0]
        entries.append(_Entry(file.stem, file, _images_in(video) if video.is_dir() else None, span))
    return entries


def _default_variant(anno: Path) -> list[_Entry]:
    """UAV123's download also holds UAV20L, which is chosen by naming `anno/UAV20L`."""
    variants = [folder for folder in _subfolders(anno) if folder.name != "att"]
    if len(variants) > 1 and (anno / "UAV123").is_dir():
        variants = [anno / "UAV123"]
    if len(variants) > 1:
        raise InputError(f"{anno} holds several data sets; name one, such as {variants[0]}")
    return _annotations(variants[0]) if variants else []


def _images_in(folder: Path) -> Path | None:
    if inner := next((folder / name for name in ("img", "color") if (folder / name).is_dir()), None):
        return inner
    return folder if any(map(is_image, folder.iterdir())) else None


def _sequence_folder(folder: Path) -> list[_Entry]:
    """`groundtruth.txt` or `groundtruth_rect[.<target>].txt` among or beside the images."""
    names = sorted(file.name for file in folder.iterdir() if _TRUTH_FILE.fullmatch(file.name))
    files = [folder / name for name in names]
    if len(files) > 1:  # OTB's Human4 has an empty file for a target that was never labelled
        files = [file for file in files if file.read_bytes().strip()]
    name = folder.resolve().name if folder.name in ("", "..") else folder.name
    return [
        _Entry(f"{name}-{number}" if len(files) > 1 else name, file, _images_in(folder))
        for number, file in enumerate(files, 1)
    ]


def _sequence_folders(root: Path) -> list[_Entry]:
    """OTB, DTB70, VOT, a GOT-10k split, or LaSOT with its `<class>/<class>-<number>/`."""
    folders = _subfolders(root)
    if entries := [entry for folder in folders for entry in _sequence_folder(folder)]:
        return entries
    nested = (inner for folder in folders for inner in _subfolders(folder))
    of_a_class = (inner for inner in nested if inner.name.startswith(f"{inner.parent.name}-"))
    return [entry for folder in of_a_class for entry in _sequence_folder(folder)]


def _several_sets(root: Path) -> list[_Entry]:
    """A folder of data sets, as `tapetum degrade` can make. Each set's name becomes an attribute."""
    if (root / "val" / "list.txt").is_file():
        return _sequence_folders(root / "val")  # GOT-10k's only split to score on
    found = {folder.name: _entries(folder) for folder in _subfolders(root)}
    sets = {name: entries for name, entries in found.items() if any(entry.footage for entry in entries)}
    if len(sets) == 1:  # an archive unpacked into a folder of its own name
        return next(iter(sets.values()))
    return [
        replace(entry, name=f"{name}-{entry.name}", attributes=frozenset({f"set {name}"}))
        for name, entries in sets.items()
        for entry in entries
    ]
