"""Each kind of dependency, against Desbordante's algorithm for it. Both sides load the table."""

import json

from harness import Bench, compare

TABLES = ["adult_30000", "airport_30000", "tax_10000", "tax_50000"]
PEERS = {
    "fd": "fd.algorithms.HyFD",
    "ucc": "ucc.algorithms.HyUCC",
    "od": "od.algorithms.Fastod",
    "ind": "ind.algorithms.Spider",
}
MATCHED = [
    "duplicates/cora/records",
    "duplicates/acm-dblp/records",
    "tables/repair/hospital/dirty",
    "tables/repair/beers/dirty",
]
# FastOD takes minutes on the others.
ORDERED = {"airport_30000", "tax_10000"}


def run(bench: Bench) -> None:
    for kind, peer in PEERS.items():
        for name in TABLES:
            if kind == "od" and name not in ORDERED:
                continue
            table = bench.unzipped(f"tables/discovery/{name}.csv.gz")
            source = f"({str(table)!r}, ',', True)"
            given = f"tables=[{source}]" if kind == "ind" else f"table={source}"
            # Spider finds inclusions of single columns only.
            width = ["--max-columns=1"] if kind == "ind" else []
            ours = bench.rdfq("profile", table, f"--find={kind}", "--format=json", *width)
            theirs = bench.peer(
                "import desbordante",
                f"search = desbordante.{peer}()\nsearch.load_data({given})\nsearch.execute()",
                repeats=3 if kind == "ind" else 1,
            )
            compare(f"{kind} of {name}", ours, peer.rpartition(".")[2], theirs)
    matching(bench)


def matching(bench: Bench) -> None:
    """Both compare each column with itself, by Levenshtein similarity from 0.7."""
    for name in MATCHED:
        table = bench.unzipped(f"{name}.csv.gz")
        ours = bench.rdfq("profile", table, "--find=md", "--format=json")
        work = (
            "search = md.algorithms.HyMD()\n"
            f"search.load_data(left_table=({str(table)!r}, ',', True))\n"
            "search.execute(threads=2)\nprint(len(search.get_mds()))"
        )
        theirs = bench.peer("from desbordante import md", work, repeats=1)
        counts = f"{len(json.loads(ours.output)['mds']):,} against {int(theirs.output):,}"
        compare(f"md of {name} ({counts})", ours, "HyMD", theirs)
