"""Polars' frames, through its own writer and reader of CSV."""

import io
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

import polars as pl

from . import _native
from ._data import Accepted, Changes, Frame, Options, spliced
from ._errors import InputError


class PolarsFrame(Frame):
    _name = "Polars DataFrame"

    def __init__(self, frame: Any, options: Options) -> None:
        self._set_header(frame.columns)
        self._frame: pl.DataFrame = frame.clone()
        for name, dtype in self._frame.schema.items():
            if dtype.is_nested() or dtype in (pl.Binary, pl.Object):
                raise self._refuse_column(name, dtype)
        columns = [
            column.dt.to_string("iso") if column.dtype == pl.Duration else column
            for column in self._frame.get_columns()
        ]
        rows = io.BytesIO()
        try:
            # With a cell more, a row of one null is not an empty line.
            pl.DataFrame(columns).write_csv(rows, include_header=False, line_terminator=",\n")
        except pl.exceptions.PolarsError as error:
            raise InputError(f"{self._name}: {error}") from error
        self._loaded = _native.read_csv(self._name, self._header, rows.getvalue(), options)

    def _fixed(self, report: _native.Report, accepted: Accepted) -> pl.DataFrame:
        columns = self._frame.get_columns()
        for position, changes in report.fixed_cells(accepted).items():
            columns[position] = self._changed(columns[position], changes)
        return self._frame.with_columns(columns)

    def _changed(self, column: pl.Series, changes: Changes) -> pl.Series:
        text = None
        for dtype in dtypes(column, changes):
            with suppress(pl.exceptions.PolarsError, ArithmeticError):
                cells = {}
                for text in dict.fromkeys(changes.values()):
                    cells[text] = parsed(text, dtype).alias(column.name)
                new = map(cells.__getitem__, changes.values())
                pieces: Iterator[pl.Series] = spliced(column.cast(dtype), list(changes), new)
                return pl.concat(pieces, rechunk=True)
        raise self._refuse_fix(column.name, column.dtype, text)


def dtypes(column: pl.Series, changes: Changes) -> Iterator[pl.DataType]:
    """Its own, and then those that are wider and change no other cell."""
    yield column.dtype
    if isinstance(column.dtype, pl.Enum):
        new = [text for text in changes.values() if text is not None]
        yield pl.Enum(list(dict.fromkeys([*column.dtype.categories, *new])))
    if column.dtype == pl.Null:
        yield pl.String()
    if column.dtype.is_integer():
        yield pl.Int64()
        if column.cast(pl.Float64).cast(column.dtype, strict=False).equals(column):
            yield pl.Float64()


def parsed(text: str | None, dtype: pl.DataType) -> pl.Series:
    if text is None or dtype in (pl.String, pl.Categorical, pl.Enum):
        return pl.Series([text], dtype=pl.String).cast(dtype)
    quoted = '"{}"\n'.format(text.replace('"', '""')).encode()
    cell = pl.read_csv(quoted, has_header=False, schema={"cell": dtype}).to_series()
    if cell.has_nulls() or (dtype.is_decimal() and cell.item() != Decimal(text)):
        raise ArithmeticError(text)
    return cell
