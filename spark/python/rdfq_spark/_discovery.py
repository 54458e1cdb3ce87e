"""Discovery of all minimal rules, with the pairs of entities shared out as tiles."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import isqrt
from typing import Any

from pyspark.sql import functions as sql

from rdfq_spark import _native
from rdfq_spark._graph import Graph, as_owned, part_of, piece_of
from rdfq_spark._tasks import Rows, count_parts, map_parts, map_rows, plain_errors

KINDS = ("same", "cross", "single", "constant")


@dataclass(frozen=True, kw_only=True)
class Discovered:
    """What `discover_rules` found."""

    document: dict[str, Any]
    """As `rdfq rules --all --format json` gives it."""
    rule_file: str


def discover_rules(
    graph: Graph,
    *,
    predicates: Sequence[str] = KINDS,
    pair_tolerance: float = 0.0,
    min_support: int | None = None,
    parts: int | None = None,
) -> Discovered:
    """Finds what `rdfq rules --all` does, with the comparisons in at least `parts` tasks.

    One executor holds the graph before them, to choose the predicates, and again after them.
    """
    triples, spark = graph._triples, graph._triples.sparkSession
    options = (list(predicates), pair_tolerance, min_support)
    # k blocks make k(k+1)/2 tiles, each of which needs 2/k of the rows.
    blocks = isqrt(2 * count_parts(spark, parts) - 1) + 1
    tiles = list(combinations_with_replacement(range(blocks), 2))

    def draw_up(_: int, batches: Rows) -> Iterator[list[str]]:
        yield [_native.Search(*options).plan(piece_of(batches))]

    with plain_errors():
        plan = map_rows(triples.repartition(1), draw_up, "plan string").collect()[0].plan

    def compare(tile: int, batches: Rows) -> list[tuple[bytes, int]]:
        return _native.compare(plan, piece_of(batches), tiles[tile][0] == tiles[tile][1])

    def finish(_: int, batches: Rows) -> Iterator[list[str]]:
        piece, counts = _native.Piece(), list[tuple[bytes, int]]()
        for rows in batches:
            piece.add([row[:3] for row in rows if row[0] is not None])
            counts.extend(row[3:] for row in rows if row[0] is None)
        yield _native.Search(*options).finish(plan, piece, counts)

    needs = [(part, it, it == tile[0]) for part, tile in enumerate(tiles) for it in set(tile)]
    needed = sql.broadcast(spark.createDataFrame(needs, "part int, block int, is_left boolean"))
    dealt = triples.withColumn("block", part_of("s", blocks)).join(needed, "block")
    left = dealt.where("is_left").select("part", sql.col("s").alias("node")).distinct()
    given = dealt.select("part", "s", "p", "o").union(as_owned(left))
    counted = map_parts(given, len(tiles), compare, "evidence binary, pairs long")
    summed = counted.groupBy("evidence").agg(sql.sum("pairs"))
    both = triples.unionByName(summed, allowMissingColumns=True).repartition(1)
    with plain_errors():
        found = map_rows(both, finish, "json string, rules string").collect()[0]
    return Discovered(document=json.loads(found.json), rule_file=found.rules)
