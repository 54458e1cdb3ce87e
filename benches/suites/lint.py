"""Linting, against loading the same file."""

import re
import tempfile
from collections.abc import Iterator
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
    graphs = [(name, bench.unzipped(f"graphs/{name}.gz")) for name in GRAPHS]
    with tempfile.TemporaryDirectory() as folder:
        ontology = Path(folder, "classes.ttl")
        ontology.write_text("".join(classes_with_axioms(15_000)))
        measure(bench, [*graphs, ("15,000 classes", ontology)])


def classes_with_axioms(count: int) -> Iterator[str]:
    """A tree of classes with disjoint siblings and restrictions, and an instance of each."""
    yield "@prefix : <urn:e:> . @prefix owl: <http://www.w3.org/2002/07/owl#> .\n"
    yield "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"
    for n in range(300):
        yield f":p{n} a owl:ObjectProperty ; rdfs:domain :C0 ; rdfs:range :C0 .\n"
    for n in range(1, count):
        yield f":C{n} a owl:Class ; rdfs:label 'class {n}' ; rdfs:subClassOf :C{(n - 1) // 4} .\n"
        yield f":e{n} a :C{n} ; rdfs:label 'thing {n}' ; :p{n % 300} :e{1 + n // 2} .\n"
        if n % 4 == 1:
            yield f":C{n} owl:disjointWith :C{n + 1} .\n"
        if n % 5 == 0:
            yield f":C{n} rdfs:subClassOf [ owl:onProperty :p{n % 300} ; owl:maxCardinality 1 ] .\n"


def measure(bench: Bench, graphs: list[tuple[str, Path]]) -> None:
    for name, graph in graphs:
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
