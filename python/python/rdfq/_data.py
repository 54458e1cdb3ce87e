"""What every kind of input has in common."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from . import _native
from ._errors import InputError

Options = dict[str, Any]
Accepted = set[str] | None
# The new text of a column's cells, by row. None empties one.
Changes = Mapping[int, str | None]


class Data:
    """Data that `rdfq.read` has read. Every function takes it in place of the original."""

    _name: str
    _loaded: _native.Data

    def __repr__(self) -> str:
        return f"<rdfq.Data: {self._name}>"

    def _fixed(self, report: _native.Report, accepted: Accepted) -> object:
        raise NotImplementedError

    def _place(self, keys: Mapping[str, Any]) -> dict[str, Any]:
        """Where in a data frame the finding with these keys is."""
        return {}

    def _warnings(self, *, with_faults: bool) -> list[str]:
        by_kind: dict[str, list[str]] = {}
        for kind, reason in self._loaded.faults() if with_faults else []:
            by_kind.setdefault(kind, []).append(reason)
        return self._loaded.notes() + [
            f"{first} (and {len(more):,} more of the kind {kind}, which an audit lists)"
            if more
            else first
            for kind, (first, *more) in by_kind.items()
        ]


class Files(Data):
    def __init__(self, paths: Iterable[str | os.PathLike[str]], options: Options) -> None:
        names = [os.fsdecode(path) for path in paths]
        self._name = ", ".join(names)
        self._loaded = _native.read_paths(names, options)

    def _fixed(self, report: _native.Report, accepted: Accepted) -> dict[Path, bytes]:
        return {Path(name): content for name, content in report.fixed_files(accepted)}


class Frame(Data):
    """A table, whose cells are read as the text that its library writes to a CSV file."""

    _header: list[str]

    def _set_header(self, names: Iterable[object]) -> None:
        positions: dict[str, int] = {}
        self._header = []
        for position, name in enumerate(names):
            if not isinstance(name, str):
                raise InputError(
                    f"{self._name}: the name of a column must be a string, and {name!r} is not"
                )
            if (first := positions.setdefault(name.strip(), position)) != position and name.strip():
                raise InputError(
                    f"{self._name}: the columns at {first} and {position} are both called "
                    f"{name.strip()!r}; rename one"
                )
            self._header.append(name)

    def _refuse_column(self, name: str, kind: object) -> InputError:
        return InputError(
            f"{self._name}: the column {name!r} holds {kind}, where each cell must be one text, "
            "number, truth value or time; flatten it, convert it or drop it"
        )

    def _refuse_fix(self, name: str, kind: object, text: str | None) -> InputError:
        return InputError(
            f"{self._name}: the column {name!r} is of the type {kind}, which cannot hold "
            f"{text!r}; cast it, or do not accept that fix"
        )

    def _label(self, row: int) -> object:
        return row

    def _place(self, keys: Mapping[str, Any]) -> dict[str, Any]:
        if "entities" in keys:
            rows = [it for it in map(self._loaded.row, keys["entities"]) if it is not None]
            return {"rows": rows, "labels": [self._label(it) for it in rows]}
        if "entity" not in keys:
            return {}
        entity, name = keys["entity"], keys.get("property", keys.get("path"))
        row = self._loaded.row(entity) if isinstance(entity, int) else None
        column = self._loaded.column(name) if isinstance(name, str) else None
        return {
            "row": row,
            "label": None if row is None else self._label(row),
            "column": None if column is None else self._header[column],
        }


def spliced(column: Any, rows: Sequence[int], cells: Iterable[Any]) -> Iterator[Any]:
    """An Arrow or Polars column in slices, with one of `cells` at each of the sorted `rows`."""
    start = 0
    for row, cell in zip(rows, cells, strict=True):
        yield column.slice(start, row - start)
        yield cell
        start = row + 1
    yield column.slice(start)


def changed_since(name: str, statement: object) -> InputError:
    return InputError(f"{name}: it has changed since the audit, and no longer has {statement}")
