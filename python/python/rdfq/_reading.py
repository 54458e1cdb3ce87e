"""Tells the kinds of input apart. A library is imported only if the caller has done so."""

import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from ._data import Data, Files, Options
from ._errors import InputError, OptionError

_OF_FILES = ("format", "encoding", "delimiter", "header_line", "sheet", "base", "skip_invalid")


def read(
    data: object,
    *,
    null: str | Iterable[str] = (),
    types: Mapping[str, str] | None = None,
    date_order: Literal["dmy", "mdy"] | None = None,
    decimal_mark: Literal[".", ","] | None = None,
    format: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    header_line: int | None = None,
    sheet: str | None = None,
    base: str | None = None,
    skip_invalid: bool = False,
) -> Data:
    """Reads data once for several jobs, or with options, which are those of the command.

    `data` is a path or a list of paths, a pandas, Polars or Arrow table, an rdflib `Graph` or
    `Dataset`, or a pyoxigraph `Store` or `Dataset`. The first four options are for tables, and
    the others for files alone.
    """
    options = {
        "null": names("null", null) or None,
        "types": dict(types) if isinstance(types, Mapping) else types,
        "date_order": date_order,
        "decimal_mark": decimal_mark,
        "format": format,
        "encoding": encoding,
        "delimiter": delimiter,
        "header_line": header_line,
        "sheet": sheet,
        "base": base,
        "skip_invalid": skip_invalid or None,
    }
    found = read_any(data, {name: it for name, it in options.items() if it is not None})
    if found._loaded.is_empty():
        empty = f"{found._name}: it is empty, as it has no triples and no cell with a value"
        raise InputError("\n".join([empty, *found._warnings(with_faults=True)]))
    return found


def names(option: str, given: str | Iterable[str]) -> list[str]:
    if not isinstance(given, Iterable):
        raise OptionError(f"invalid {option}: expected a string or several, not {given!r}")
    return [given] if isinstance(given, str) else list(given)


def is_of(data: object, module: str, *classes: str) -> bool:
    library = sys.modules.get(module)
    return library is not None and isinstance(data, tuple(getattr(library, it) for it in classes))


def read_any(data: object, options: Options) -> Data:
    paths: list[Any] = list(data) if isinstance(data, list | tuple) else [data]
    if paths and all(isinstance(it, str | os.PathLike) for it in paths):
        return Files(paths, options)
    if isinstance(data, Data):
        if options:
            raise OptionError(f"invalid {next(iter(options))}: the data has been read already")
        return data
    if misplaced := [name for name in _OF_FILES if name in options]:
        raise OptionError(f"invalid {misplaced[0]}: it applies only to files")
    if is_of(data, "pandas", "DataFrame"):
        from ._pandas import PandasFrame

        return PandasFrame(data, options)
    if is_of(data, "polars", "DataFrame"):
        from ._polars import PolarsFrame

        return PolarsFrame(data, options)
    if is_of(data, "pyarrow", "Table", "RecordBatch"):
        from ._arrow import ArrowTable

        return ArrowTable(data, options)
    if is_of(data, "rdflib", "Graph"):
        from ._rdflib import RdflibGraph

        return RdflibGraph(data, options)
    if is_of(data, "pyoxigraph", "Store", "Dataset"):
        from ._oxigraph import OxigraphData

        return OxigraphData(data, options)
    kind = f"{type(data).__module__.partition('.')[0]}.{type(data).__name__}"
    raise InputError(
        f"rdfq cannot read a {kind.removeprefix('builtins.')}; give it a path or a list of paths, "
        "a pandas or Polars DataFrame, a pyarrow Table, an rdflib Graph or a pyoxigraph Store"
    )
