"""Timings in `speed`, and accuracy experiments and figures in `experiments`. Neither is installed."""
