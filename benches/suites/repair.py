"""Repairing the hospital table, and how repair grows with the rows of the tax table."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from harness import Bench, Run, compare, measure

# raha needs older versions than the other peers, so it has an environment of its own.
RAHA = ["raha==1.26", "pandas<2.2", "numpy<2"]

# As in its paper, Baran is told which cells are wrong, and the right values of 20 rows.
BARAN = """
import sys, time, raha
start = time.perf_counter()
data = raha.dataset.Dataset({"name": "table", "path": sys.argv[1], "clean_path": sys.argv[2]})
data.detected_cells = dict(data.get_actual_errors_dictionary())
baran = raha.correction.Correction()
baran.SAVE_RESULTS = False
corrections = baran.run(data)
seconds = time.perf_counter() - start
print(seconds, data.get_data_cleaning_evaluation(corrections)[-1])
"""


def baran(bench: Bench, dirty: Path, clean: Path) -> Run:
    """One run of Baran, without its start-up. The output is its F1."""
    environment = bench.scratch / "raha"
    python = environment / "bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *RAHA], check=True)
    done = measure([python, "-c", BARAN, dirty, clean])
    seconds, f1 = done.output.split()[-2:]
    return replace(done, seconds=float(seconds), output=f"{float(f1):.3f}")


def run(bench: Bench) -> None:
    tables = bench.corpus / "tables/repair"
    hospital = bench.unzipped("tables/repair/hospital/dirty.csv.gz")
    done = bench.rdfq("repair", hospital, "--rules", tables / "hospital/constraints.txt")
    theirs = baran(bench, hospital, bench.unzipped("tables/repair/hospital/clean.csv.gz"))
    compare("repair of hospital", done, f"Baran (F1 {theirs.output})", theirs)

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
