"""Arrow's tables, through its own writer and reader of CSV."""

import io
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pyarrow as pa  # type: ignore[import-untyped, unused-ignore]
from pyarrow import csv

from . import _native
from ._data import Accepted, Changes, Frame, Options, spliced
from ._errors import InputError


class ArrowTable(Frame):
    _name = "Arrow table"

    def __init__(self, table: Any, options: Options) -> None:
        self._set_header(table.schema.names)
        self._is_batch = isinstance(table, pa.RecordBatch)
        self._table = pa.Table.from_batches([table]) if self._is_batch else table
        columns = list(map(self._writable, self._header, self._table.columns))
        # With a cell more, a row of one null is not an empty line.
        columns.append(pa.nulls(len(table), pa.string()))
        rows = io.BytesIO()
        try:
            written = pa.Table.from_arrays(columns, [*self._header, ""])
            csv.write_csv(written, rows, csv.WriteOptions(include_header=False))
        except pa.ArrowException as error:
            raise InputError(f"{self._name}: {error}") from error
        self._loaded = _native.read_csv(self._name, self._header, rows.getvalue(), options)

    def _writable(self, name: str, column: pa.ChunkedArray) -> pa.ChunkedArray:
        kind = value_type(column.type)
        if (
            pa.types.is_nested(kind)
            or "binary" in str(kind)
            or isinstance(kind, pa.BaseExtensionType)
        ):
            raise self._refuse_column(name, kind)
        if str(kind) != "string_view":
            return column
        # The writer cannot take views, which are how Polars holds text.
        if pa.types.is_dictionary(column.type):
            column = column.cast(pa.dictionary(column.type.index_type, pa.large_string()))
        return column.cast(pa.large_string())

    def _fixed(self, report: _native.Report, accepted: Accepted) -> object:
        table = self._table
        for position, changes in report.fixed_cells(accepted).items():
            field = table.field(position)
            column = self._changed(field.name, table.column(position), changes)
            field = field.with_type(column.type).with_nullable(
                field.nullable or column.null_count > 0
            )
            table = table.set_column(position, field, column)
        return table.combine_chunks().to_batches()[0] if self._is_batch else table

    def _changed(self, name: str, column: pa.ChunkedArray, changes: Changes) -> pa.ChunkedArray:
        text = None
        for kind in kinds(column.type):
            with suppress(pa.ArrowException):
                cells = {}
                for text in dict.fromkeys(changes.values()):
                    cells[text] = pa.chunked_array([parsed(text, kind)])
                whole = column if kind == column.type else column.cast(kind)
                pieces = spliced(whole, list(changes), map(cells.__getitem__, changes.values()))
                # An empty piece still has its dictionary, whose order then stays.
                chunks = [
                    whole.chunk(0).slice(0, 0),
                    *(it for piece in pieces for it in piece.chunks),
                ]
                joined = pa.table([pa.chunked_array(chunks, kind)], [name]).combine_chunks()
                return joined.column(0)
        raise self._refuse_fix(name, column.type, text)


def value_type(kind: pa.DataType) -> pa.DataType:
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def kinds(own: pa.DataType) -> Iterator[pa.DataType]:
    """Its own, and then wider ones. A cast that would change another cell fails."""
    yield own
    if pa.types.is_null(own):
        yield pa.string()
    if pa.types.is_integer(own):
        yield from (pa.int64(), pa.float64())
    if pa.types.is_dictionary(own):
        yield pa.dictionary(pa.int32(), own.value_type, own.ordered)


def parsed(text: str | None, kind: pa.DataType) -> pa.Array:
    if text is None:
        return pa.nulls(1, kind)
    if pa.types.is_dictionary(kind):
        first, values = pa.array([0], kind.index_type), parsed(text, kind.value_type)
        return pa.DictionaryArray.from_arrays(first, values, ordered=kind.ordered)
    if "string" in str(kind):
        return pa.array([text], kind)
    quoted = io.BytesIO('cell\n"{}"\n'.format(text.replace('"', '""')).encode())
    conversion = csv.ConvertOptions(column_types={"cell": kind}, null_values=[])
    return csv.read_csv(quoted, convert_options=conversion).column(0).chunk(0)
