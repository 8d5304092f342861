"""`tapetum train`, and its subcommands."""

from tapetum.cli.commands.train.sct_command import sct
from tapetum.cli.commands.train.tracker_command import tracker

__all__ = ["sct", "tracker"]
