"""How Python functions on rows become Spark tasks."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import pyarrow as pa  # type: ignore[import-untyped]
from py4j.protocol import Py4JJavaError  # type: ignore[import-untyped]
from pyspark import TaskContext
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import StructType

from rdfq_spark import _native

Rows = Iterator[list[Any]]
"""A partition, as lists of tuples."""


def start_task() -> TaskContext:
    context = TaskContext.get()
    assert context is not None
    _native.use_threads(max(1, int(context.cpus())))
    return context


def map_rows(
    frame: DataFrame,
    task: Callable[[int, Rows], Iterable[Sequence[Any]]],
    columns: str,
    rows_per_batch: int = 10_000,
) -> DataFrame:
    """Runs `task` with the number and the rows of each partition."""
    spark_schema = StructType.fromDDL(columns)
    assert isinstance(spark_schema, StructType)
    schema = to_arrow_schema(spark_schema)

    def run(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        context = start_task()
        given = (list(zip(*(it.to_pylist() for it in batch), strict=True)) for batch in batches)
        made = iter(task(context.partitionId(), given))
        while rows := list(islice(made, rows_per_batch)):
            yield pa.record_batch(list(zip(*rows, strict=True)), schema=schema)

    return frame.mapInArrow(run, spark_schema)


def map_parts(
    frame: DataFrame,
    parts: int,
    task: Callable[[int, Rows], Iterable[Sequence[Any]]],
    columns: str,
) -> DataFrame:
    """Runs `task` once for each number in the column `part`, on the other columns."""
    return map_rows(frame.repartitionById(parts, "part").drop("part"), task, columns)


def count_parts(spark: SparkSession, asked: int | None) -> int:
    if asked is not None and asked < 1:
        raise _native.RdfqError("invalid parts: it must be at least 1")
    return asked or 4 * spark.sparkContext.defaultParallelism


@contextmanager
def plain_errors() -> Iterator[None]:
    """Raises what an executor refused as it was raised there, without Spark's traces around it."""
    try:
        yield
    except (PySparkException, Py4JJavaError) as error:
        ours = re.search(r"RdfqError: (.*(?:\n {4}.*)*)", str(error))
        if ours is None:
            raise
        raise _native.RdfqError(ours[1]) from None
