"""What each job gives back."""

from __future__ import annotations

import json
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from . import _native, _notebook
from ._data import Data
from ._errors import IncompleteWarning, OptionError, warn
from ._records import Finding, Record, Records


class Result:
    """What all results have. One prints as the command's text."""

    complete: bool
    incomplete: str | None
    """Why this is only part of the answer, if it is."""
    warnings: list[str]
    """Those that were issued as `RdfqWarning`."""

    def __init__(self, outcome: _native.Outcome, data: Data, warnings: Iterable[str] = ()) -> None:
        self._outcome, self._data = outcome, data
        self.incomplete = outcome["incomplete"]
        self.complete = self.incomplete is None
        self.warnings = [*warnings, *outcome["warnings"]]
        warn(it for it in self.warnings if it != self.incomplete)
        warn(self._caveat(), IncompleteWarning)

    def to_json(self) -> str:
        """What the command writes with `--format json`."""
        return self._outcome["json"]

    def __repr__(self) -> str:
        return "\n".join([*self._caveat(), self._text().rstrip()])

    def _repr_html_(self) -> str:
        return _notebook.block(_notebook.text(repr(self)))

    def _text(self) -> str:
        return self._outcome["text"]

    def _caveat(self) -> list[str]:
        return [] if self.complete else [f"The result is incomplete: {self.incomplete}"]

    @cached_property
    def _document(self) -> dict[str, Any]:
        document: dict[str, Any] = json.loads(self.to_json())
        return document

    def _placed(self, key: str) -> Iterable[dict[str, Any]]:
        return (keys | self._data._place(keys) for keys in self._document.get(key, []))

    def _records(self, key: str) -> Records[Record]:
        return Records(map(Record, self._placed(key)))

    def _findings(self, key: str) -> Records[Finding]:
        blank = dict.fromkeys(Finding.__annotations__.keys() - {"row", "label", "column"})
        columns = list(Finding(blank | self._data._place(blank))._columns())
        return Records(map(Finding, self._placed(key)), columns)


class Report(Result):
    """What an audit found."""

    def __init__(
        self, outcome: _native.Outcome, data: Data, warnings: Iterable[str], report: _native.Report
    ) -> None:
        super().__init__(outcome, data, warnings)
        self._report = report

    @cached_property
    def findings(self) -> Records[Finding]:
        """The likeliest error comes first."""
        return self._findings("findings")

    @cached_property
    def groups(self) -> Records[Record]:
        """The causes that findings share: `id`, `text` and `count`."""
        return self._records("groups")

    def fixed(self, *, accept: Iterable[Finding | str] | None = None) -> Any:
        """A copy of the data, of the same kind, with the safe fixes made.

        With `accept`, it has the fixes of just those findings or ids instead. Paths give a
        dictionary from the path of each file that would change to its new bytes.
        """
        if accept is None:
            return self._data._fixed(self._report, None)
        if isinstance(accept, str | Finding) or not isinstance(accept, Iterable):
            accept = [accept]
        ids = [it.id if isinstance(it, Finding) else it for it in accept]
        if others := [it for it in ids if not isinstance(it, str)]:
            raise OptionError(f"invalid accept: expected findings or ids, not {others[0]!r}")
        return self._data._fixed(self._report, set(ids))

    def to_html(self) -> str:
        """The whole page for review, to be saved as a file."""
        return self._report.html()

    def _text(self) -> str:
        return self._report.text()

    def _repr_html_(self) -> str:
        overview = _notebook.text(repr(self).partition("\n\n")[0])
        return _notebook.block(overview, self.findings._table() if self.findings else "")


class Validation(Result):
    """The results of SHACL shapes. It is true only if the data conforms."""

    @property
    def conforms(self) -> bool | None:
        """None if the check was cut short before it found a violation."""
        conforms: bool | None = self._document["conforms"]
        return conforms

    @cached_property
    def results(self) -> Records[Record]:
        """`entity`, `path`, `value`, `component`, `shape`, `severity` and `message`."""
        return self._records("results")

    def __bool__(self) -> bool:
        return self.conforms is True


class Shapes(Result):
    """Discovered shapes, which `audit`, `validate` and `Monitor` take as `shapes`."""

    @cached_property
    def shapes(self) -> Records[Record]:
        """`target`, `text`, `support`, `confidence` and `score`."""
        return self._records("shapes")

    def to_turtle(self) -> str:
        """The shapes in SHACL."""
        return self._outcome["file"]


class Rules(Result):
    """Discovered rules, which `audit` and `Monitor` take as `rules`."""

    @cached_property
    def rules(self) -> Records[Record]:
        """`text`, `context`, `predicates`, `support`, `exceptions` and `score`."""
        return self._records("rules")

    def to_dc(self) -> str:
        """The rules as a rule file."""
        return self._outcome["file"]


class Duplicates(Result):
    """The rows or entities that are recorded more than once."""

    @cached_property
    def clusters(self) -> Records[Record]:
        """`entities`, `score` and `reasons`, and for a frame `rows` and `labels`."""
        return self._records("clusters")


class Profile(Result):
    """Statistics, keys and dependencies."""

    @cached_property
    def columns(self) -> Records[Record]:
        """`property`, `type`, `missing` and `distinct`."""
        return self._records("columns")

    @cached_property
    def keys(self) -> Records[Record]:
        """`table`, `properties` and `exceptions`."""
        return self._records("keys")

    @cached_property
    def fds(self) -> Records[Record]:
        """Functional dependencies: `lhs` and `rhs`."""
        return self._records("fds")

    @cached_property
    def inds(self) -> Records[Record]:
        """Inclusion dependencies: `["from"]` and `to`."""
        return self._records("inds")

    @cached_property
    def ods(self) -> Records[Record]:
        """Order dependencies: `context`, `left`, `right` and `descending`."""
        return self._records("ods")

    @cached_property
    def mds(self) -> Records[Record]:
        """Matching dependencies, if `find` named them."""
        return self._records("mds")

    @cached_property
    def mvds(self) -> Records[Record]:
        """Multivalued dependencies, if `find` named them."""
        return self._records("mvds")


class Effect(Result):
    """What a change did to the findings of a monitor."""

    @cached_property
    def added(self) -> Records[Finding]:
        """The findings that are new, or have a new cause."""
        return self._findings("added")

    @cached_property
    def removed(self) -> Records[Finding]:
        """The findings that are gone."""
        return self._findings("removed")

    @cached_property
    def lapsed(self) -> Records[Record]:
        """The rules and constraints that have just ceased to hold."""
        return self._records("lapsed")

    @property
    def idle(self) -> int:
        """How many of its triples were there already, or not there to remove."""
        return int(self._document["idle"])

    @property
    def conforms(self) -> bool | None:
        """Whether it adds no finding. None if it adds none, but something was not checked."""
        return False if self.added else self.complete or None

    def __bool__(self) -> bool:
        return self.conforms is True
