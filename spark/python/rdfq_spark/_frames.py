"""Data frames as graphs."""

from urllib.parse import quote

from pyspark.sql import Column, DataFrame, types
from pyspark.sql import functions as sql

from rdfq_spark._graph import Graph
from rdfq_spark._native import RdfqError

TERMS = ["subject", "predicate", "object"]
NAMESPACE = "urn:rdfq:frame:"
XSD = "http://www.w3.org/2001/XMLSchema#"
ESCAPES = [("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"), ("\r", "\\r")]


def read_frame(frame: DataFrame, *, key: str | None = None) -> Graph:
    """Reads a table whose rows are named by the column `key`, or else triples.

    Triples are the columns `subject`, `predicate` and `object`, each a term in N-Triples.
    """
    if len(set(frame.columns)) < len(frame.columns):
        raise RdfqError("the frame has two columns of one name")
    lines = _of_triples(frame) if key is None else _of_table(frame, key)
    return Graph(lines.select(sql.lit("the frame"), sql.col("line").cast("binary")))


def _of_triples(frame: DataFrame) -> DataFrame:
    if not set(TERMS) <= set(frame.columns):
        raise RdfqError(
            "the frame has no columns subject, predicate and object; "
            "for a table, give the column that names its rows as the key"
        )
    line = sql.concat_ws(" ", *TERMS, sql.lit("."))
    if (broken := frame.where(line.rlike("[\\r\\n]")).select(line).first()) is not None:
        raise RdfqError(f"a term has a line break, which N-Triples writes as \\n: {broken[0]!r}")
    return frame.select(line.alias("line"))


def _of_table(frame: DataFrame, key: str) -> DataFrame:
    if key not in frame.columns:
        raise RdfqError(f"the frame has no column {key}")
    keys = frame.groupBy(_column(key).alias("key")).count()
    if (clash := keys.where("key IS NULL OR count > 1").first()) is not None:
        fault = "is empty in some row" if clash.key is None else f"has {clash.key} more than once"
        raise RdfqError(f"the column {key} {fault}, so it cannot name the rows")
    name = sql.url_encode(_column(key).cast("string"))
    row = sql.concat(sql.lit(f"<{NAMESPACE}row:"), name, sql.lit(">"))

    def lines(field: types.StructField) -> Column:
        cell, kind = _column(field.name), field.dataType
        values, kind = (
            (cell, kind.elementType)
            if isinstance(kind, types.ArrayType)
            else (sql.array(cell), kind)
        )
        start = sql.concat(row, sql.lit(f" <{NAMESPACE}column:{quote(field.name, safe='')}> "))
        made = sql.transform(
            values, lambda it: sql.concat(start, _literal(it, kind, field.name), sql.lit(" ."))
        )
        return sql.coalesce(made, sql.array().cast("array<string>"))

    cells = frame.select(sql.explode(sql.concat(*map(lines, frame.schema))).alias("line"))
    return cells.where("line IS NOT NULL")


def _column(name: str) -> Column:
    return sql.col(f"`{name.replace('`', '``')}`")


def _literal(value: Column, kind: types.DataType, name: str) -> Column:
    """Null for a missing value, as empty text is."""
    text = value.cast("string")
    match kind:
        case types.StringType() | types.NullType():
            for raw, escaped in ESCAPES:
                text = sql.replace(text, sql.lit(raw), sql.lit(escaped))
            return sql.concat(sql.lit('"'), sql.nullif(text, sql.lit("")), sql.lit('"'))
        case types.IntegralType():
            datatype = "integer"
        case types.DecimalType():
            datatype = "decimal"
        case types.FloatType() | types.DoubleType():
            datatype, text = "double", sql.replace(text, sql.lit("Infinity"), sql.lit("INF"))
        case types.BooleanType():
            datatype = "boolean"
        case types.DateType():
            datatype = "date"
        case types.TimestampNTZType():
            datatype, text = "dateTime", sql.replace(text, sql.lit(" "), sql.lit("T"))
        case types.TimestampType():
            datatype, text = "dateTime", sql.date_format(value, "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX")
        case _:
            raise RdfqError(
                f"the column {name} holds {kind.simpleString()}; drop it or make it text"
            )
    return sql.concat(sql.lit('"'), text, sql.lit(f'"^^<{XSD}{datatype}>'))
