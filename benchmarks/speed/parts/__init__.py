"""A module for each part of the suite, with a `main(suite)` that prints its tables."""

PARTS = {
    "startup": "from a new process to its first answer",
    "track": "videos and JPEG folders from 360p to 4K, beside ffmpeg and a NanoTrack script",
    "targets": "1 to 32 targets, and tracking backwards",
    "seek": "a start late in a long file",
    "overlay": "videos of a track",
    "enhance": "night videos and stills",
    "scale": "time and memory for ten times the input",
    "exports": "every format, up to 32 targets in 30,000 frames",
    "eval": "running a tracker on a data set",
    "scoring": "ranking saved results, beside got10k",
    "report": "the page and plots of a ranking, beside got10k",
    "batch": "several videos at once",
    "page": "seeks, steps and tracking in headless Chromium",
    "live": "the delay on an RTSP stream, and the return from an outage",
    "trackers": "one update, by the size of the frame and of the target",
    "enhancers": "one picture, beside SCT in PyTorch",
    "simulate": "the night, blur and shake effects",
    "endurance": "a tracker's time and memory as a long video goes by",
}
