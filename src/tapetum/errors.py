"""The errors that tapetum raises on purpose. Their messages are written for users."""

from importlib.util import find_spec


class TapetumError(Exception):
    """The base of every error that tapetum raises on purpose."""


class InputError(TapetumError, ValueError):
    """A box, frame, name, option or file that cannot be used."""


class MediaError(TapetumError):
    """A video or image that cannot be read or written."""


class MissingDependencyError(TapetumError, ImportError):
    """A feature needs a package that is not installed."""


def reason_of(error: TapetumError | OSError) -> str:
    """The error in words for a user."""
    if isinstance(error, TapetumError):
        return str(error)
    return f"{f'{error.filename}: ' if error.filename else ''}{error.strerror or error}"


def require_extra(extra: str, *modules: str) -> None:
    """Raise an error that says how to install `extra`, unless all `modules` are there."""
    if missing := [module for module in modules if find_spec(module) is None]:
        from importlib.metadata import requires  # slow to import

        # Its packages by name, since ".[extra]" needs a checkout and "tapetum[extra]" a package index.
        lines = (line.replace('"', "'").partition(";") for line in requires("tapetum") or ())
        packages = " ".join(f'"{package}"' for package, _, when in lines if f"extra == '{extra}'" in when)
        raise MissingDependencyError(
            f"this needs {', '.join(missing)}, from tapetum's extra [{extra}]. Run: pip install {packages}"
        )
