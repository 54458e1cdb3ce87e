"""pyoxigraph's stores and datasets, through its own writer and reader of N-Quads."""

from collections.abc import Iterable, Iterator
from typing import Any

from pyoxigraph import Dataset, Quad, RdfFormat, Store, parse, serialize

from . import _native
from ._data import Accepted, Data, Options, changed_since


class OxigraphData(Data):
    def __init__(self, quads: Any, options: Options) -> None:
        self._name = f"pyoxigraph {type(quads).__name__}"
        self._quads: Store | Dataset = quads
        if isinstance(quads, Store):
            text = quads.dump(format=RdfFormat.N_QUADS)
        else:
            text = serialize(quads, format=RdfFormat.N_QUADS)
        self._loaded = _native.read_text(self._name, "nquads", text or b"", options)

    def _fixed(self, report: _native.Report, accepted: Accepted) -> Store | Dataset:
        removed, added = report.fixed_lines(accepted)
        copy: Store | Dataset
        if isinstance(self._quads, Store):
            copy = Store()
            copy.extend(self._quads)
            for name in self._quads.named_graphs():
                copy.add_graph(name)
        else:
            copy = Dataset(self._quads)
        for quad in parsed(removed):
            if quad not in copy:
                raise changed_since(self._name, quad)
            copy.remove(quad)
        for quad in parsed(added):
            copy.add(quad)
        return copy


def parsed(lines: Iterable[str]) -> Iterator[Quad]:
    return parse("".join(lines), RdfFormat.N_QUADS, lenient=True)
