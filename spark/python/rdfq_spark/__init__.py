"""rdfq on Apache Spark: the same Rust code, run by the executors.

`read_triples` gives the graph that `views`, `discover_rules`, `check` and `validate` take, and
`extract` runs a pipeline's file. `main` is the entry point for `spark-submit`.
"""

from rdfq_spark._check import Checked, check
from rdfq_spark._command import main
from rdfq_spark._discovery import Discovered, discover_rules
from rdfq_spark._graph import Graph, read_triples
from rdfq_spark._native import RdfqError
from rdfq_spark._pipeline import extract
from rdfq_spark._validation import Validated, validate
from rdfq_spark._views import signatures, views

__all__ = [
    "Checked",
    "Discovered",
    "Graph",
    "RdfqError",
    "Validated",
    "check",
    "discover_rules",
    "extract",
    "main",
    "read_triples",
    "signatures",
    "validate",
    "views",
]
