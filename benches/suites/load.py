"""Loading, indexes included: against pyoxigraph's bare parse, and at ten times the size."""

import re
from pathlib import Path

from harness import Bench, compare

GRAPHS = ["npg-smithsonian.nt", "nomisma.nt", "yago3-sample.nt", "dbpedia-sample.ttl", "hito.ttl"]
COPIES = 10


def run(bench: Bench) -> None:
    for name in GRAPHS:
        graph = bench.unzipped(f"graphs/{name}.gz")
        ours, theirs = bench.rdfq("stats", graph), bench.bare_parse(graph)
        compare(f"load {name}", ours, "pyoxigraph's bare parse", theirs)

    growth(bench, "stats", repeats=3)


def growth(bench: Bench, command: str, repeats: int) -> None:
    """Runs a command on the first graph, and on `COPIES` copies of it."""
    graph = bench.unzipped(f"graphs/{GRAPHS[0]}.gz")
    larger = bench.scratch / f"{COPIES}-times-{GRAPHS[0]}"
    try:
        multiply(graph, larger)
        small, large = (bench.rdfq(command, data, repeats=repeats) for data in (graph, larger))
    finally:
        larger.unlink(missing_ok=True)
    print(
        f"{command} on {COPIES} copies of {GRAPHS[0]}: {large}; on one: {small}; "
        f"{large.seconds / small.seconds:.1f} times the time, "
        f"{large.megabytes / small.megabytes:.1f} times the memory"
    )


def multiply(graph: Path, larger: Path, copies: int = COPIES) -> None:
    """Writes copies that share their vocabulary and typed values, and no entities or text."""
    mark = b"\0"
    with graph.open("rb") as lines:
        marked = b"".join(mark_terms(line, mark) for line in lines)
    with larger.open("wb") as out:
        for copy in range(copies):
            out.write(marked.replace(mark, b"%d" % copy))


TRIPLE = re.compile(rb'(<[^>]*|_:\S+)(>?\s+<[^>]*>\s+)(<[^>]*|_:\S+|")')


def mark_terms(line: bytes, mark: bytes) -> bytes:
    """Puts `mark` into the subject and the object of a line of N-Triples."""
    match = TRIPLE.match(line)
    if match is None:
        return line
    rest = line[match.end() :]
    is_shared = b"#type>" in match[2] or b'"^^<' in rest
    return match[1] + mark + match[2] + match[3] + (b"" if is_shared else mark) + rest
