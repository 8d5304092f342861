"""Errors, worded for the page."""

import logging

from tapetum.errors import TapetumError, reason_of


def describe(error: Exception) -> str:
    if isinstance(error, TapetumError | OSError):
        return reason_of(error)
    logging.getLogger(__name__).error("this is a fault in tapetum", exc_info=error)
    return f"{type(error).__name__}: {error}"
