"""Runs the default audit over the corpus, and prints one table of how well it did."""

import argparse
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

from quality import fit
from quality.corpus import DataSet, data_sets
from quality.measures import Figure, figures

ROOT = Path(__file__).resolve().parents[1]
LIMITS = ROOT / "benches/quality/limits.tsv"


def calibration(corpus: Path, sets: list[DataSet], writes: bool) -> list[Figure]:
    families = {name: fit.Family(it) for name, it in fit.examples(corpus, sets).items()}
    scored = [pair for family in families.values() for pair in family.held_out()]
    if writes:
        fit.write_weights(families, ROOT / "crates/rdfq-check/src/weights.tsv")
        fit.write_plot(scored, ROOT / "docs/calibration.svg")
    table: list[Figure] = []
    for part in ["", "data-gov", "repair", "judged", "graphs", "untouched", "trials"]:
        own = [pair for pair in scored if pair[0].part.startswith(part)]
        for low, high in fit.BANDS:
            count, score, share = fit.band(own, low, high)
            measures = {
                "findings": count,
                "score": score,
                "right": share,
                "gap": abs(score - share),
            }
            name = f"{part or 'all'}, {low} to {min(high, 1)}"
            table += [("held out", name, key, value) for key, value in measures.items() if count]
    return table


def print_table(table: list[Figure]) -> None:
    for (part, name), line in groupby(table, lambda figure: figure[:2]):
        cells = (f"{key} {value:.3f}".removesuffix(".000") for *_, key, value in line)
        print(f"{part:15} {name:26} {'; '.join(cells)}")


def broken_limits(table: list[Figure]) -> list[str]:
    values = {figure[:3]: figure[3] for figure in table}
    broken = []
    for line in LIMITS.read_text().splitlines()[1:]:
        part, name, measure, sign, limit = line.split("\t")
        value = values[part, name, measure]
        if not (value >= float(limit) if sign == ">=" else value <= float(limit)):
            broken.append(f"{part}, {name}: {measure} is {value:.3f}, and must be {sign} {limit}")
    return broken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rdfq", type=Path, help="the binary")
    parser.add_argument("--check", action="store_true", help=f"fail outside {LIMITS.name}")
    parser.add_argument("--fit", action="store_true", help="write the weights and the plot again")
    arguments, corpus = parser.parse_args(), Path(os.environ["RDFQ_CORPUS"])
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        wanted = data_sets(corpus, Path(scratch))
        sets = list(pool.map(lambda data: data.audit(arguments.rdfq), wanted))
    table = [*figures(corpus, sets), *calibration(corpus, sets, arguments.fit)]
    print_table(table)
    if arguments.check and (broken := broken_limits(table)):
        sys.exit("\n".join(broken))


if __name__ == "__main__":
    main()
