"""Linting, against loading the same file."""

import re
from pathlib import Path

from harness import Bench, Run

GRAPHS = [
    "npg-smithsonian.nt",
    "nomisma.nt",
    "yago3-sample.nt",
    "wikidata-arnold-literals.nt",
    "nobel-laureates.ttl",
    "iswc-2012-complete.rdf",
]


def run(bench: Bench) -> None:
    for name in GRAPHS:
        graph = bench.unzipped(f"graphs/{name}.gz")
        load, both = load_only(bench, graph), bench.rdfq("lint", graph, repeats=7)
        share = (both.seconds - load.seconds) / load.seconds
        found = re.sub(r"^Found |\.$", "", both.output.partition("\n")[0])
        print(
            f"lint {name}: {found}; load and lint {both}; load alone {load}; "
            f"linting takes {share:.2f} times as long as loading",
            flush=True,
        )


def load_only(bench: Bench, graph: Path) -> Run:
    """No view has this much support, so there is no work beyond the load."""
    return bench.rdfq("views", graph, "--min-support", 2_000_000_000, repeats=7)
