"""pandas' frames. Each distinct value becomes text once, where `to_csv` converts each cell."""

import datetime
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import-untyped, unused-ignore]

from . import _native
from ._data import Accepted, Changes, Frame, Options


class PandasFrame(Frame):
    _name = "pandas DataFrame"

    def __init__(self, frame: pd.DataFrame, options: Options) -> None:
        self._set_header(frame.columns)
        # Fixes are for the frame as it was audited, whatever the caller does to it later.
        self._frame = frame.copy()
        columns = [self._coded(name, column) for name, column in self._frame.items()]
        try:
            self._loaded = _native.read_columns(self._name, self._header, columns, options)
        except UnicodeEncodeError as error:
            name = next(
                (
                    it
                    for it, (texts, _) in zip(self._header, columns, strict=True)
                    if error.object in texts
                ),
                error.object,
            )
            raise self._refuse_column(name, f"{error.object!r}, which is not Unicode") from None

    def _coded(self, name: str, column: pd.Series) -> tuple[list[str], bytes]:
        """The column's texts, and for each row the position of one, or -1."""
        dtype = column.dtype
        if dtype.kind in "SV" or (
            isinstance(dtype, pd.ArrowDtype) and dtype.pyarrow_dtype.num_fields
        ):
            raise self._refuse_column(name, dtype)
        is_plain = isinstance(dtype, np.dtype)
        if (is_plain and dtype.kind == "O") or getattr(dtype, "storage", None) == "python":
            # `factorize` takes 1, 1.0 and True for one value, and cuts a string at a NUL.
            codes, values = np.where(column.isna(), -1, np.arange(len(column))), column
        elif is_plain and dtype.kind == "f" and dtype.itemsize <= 8:
            # By their bits, so that 0.0 and -0.0 stay apart.
            codes, bits = pd.factorize(column.to_numpy().view(f"i{dtype.itemsize}"))
            codes, values = np.where(column.isna(), -1, codes), pd.Series(bits.view(dtype))
        elif isinstance(dtype, pd.CategoricalDtype):
            codes, values = column.cat.codes, pd.Series(dtype.categories)
        else:
            codes, distinct = pd.factorize(column)
            values = pd.Series(distinct)
        return self._texts(name, values), np.asarray(codes, dtype=np.int64).tobytes()

    def _texts(self, name: str, values: pd.Series) -> list[str]:
        if values.dtype.kind != "O":
            values = values.astype(str)
        cells: list[Any] = values.to_numpy(dtype=object).tolist()
        kinds = set(map(type, cells))
        for kind in kinds:
            if issubclass(kind, Collection) and not issubclass(kind, str):
                raise self._refuse_column(name, f"values of the type {kind.__name__}")
        return cells if kinds == {str} else list(map(str, cells))

    def _label(self, row: int) -> object:
        label = self._frame.index[row]
        return label.item() if isinstance(label, np.number) else label

    def _fixed(self, report: _native.Report, accepted: Accepted) -> pd.DataFrame:
        frame = self._frame.copy()
        for position, changes in report.fixed_cells(accepted).items():
            frame.isetitem(position, changed(frame.iloc[:, position], changes))
        return frame


def changed(column: pd.Series, changes: Changes) -> pd.Series:
    """The column in its own dtype, or else in the first wider one that holds the new values."""
    rows, values = list(changes), new_values(column, changes)
    if isinstance(column.dtype, pd.CategoricalDtype):
        known = column.cat.categories
        column = column.cat.add_categories(
            list(dict.fromkeys(it for it in values if it is not None and it not in known))
        )
    for dtype in dtypes(column):
        with suppress(TypeError, ValueError, OverflowError):
            cells = pd.array(values, dtype=dtype)
            if all(map(is_kept, values, cells)):
                result = column.astype(dtype).copy()
                result.iloc[rows] = cells
                return result
    objects = column.to_numpy(dtype=object, copy=True)
    missing = next(iter(objects[pd.isna(objects)]), None)
    objects[rows] = np.array([missing if it is None else it for it in values], dtype=object)
    return pd.Series(objects, index=column.index, dtype=object)


def dtypes(column: pd.Series) -> Iterator[object]:
    if not pd.api.types.is_object_dtype(column.dtype):
        yield column.dtype
    if column.dtype.kind in "iub":
        yield column.convert_dtypes().dtype
    if column.dtype.kind in "iu":
        yield "Int64"


def is_kept(value: object, cell: object) -> bool:
    if value is None or pd.isna(cell):
        return value is None and pd.isna(cell)
    is_rounded = isinstance(value, float) and isinstance(cell, np.floating) and np.isfinite(cell)
    return bool(is_rounded or cell == value)


def new_values(column: pd.Series, changes: Changes) -> list[object]:
    """Each text as a value of the type that most cells have."""
    present = column.dropna()
    cells = (present if column.dtype.kind == "O" else present.iloc[:1]).tolist()
    counts = Counter(map(type, cells))
    usual = max(counts, key=counts.__getitem__, default=str)
    if issubclass(usual, str):
        return list(changes.values())
    known = {str(it): it for it in cells if type(it) is usual}
    like = next(iter(known.values()))
    return [
        None if text is None else known[text] if text in known else parsed(text, like)
        for text in changes.values()
    ]


def parsed(text: str, like: object) -> object:
    """`text` in the type of `like`, or as it is if that type has no such value."""
    with suppress(ValueError, KeyError, ArithmeticError):
        match like:
            case bool() | np.bool_():
                return {"true": True, "false": False}[text.lower()]
            case Decimal():
                return Decimal(text)
            case Integral() if text.lstrip("+-").isdigit():
                return int(text)
            case Real():
                return float(text)
            case pd.Period():
                return pd.Period(text, like.freq)
            case datetime.datetime():
                return pd.Timestamp(text)
            case datetime.timedelta():
                return pd.Timedelta(text)
            case datetime.date() | datetime.time():
                return type(like).fromisoformat(text)
    return text
