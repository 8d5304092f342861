"""Facts about the public benchmarks that their files do not hold. Frames count from 1 here, as theirs do."""

import re
from collections.abc import Collection

_OTB_LABELLED_FRAMES = {
    "david": (300, 770),
    "diving": (1, 215),
    "football1": (1, 74),
    "freeman3": (1, 460),
    "freeman4": (1, 283),
    "tiger1": (6, 354),
}
TIGER1_ROWS, TIGER1_SKIPPED = 354, 5

OTB2013 = """Basketball Bolt Boy Car4 CarDark CarScale Coke Couple Crossing David David2 David3 Deer Dog1 Doll
Dudek FaceOcc1 FaceOcc2 Fish FleetFace Football Football1 Freeman1 Freeman3 Freeman4 Girl Ironman Jogging-1
Jogging-2 Jumping Lemming Liquor Matrix Mhyang MotorRolling MountainBike Shaking Singer1 Singer2 Skating1
Skiing Soccer Subway Suv Sylvester Tiger1 Tiger2 Trellis Walking Walking2 Woman""".split()  # noqa: SIM905

# UAV123 cuts long videos into parts: car1_2 runs from the second of car1's cuts to the third.
_UAV123_CUTS = {
    "car1": (1, 751, 1627, 2629),
    "car6": (1, 487, 1807, 2953, 3925, 4861),
    "car8": (1, 1357, 2575),
    "car16": (1, 415, 1993),
    "group1": (1, 1333, 2515, 3925, 4873),
    "group2": (1, 907, 1771, 2683),
    "group3": (1, 1567, 2827, 4369, 5527),
    "person2": (1, 1189, 2623),
    "person4": (1, 1501, 2743),
    "person5": (1, 877, 2101),
    "person7": (1, 1249, 2065),
    "person8": (1, 1075, 1525),
    "person12": (1, 601, 1621),
    "person14": (1, 847, 1813, 2923),
    "person17": (1, 1501, 2347),
    "person19": (1, 1243, 2791, 4357),
    "truck4": (1, 577, 1261),
    "uav1": (1, 1555, 2377),
}
_UAV123_PARTS = {
    f"{video}_{part}": (cuts[part - 1], cuts[part])
    for video, cuts in _UAV123_CUTS.items()
    for part in range(1, len(cuts))
} | {"bird1_1": (1, 253), "bird1_2": (775, 1477), "bird1_3": (1573, 2437), "uav1_3": (2473, 3469)}

_FLAG_NAMES = {
    "OTB": "illumination variation, out-of-plane rotation, scale variation, occlusion, deformation, "
    "motion blur, fast motion, in-plane rotation, out of view, background clutter, low resolution",
    "DTB70": "scale variation, aspect ratio variation, occlusion, deformation, fast camera motion, "
    "in-plane rotation, out-of-plane rotation, out of view, background clutter, similar objects, motion blur",
    "UAV123": "scale variation, aspect ratio change, low resolution, fast motion, full occlusion, "
    "partial occlusion, out of view, background clutter, illumination variation, viewpoint change, "
    "camera motion, similar object",
    "LaSOT": "illumination variation, partial occlusion, deformation, motion blur, camera motion, rotation, "
    "background clutter, viewpoint change, scale variation, full occlusion, fast motion, out of view, "
    "low resolution, aspect ratio change",
}


def loose_name(name: str) -> str:
    """What the toolkits' spellings of one sequence share: Jogging-1, Jogging.1 and jogging_1, for example."""
    name = re.sub(r"[-.]", "_", name.casefold()).removeprefix("uav_")
    return "human4" if name == "human4_2" else name


def otb_labelled_frames(name: str) -> tuple[int, int] | None:
    return _OTB_LABELLED_FRAMES.get(name.casefold().removeprefix("otb_"))


def is_tiger1(name: str) -> bool:
    return otb_labelled_frames(name) == _OTB_LABELLED_FRAMES["tiger1"]


def uav123_frames(name: str, variant: str) -> tuple[int, int] | None:
    """The frames of its video that a part covers. The 10 fps variant keeps every third frame."""
    if name not in _UAV123_PARTS:
        return None
    first, last = (
        (frame - 1) // (3 if "10fps" in variant.lower() else 1) + 1 for frame in _UAV123_PARTS[name]
    )
    return first, last


def flag_names(folder: str, sequences: Collection[str], count: int) -> list[str]:
    """The attributes behind `count` flags. Benchmarks order them differently, so unknown ones get numbers."""
    otb = "|".join([*OTB2013, r"Blur\w+", r"Human\d"])
    signs = {
        "DTB70": any(
            re.fullmatch(r"(Animal|BMX|Gull|RcCar|SUP|Surfing|Yacht)\d+", name) for name in sequences
        ),
        "OTB": any(re.fullmatch(otb, name, re.I) for name in sequences),
        "UAV123": folder.upper().startswith(("UAV123", "UAV20L")),
        "LaSOT": all(re.fullmatch(r"\w+-\d+", name) for name in sequences),
    }
    schemes = (_FLAG_NAMES[benchmark].split(", ") for benchmark, seen in signs.items() if seen)
    numbered = [f"attribute {number}" for number in range(1, count + 1)]
    return next((names for names in schemes if len(names) == count), numbered)
