"""Finds the rules that a table or a knowledge graph follows, the facts that break them, and fixes.

>>> report = rdfq.audit(frame)
>>> report.findings.to_pandas()
>>> mended = report.fixed()
"""

from . import _native
from ._data import Data
from ._errors import Error, IncompleteWarning, InputError, OptionError, RdfqWarning, ReadError
from ._jobs import audit, duplicates, profile, rules, shapes, validate
from ._monitor import Monitor
from ._reading import read
from ._records import Finding, Record, Records
from ._results import Duplicates, Effect, Profile, Report, Result, Rules, Shapes, Validation

__version__: str = _native.VERSION
__all__ = [
    "Data",
    "Duplicates",
    "Effect",
    "Error",
    "Finding",
    "IncompleteWarning",
    "InputError",
    "Monitor",
    "OptionError",
    "Profile",
    "RdfqWarning",
    "ReadError",
    "Record",
    "Records",
    "Report",
    "Result",
    "Rules",
    "Shapes",
    "Validation",
    "audit",
    "duplicates",
    "profile",
    "read",
    "rules",
    "shapes",
    "validate",
]

# Tracebacks and pickles then use the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
