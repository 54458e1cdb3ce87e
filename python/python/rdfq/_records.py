"""The objects of the command's JSON, with its keys as attributes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar, overload

from . import _notebook


class Record:
    """An object of the JSON. A key is an attribute, or an item where Python reserves its name."""

    __slots__ = ("_keys",)

    def __init__(self, keys: dict[str, Any]) -> None:
        self._keys = keys

    def __getitem__(self, key: str) -> Any:
        value = self._keys[key]
        if isinstance(value, list):
            return [Record(it) if isinstance(it, dict) else it for it in value]
        return Record(value) if isinstance(value, dict) else value

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_") or key not in self._keys:
            raise AttributeError(f"{type(self).__name__} has no key {key!r}")
        return self[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __dir__(self) -> Iterable[str]:
        return [*super().__dir__(), *self._keys]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._keys == other._keys

    def __hash__(self) -> int:
        return hash(self._keys.get("id", self._keys.get("text")))

    def __repr__(self) -> str:
        keys = ", ".join(f"{key}={it!r}" for key, it in self._shown().items() if it is not None)
        return f"{type(self).__name__}({keys})"

    def to_dict(self) -> dict[str, Any]:
        """Its keys and values, as plain JSON."""
        return dict(self._keys)

    def _columns(self) -> dict[str, Any]:
        """Its row of a data frame."""
        return self._keys

    def _shown(self) -> dict[str, Any]:
        return self._keys


class Finding(Record):
    """A likely fault. `row`, `label` and `column` are None unless the data is a frame."""

    __slots__ = ()
    _UNSAID = ("table", "row", "label", "column")

    id: str
    group: str
    kind: str
    table: str | None
    entity: str | int | None
    property: str | None
    value: str | None
    score: float
    basis: Record
    severity: str
    reasons: list[str]
    witnesses: list[str | int]
    source: str | None
    location: Record | None
    fix: Record | None
    row: int | None
    """The row's position, from 0, as `iloc` takes it."""
    label: Any
    """The row's label in pandas' index, as `loc` takes it. In other frames it is `row`."""
    column: str | None

    def __getattr__(self, key: str) -> Any:
        if key in self._UNSAID:
            return self._keys.get(key)
        if key in ("witnesses", "origins"):
            return list(self._keys.get(key, []))
        return super().__getattr__(key)

    def _place(self) -> dict[str, Any]:
        if "row" in self._keys:
            return {key: self._keys[key] for key in ("row", "label", "column")}
        return {key: self._keys.get(key) for key in ("table", "entity", "property")}

    def _columns(self) -> dict[str, Any]:
        keys, fix = self._keys, self._keys["fix"] or {}
        return {
            **self._place(),
            **{key: keys[key] for key in ("value", "score", "kind", "severity")},
            "fix": fix.get("value", fix.get("property", fix.get("entity"))),
            "safety": fix.get("safety"),
            **{key: keys[key] for key in ("reasons", "id", "group")},
        }

    def _shown(self) -> dict[str, Any]:
        shown = self._columns() | {"score": round(self.score, 3)}
        if shown.get("label") is not None and str(shown["label"]) == str(shown["row"]):
            del shown["label"]
        return {key: it for key, it in shown.items() if key not in ("severity", "id", "group")}


_R = TypeVar("_R", bound=Record, covariant=True)


class Records(Sequence[_R]):
    """A ranked list, best first."""

    def __init__(self, records: Iterable[_R], columns: Sequence[str] = ()) -> None:
        self._records = list(records)
        # An empty list gives a frame with these, so that code for a full one still runs.
        self._names = columns

    def __len__(self) -> int:
        return len(self._records)

    def __iter__(self) -> Iterator[_R]:
        return iter(self._records)

    @overload
    def __getitem__(self, at: int) -> _R: ...
    @overload
    def __getitem__(self, at: slice) -> "Records[_R]": ...
    def __getitem__(self, at: int | slice) -> "_R | Records[_R]":
        return (
            Records(self._records[at], self._names) if isinstance(at, slice) else self._records[at]
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Records | list) and self._records == list(other)

    def __repr__(self) -> str:
        lines = [repr(it) for it in self._records[: _notebook.ROWS_SHOWN]]
        rest = [f"… {len(self) - len(lines):,} more"] if len(self) > len(lines) else []
        return "[{}]".format(",\n ".join(lines + rest))

    def _table(self) -> str:
        return _notebook.table([it._shown() for it in self[: _notebook.ROWS_SHOWN]], len(self))

    def _repr_html_(self) -> str | None:
        return _notebook.block(self._table()) if self else None

    def _by_column(self) -> dict[str, list[Any]]:
        rows = [it._columns() for it in self._records]
        names = dict.fromkeys(name for row in rows for name in row) or self._names
        return {name: [row.get(name) for row in rows] for name in names}

    def to_pandas(self) -> Any:
        """A pandas frame with a row for each."""
        import pandas as pd  # type: ignore[import-untyped, unused-ignore]

        def column(cells: list[Any]) -> pd.Series:
            # pandas would make floats of integers that have gaps.
            has_gaps = set(map(type, cells)) == {int, type(None)}
            return pd.Series(cells, dtype="Int64" if has_gaps else None)

        return pd.DataFrame({name: column(cells) for name, cells in self._by_column().items()})

    def to_polars(self) -> Any:
        """A Polars frame with a row for each."""
        import polars as pl

        return pl.DataFrame(self._by_column(), strict=False)
