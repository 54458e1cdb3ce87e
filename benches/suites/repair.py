"""Repairing the hospital table, and how repair grows with the rows of the tax table."""

from harness import Bench


def run(bench: Bench) -> None:
    tables = bench.corpus / "tables/repair"
    hospital = bench.unzipped("tables/repair/hospital/dirty.csv.gz")
    done = bench.rdfq("repair", hospital, "--rules", tables / "hospital/constraints.txt")
    print(f"repair of hospital: {done}", flush=True)

    lines = bench.unzipped("tables/repair/tax/dirty.csv.gz").read_text().splitlines(keepends=True)
    seconds = []
    for stride in [10, 1]:
        rows = lines[1::stride]
        table = bench.scratch / f"repair-tax-{len(rows)}.csv"
        table.write_text("".join([lines[0], *rows]))
        done = bench.rdfq("repair", table, "--rules", tables / "tax/constraints.txt")
        seconds.append(done.seconds)
        print(f"repair of {len(rows):,} rows of tax: {done}", flush=True)
    print(f"10 times the rows take {seconds[1] / seconds[0]:.1f} times as long")
