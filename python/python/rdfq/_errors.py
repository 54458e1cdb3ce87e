"""Exceptions and warnings."""

import inspect
import warnings
from collections.abc import Iterable


class Error(Exception):
    """The base of rdfq's exceptions."""


class InputError(Error, ValueError):
    """Data, shapes, rules or a patch cannot be used, or the data cannot take a fix."""


class OptionError(Error, ValueError):
    """An option has a value that makes no sense."""


class ReadError(Error, OSError):
    """A file cannot be read."""


class RdfqWarning(UserWarning):
    """What the reader decided on its own, or what is amiss with the input."""


class IncompleteWarning(RdfqWarning):
    """A result is only part of the answer."""


def warn(messages: Iterable[str], category: type[Warning] = RdfqWarning) -> None:
    """Warns at the line that called the package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message, category, stacklevel=level)
