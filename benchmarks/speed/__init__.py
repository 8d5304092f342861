"""The timings behind `python -m benchmarks`: its parts, and the plumbing that they share."""
