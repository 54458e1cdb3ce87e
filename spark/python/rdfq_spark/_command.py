"""The command line under `spark-submit`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pyspark.errors import AnalysisException
from pyspark.sql import SparkSession

from rdfq_spark._audit import SAMPLE, audit
from rdfq_spark._check import check
from rdfq_spark._discovery import KINDS, discover_rules
from rdfq_spark._frames import read_frame
from rdfq_spark._graph import read_triples
from rdfq_spark._native import RdfqError
from rdfq_spark._pipeline import extract
from rdfq_spark._validation import validate
from rdfq_spark._views import views

WHOLE = {"version": 1, "complete": True}


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a job and prints its result. Gives 0, 1 if a check found violations, or 2."""
    options = _parser().parse_args(arguments)
    spark = SparkSession.builder.appName(f"rdfq {options.job}").getOrCreate()
    try:
        result, has_violations = _run(spark, options)
    except (RdfqError, AnalysisException, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(result if isinstance(result, str) else json.dumps(result, indent=2))
    return int(has_violations)


def _run(spark: SparkSession, options: Namespace) -> tuple[str | dict[str, Any], bool]:
    if options.job == "extract":
        return extract(
            spark, options.pipeline, parts=options.parts, overwrite=options.overwrite
        ), False
    if options.parquet:
        graph = read_frame(spark.read.parquet(*options.data), key=options.key)
    elif options.key:
        raise RdfqError("--key names the rows of a table, and so needs --parquet")
    else:
        graph = read_triples(spark, options.data)
    if options.job == "audit":
        if options.out and Path(options.out).exists():
            raise RdfqError(f"{options.out}: it exists; name a new folder")
        audited = audit(graph, sample=options.sample, parts=options.parts)
        if options.out:
            audited.write(options.out)
        return audited.summary if options.format == "text" else audited.document, False
    if options.job == "views":
        return views(graph, min_support=options.min_support), False
    if options.job == "rules":
        found = discover_rules(
            graph,
            predicates=options.predicates.split(","),
            pair_tolerance=options.pair_tolerance,
            min_support=options.min_support,
            parts=options.parts,
        )
        return found.rule_file if options.format == "dc" else found.document, False
    if options.job == "check":
        checked = check(graph, options.rules, parts=options.parts)
        if options.out:
            checked.entities.write.json(options.out)
        return {**WHOLE, "rules": checked.rules}, any(it["violations"] for it in checked.rules)
    validated = validate(graph, options.shapes, parts=options.parts)
    if options.out:
        validated.results.write.json(options.out)
    summary = {"conforms": validated.conforms, "violations": validated.results.count()}
    return {**WHOLE, **summary, "warnings": validated.warnings}, not validated.conforms


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="rdfq-spark", description="Runs a job of rdfq's on Spark.")
    jobs = parser.add_subparsers(dest="job", required=True)
    extract = jobs.add_parser("extract", help="run a pipeline's file")
    extract.add_argument("pipeline")
    extract.add_argument("--overwrite", action="store_true", help="replace the folders it writes")
    audit = jobs.add_parser("audit", help="find likely errors, and fixes")
    audit.add_argument("--sample", type=int, default=SAMPLE, help="the triples to discover on")
    audit.add_argument("--format", choices=["json", "text"], default="json")
    audit.add_argument("--out", help="a new folder of the driver's, for the report and the patches")
    views = jobs.add_parser("views", help="list the tables that hide in a graph")
    rules = jobs.add_parser("rules", help="discover all minimal rules")
    rules.add_argument("--predicates", default=",".join(KINDS), help="the kinds to use")
    rules.add_argument("--pair-tolerance", type=float, default=0.0, help="the share that may fail")
    rules.add_argument("--format", choices=["json", "dc"], default="json")
    check = jobs.add_parser("check", help="check a graph against a rule file")
    check.add_argument("--rules", required=True)
    validate = jobs.add_parser("validate", help="check a graph against SHACL shapes")
    validate.add_argument("--shapes", required=True)
    for job in audit, views, rules, check, validate:
        job.add_argument("data", nargs="+", help="files or folders of N-Triples")
        job.add_argument("--parquet", action="store_true", help="read Parquet instead")
        job.add_argument("--key", help="the column that names the rows of a table")
    for job in views, rules:
        job.add_argument("--min-support", type=int, help="the entities that a view needs")
    for job in check, validate:
        job.add_argument("--out", help="a new folder for the violations, as JSON Lines")
    for job in extract, audit, rules, check, validate:
        job.add_argument("--parts", type=int, help="tasks to split the work into (four per core)")
    return parser
