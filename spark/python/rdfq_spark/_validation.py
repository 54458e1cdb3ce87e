"""Validation, with each entity checked by the task that owns it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from rdfq_spark import _native
from rdfq_spark._graph import Graph, neighbourhoods, piece_of
from rdfq_spark._tasks import Rows, count_parts, map_parts, plain_errors

KEYS = ["entity", "path", "value", "component", "shape", "severity", "message"]


@dataclass(frozen=True, kw_only=True)
class Validated:
    """What `validate` found."""

    conforms: bool
    results: DataFrame
    """The keys of `rdfq validate --format json`, as columns of text."""
    focus_nodes: dict[str, int]
    """How many entities each shape was checked on."""
    warnings: list[str]


def validate(graph: Graph, shapes: str | PathLike[str], *, parts: int | None = None) -> Validated:
    """Validates the graph against a file of shapes that the driver can read.

    Shapes that may look any number of steps from an entity are refused.
    """
    file = (str(shapes), _native.read_text(shapes))
    checked = _native.Shapes(*file)
    parts = count_parts(graph._triples.sparkSession, parts)

    def validate_part(_: int, batches: Rows) -> Iterator[list[Any]]:
        report = json.loads(_native.Shapes(*file).validate(piece_of(batches)))
        for result in report["results"]:
            yield [None, *(None if result[key] is None else str(result[key]) for key in KEYS)]
        for shape in report["shapes"]:
            yield [shape["focus_nodes"], *(shape.get(key) for key in KEYS)]

    columns = ", ".join(["focus_nodes long", *(f"{key} string" for key in KEYS)])
    found = map_parts(neighbourhoods(graph, checked.reach(), parts), parts, validate_part, columns)
    is_result = found.persist().focus_nodes.isNull()
    with plain_errors():
        counts = found.where(~is_result).groupBy("shape").agg(sql.sum("focus_nodes")).collect()
    focus_nodes = {shape: count for shape, count in sorted(counts)}
    idle = [] if any(focus_nodes.values()) else ["nothing was checked: no shape has a focus node"]
    results = found.where(is_result).drop("focus_nodes")
    return Validated(
        conforms=results.isEmpty(),
        results=results,
        focus_nodes=focus_nodes,
        warnings=checked.warnings() + idle,
    )
