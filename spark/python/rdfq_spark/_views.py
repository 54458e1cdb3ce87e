"""Signatures are counted by the cluster, and their views are found from those counts alone."""

import json
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from rdfq_spark import _native
from rdfq_spark._graph import Graph
from rdfq_spark._tasks import plain_errors


def signatures(graph: Graph) -> DataFrame:
    """Each distinct set of `properties`, as `<IRI>`s in order, with its number of `subjects`."""
    sets = graph._triples.groupBy("s").agg(sql.array_sort(sql.collect_set("p")).alias("properties"))
    return sets.groupBy("properties").agg(sql.count("*").alias("subjects"))


def views(graph: Graph, *, min_support: int | None = None) -> dict[str, Any]:
    """The maximal views, as `rdfq views --format json` gives them."""
    with plain_errors():
        counted = [(row.properties, row.subjects) for row in signatures(graph).collect()]
    return dict(json.loads(_native.views(counted, min_support)))
