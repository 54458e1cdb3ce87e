"""A pipeline's file, with its sources and its stages on the executors."""

import json
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from pyspark.sql import SparkSession

from rdfq_spark import _native
from rdfq_spark._graph import part_of
from rdfq_spark._tasks import Rows, count_parts, map_rows, plain_errors

COUNTS = ("rows_in", "rows_out", "skipped", "failures")
KEPT_REJECTS = 20
# A batch is about 64 kB, and what the stages make of it is held until a whole run of them ends.
BATCHES_AT_ONCE = 64


def extract(
    spark: SparkSession,
    pipeline: str | PathLike[str],
    *,
    parts: int | None = None,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Runs the pipeline, and gives the summary that `rdfq extract --format json` does.

    The executors must see the files that it names, at the same paths. Each `file` that it writes
    becomes a folder of parts, which must not exist unless `overwrite` is set.
    """
    path, text, tasks = (
        Path(pipeline).resolve(),
        _native.read_text(pipeline),
        count_parts(spark, parts),
    )

    def outline(_: int, __: Rows) -> Iterator[list[str]]:
        yield [json.dumps(_native.Pipeline(path, text).outline())]

    # Even this is left to an executor, because reading the file loads the graphs that it names.
    with plain_errors():
        outlined = map_rows(spark.range(1, numPartitions=1), outline, "json string").collect()
    sources, outputs = json.loads(outlined[0].json)
    shares = [
        (source, share, tasks if is_divisible else 1)
        for source, is_divisible in sources
        for share in range(tasks if is_divisible else 1)
    ]

    def read(task: int, _: Rows) -> Iterator[list[bytes]]:
        batches = _native.Pipeline(path, text).read(*shares[task])
        return ([batch] for batch in iter(batches.next, None))

    def run(_: int, batches: Rows) -> Iterator[tuple[str | None, str]]:
        stages = _native.Pipeline(path, text)
        total: dict[str, Any] = json.loads(stages.run([])[0])
        for rows in batches:
            for start in range(0, len(rows), BATCHES_AT_ONCE):
                summary, lines = stages.run(
                    [row[0] for row in rows[start : start + BATCHES_AT_ONCE]]
                )
                _add(total, json.loads(summary))
                yield from lines
        yield None, json.dumps(total)

    readers = spark.range(len(shares), numPartitions=len(shares))
    batches = map_rows(readers, read, "batch binary", BATCHES_AT_ONCE)
    # By content, so that a task which is run again gets the same batches.
    spread = batches.repartitionById(tasks, part_of("batch", tasks))
    made = map_rows(spread, run, "path string, lines string", BATCHES_AT_ONCE).persist()
    try:
        with plain_errors():
            total, *others = (json.loads(it.lines) for it in made.where("path is null").collect())
        for output in outputs:
            writer = made.where(made.path == output).select("lines").write
            compression = "gzip" if output.lower().endswith(".gz") else "none"
            writer.mode("overwrite" if overwrite else "error").text(output, compression)
    finally:
        made.unpersist()
    for other in others:
        _add(total, other)
    return dict(total)


def _add(total: dict[str, Any], summary: dict[str, Any]) -> None:
    if not summary["complete"]:
        total.update(complete=False, reason=summary["reason"])
    for step, more in zip(total["steps"], summary["steps"], strict=True):
        step.update({count: step[count] + more[count] for count in COUNTS})
        step["rejects"] = (step["rejects"] + more["rejects"])[:KEPT_REJECTS]
