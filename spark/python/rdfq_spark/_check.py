"""Checking rules, with the entities that may break one brought together by its equalities."""

from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from rdfq_spark import _native
from rdfq_spark._graph import Graph, neighbourhoods, piece_of
from rdfq_spark._tasks import Rows, count_parts, map_parts, plain_errors


@dataclass(frozen=True, kw_only=True)
class Checked:
    """What `check` found."""

    rules: list[dict[str, Any]]
    """The `text` of each rule, in the file's order, and its number of `violations`."""
    entities: DataFrame
    """Each `entity` that takes part in a violation, with the position of the `rule`."""


def check(graph: Graph, rules: str | PathLike[str], *, parts: int | None = None) -> Checked:
    """Checks the graph against a rule file that the driver can read."""
    buckets = count_parts(graph._triples.sparkSession, parts)
    with plain_errors():
        properties = [row.p for row in graph._triples.select("p").distinct().collect()]
    file = (str(rules), _native.read_text(rules), properties)
    parsed = _native.Rules(*file)
    if not parsed.texts():
        raise _native.RdfqError(f"{rules}: there are no rules in it, so nothing would be checked")

    def deal(_: int, batches: Rows) -> list[tuple[int, int, str]]:
        return _native.Rules(*file).deal(piece_of(batches), buckets)

    def check_bucket(bucket: int, batches: Rows) -> Iterator[tuple[int, int, str | None]]:
        hands = [hand for rows in batches for hand in rows]
        for rule, violations, entities in _native.Rules(*file).check(bucket, hands):
            yield rule, violations, None
            yield from ((rule, 0, entity) for entity in entities)

    near = neighbourhoods(graph, parsed.reach(), buckets)
    dealt = map_parts(near, buckets, deal, "part int, rule int, hand string")
    found = map_parts(dealt, buckets, check_bucket, "rule int, violations long, entity string")
    with plain_errors():
        sums = found.persist().groupBy("rule").agg(sql.sum("violations")).collect()
    counts = {rule: count for rule, count in sums}
    return Checked(
        rules=[
            {"text": text, "violations": counts.get(rule, 0)}
            for rule, text in enumerate(parsed.texts())
        ],
        entities=found.where(found.entity.isNotNull()).select("rule", "entity").distinct(),
    )
