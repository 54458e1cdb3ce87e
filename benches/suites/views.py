"""Mining maximal views, beside pyfim's closed itemsets."""

from dataclasses import replace

from harness import Bench, compare

GRAPHS = ["yago3-sample", "fb13-people", "codex-m", "wikidata-arnold-literals"]

SIGNATURES = """
import collections, fim, pyoxigraph
signatures = collections.defaultdict(set)
for triple in pyoxigraph.parse(path={path!r}):
    signatures[triple.subject].add(triple.predicate.value)
sets = list(signatures.values())
"""


def run(bench: Bench) -> None:
    for name in GRAPHS:
        graph = bench.unzipped(f"graphs/{name}.nt.gz")
        # No view has this support, so this run only loads. Printing the views stays in our time.
        load = bench.rdfq("views", graph, "--min-support", 10**9, repeats=5)
        whole = bench.rdfq("views", graph, "--min-support", 10, repeats=5)
        ours = replace(whole, seconds=max(whole.seconds - load.seconds, 0.001))
        work = 'fim.fpgrowth(sets, target="c", supp=-10, zmin=1, report="a")'
        theirs = bench.peer(SIGNATURES.format(path=str(graph)), work)
        compare(f"views of {name} at support 10, less loading", ours, "pyfim", theirs)
        for algorithm in ["inter", "relax"]:
            options = ["--min-support", "100", "--algorithm", algorithm]
            done = bench.rdfq("views", graph, *options, repeats=1)
            print(f"{algorithm} on {name} at support 100, with loading: {done}", flush=True)
