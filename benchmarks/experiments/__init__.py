"""Experiments on accuracy, and the figures of the manual. Each module is a program."""
