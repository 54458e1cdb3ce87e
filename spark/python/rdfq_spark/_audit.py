"""The audit. Its rounds are rdfq's own, and Spark only carries the letters between them."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from os import PathLike
from pathlib import Path
from typing import Any

import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]
from pyspark import RDD

from rdfq_spark import _native
from rdfq_spark._graph import Graph
from rdfq_spark._tasks import count_parts, plain_errors, start_task

Mail = RDD[tuple[int, bytes]]
"""Letters, each in the partition of its number."""

SAMPLE = 1_000_000
BYTES_AT_ONCE = 16 << 20


@dataclass(frozen=True, kw_only=True)
class Audited:
    """What `audit` found. It prints as the summary of `rdfq audit`."""

    summary: str
    files: dict[str, str] = field(repr=False)
    """The files of `rdfq audit --out`, by name."""

    def __str__(self) -> str:
        return self.summary

    @property
    def document(self) -> dict[str, Any]:
        """The findings and their groups, as `rdfq audit --format json` gives them."""
        return dict(json.loads(self.files["report.json"]))

    def write(self, folder: str | PathLike[str]) -> None:
        """Writes the files into a new folder of the driver's."""
        Path(folder).mkdir(parents=True)
        for name, text in self.files.items():
            (Path(folder) / name).write_bytes(text.encode())


def audit(graph: Graph, *, sample: int = SAMPLE, parts: int | None = None) -> Audited:
    """Discovers rules and shapes on about `sample` triples, and checks and lints all the graph."""
    parts = count_parts(graph._lines.sparkSession, parts)
    if sample < 1:
        raise _native.RdfqError("invalid sample: it must be at least 1")

    def deal(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        start_task()
        for file, lines in _joined(batches):
            for part, letter in _native.deal_lines(file, lines, parts):
                yield pa.record_batch({"part": [part], "letter": [letter]})

    cluster = _Cluster(parts)
    dealt = graph._lines.mapInArrow(deal, "part long, letter binary").rdd
    with plain_errors():
        homes = cluster.deliver(dealt.map(lambda row: (row[0], bytes(row[1]))))
        summary, files = _native.audit(cluster, homes, parts, sample)
    return Audited(summary=summary, files=files)


def _joined(batches: Iterable[pa.RecordBatch]) -> Iterator[tuple[str, bytes]]:
    """Many lines of one file at a time, so that a letter names each term once for many triples."""
    file, texts = "", list[bytes]()
    for batch in batches:
        files, lines = batch.columns
        for name in files.unique().to_pylist():
            if texts and (name != file or sum(map(len, texts)) > BYTES_AT_ONCE):
                yield file, b"\n".join(texts)
                texts.clear()
            file, own = name, lines.filter(pc.equal(files, name))
            listed = pa.ListArray.from_arrays([0, len(own)], own)
            texts.append(pc.binary_join(listed, pa.scalar(b"\n", own.type))[0].as_py())
    if texts:
        yield file, b"\n".join(texts)


@dataclass(frozen=True)
class _Cluster:
    parts: int

    def deliver(self, letters: Mail) -> Mail:
        # Mails that were dealt by one function are joined with no second shuffle.
        return letters.partitionBy(self.parts, int)

    def exchange(self, order: str, mails: list[Mail]) -> Mail:
        return self.deliver(self._run(order, mails))

    def collect(self, order: str, mails: list[Mail]) -> list[bytes]:
        return self._run(order, mails).values().collect()

    def _run(self, order: str, mails: list[Mail]) -> Mail:
        def work(part: int, letters: Iterable[tuple[int, bytes]]) -> list[tuple[int, bytes]]:
            start_task()
            return _native.work(order, part, [letter for _, letter in letters])

        return self.deliver(reduce(RDD.union, mails)).mapPartitionsWithIndex(work)
