"""A graph that is spread over the cluster, and the neighbourhoods of its entities."""

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from itertools import groupby
from operator import itemgetter

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as sql

from rdfq_spark import _native
from rdfq_spark._tasks import Rows, map_rows

Link = tuple[str | None, bool]
Reach = tuple[list[Link], list[str], list[list[Link]], bool]

SUBCLASS = "<http://www.w3.org/2000/01/rdf-schema#subClassOf>"


class Graph:
    """Triples on the cluster. They are parsed when a job first needs them, and then kept."""

    def __init__(self, lines: DataFrame) -> None:
        """`lines` has the name of a source, and a line of N-Triples as bytes."""
        self._lines = lines

    @cached_property
    def _triples(self) -> DataFrame:
        def parse(_: int, batches: Rows) -> Iterator[list[str]]:
            for rows in batches:
                for file, lines in groupby(rows, itemgetter(0)):
                    yield from _native.parse(file, b"\n".join(line for _, line in lines))

        return map_rows(self._lines, parse, "s string, p string, o string").persist()

    def unpersist(self) -> None:
        """Frees the memory and the disk that the parsed triples take."""
        self._triples.unpersist()


def read_triples(spark: SparkSession, paths: str | Sequence[str]) -> Graph:
    """Reads N-Triples from files or folders, on any file system that Spark knows.

    The files are parts of one graph, so a blank node's label means the same in all.
    """
    text = spark.read.text(paths if isinstance(paths, str) else list(paths))
    # As bytes, so that text which is not UTF-8 gets the parser's error.
    return Graph(text.select(sql.col("_metadata.file_path"), sql.col("value").cast("binary")))


def part_of(node: str, parts: int) -> Column:
    return sql.pmod(sql.xxhash64(node), sql.lit(parts)).cast("int")


def as_owned(nodes: DataFrame) -> DataFrame:
    """Rows of `part` and `node` as those by which a `Piece` knows its own entities."""
    nothing = sql.lit(None).cast("string")
    return nodes.select("part", sql.col("node").alias("s"), nothing.alias("p"), nothing.alias("o"))


def piece_of(batches: Rows) -> _native.Piece:
    piece = _native.Piece()
    for rows in batches:
        piece.add(rows)
    return piece


def neighbourhoods(graph: Graph, reach: Reach, parts: int) -> DataFrame:
    """Deals the entities into parts, each with the triples within reach of its own.

    Each step away from them is one join.
    """
    starts, nodes, steps, needs_hierarchy = reach
    triples, spark = graph._triples, graph._triples.sparkSession
    named = spark.range(1).select(sql.explode(sql.lit(nodes).cast("array<string>")).alias("node"))
    own = _links(triples, starts).select("node").union(named).distinct()
    frontier = own = own.withColumn("part", part_of("node", parts))
    found = [as_owned(own)]
    for links in steps:
        reached = frontier.join(_links(triples, links), "node")
        found.append(reached.select("part", "s", "p", "o"))
        frontier = reached.select(sql.col("next").alias("node"), "part").distinct()
    if needs_hierarchy:
        every_part = sql.explode(sql.sequence(sql.lit(0), sql.lit(parts - 1))).alias("part")
        found.append(triples.where(sql.col("p") == SUBCLASS).select(every_part, "s", "p", "o"))
    return reduce(lambda one, other: one.union(other), found)


def _links(triples: DataFrame, links: list[Link]) -> DataFrame:
    """The triples of these links, each with the `node` it leads from and the `next`."""

    def leading(is_forward: bool, node: str, other: str) -> DataFrame:
        properties = [name for name, direction in links if direction == is_forward]
        chosen = triples if None in properties else triples.where(sql.col("p").isin(properties))
        return chosen.withColumns({"node": sql.col(node), "next": sql.col(other)})

    return leading(True, "s", "o").union(leading(False, "o", "s"))
