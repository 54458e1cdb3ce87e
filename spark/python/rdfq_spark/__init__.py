"""rdfq on Apache Spark: the same Rust code, run by the executors.

`read_triples` and `read_frame` give the graph that `audit`, `views`, `discover_rules`, `check` and
`validate` take, and `extract` runs a pipeline's file. `main` is the entry point for `spark-submit`.
"""

from rdfq_spark._audit import Audited, audit
from rdfq_spark._check import Checked, check
from rdfq_spark._command import main
from rdfq_spark._discovery import Discovered, discover_rules
from rdfq_spark._frames import read_frame
from rdfq_spark._graph import Graph, read_triples
from rdfq_spark._native import RdfqError
from rdfq_spark._pipeline import extract
from rdfq_spark._validation import Validated, validate
from rdfq_spark._views import signatures, views

__all__ = [
    "Audited",
    "Checked",
    "Discovered",
    "Graph",
    "RdfqError",
    "Validated",
    "audit",
    "check",
    "discover_rules",
    "extract",
    "main",
    "read_frame",
    "read_triples",
    "signatures",
    "validate",
    "views",
]
