"""The whole audit, against a parse that keeps nothing."""

import json

from harness import Bench, compare

GRAPHS = [
    "npg-smithsonian",
    "nomisma",
    "yago3-sample",
    "wikidata-arnold-literals",
    "fb13-people",
]


def run(bench: Bench) -> None:
    for name in GRAPHS:
        graph = bench.unzipped(f"graphs/{name}.nt.gz")
        ours = bench.rdfq("audit", graph, "--format", "json", repeats=2)
        if not json.loads(ours.output)["complete"]:
            raise RuntimeError(f"the audit of {name} is incomplete")
        compare(f"audit {name}", ours, "pyoxigraph's parse", bench.bare_parse(graph))
