"""The audit of a hundred million triples beside that of ten million. It needs 25 GB of disk."""

import json

from harness import Bench
from suites.load import multiply


def main(bench: Bench) -> None:
    graph, larger = bench.unzipped("graphs/npg-smithsonian.nt.gz"), bench.scratch / "larger.nt"
    for copies in 8, 77:
        try:
            multiply(graph, larger, copies)
            run = bench.rdfq("audit", larger, "--format=json", repeats=1)
        finally:
            larger.unlink(missing_ok=True)
        report = json.loads(run.output)
        triples = sum(report["counts"]["properties"].values())
        print(
            f"{triples:,} triples: {run}; {run.seconds / triples * 1e6:.2f} µs and "
            f"{run.megabytes / triples * 1e6:.0f} bytes for each; complete: {report['complete']}",
            flush=True,
        )


if __name__ == "__main__":
    main(Bench.from_environment())
