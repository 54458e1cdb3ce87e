"""Loading, indexes included, against pyoxigraph's bare parse."""

import re
from pathlib import Path

from harness import Bench, compare

GRAPHS = ["npg-smithsonian.nt", "nomisma.nt", "yago3-sample.nt", "dbpedia-sample.ttl", "hito.ttl"]


def run(bench: Bench) -> None:
    for name in GRAPHS:
        graph = bench.unzipped(f"graphs/{name}.gz")
        ours, theirs = bench.rdfq("stats", graph), bench.bare_parse(graph)
        compare(f"load {name}", ours, "pyoxigraph's bare parse", theirs)


def multiply(graph: Path, larger: Path, copies: int) -> None:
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
