"""Duplicates: F1 over pairs beside Splink, and how time grows with the number of records."""

import csv
import json
import random
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

from harness import Bench

# Splink has no settings of its own, so each table gets its blocking rules and comparisons here.
SPLINK = {
    "acm-dblp": (["title", "authors"], ["year"]),
    "abt-buy": (["name", "description"], []),
    "cora": (["title", "author", "venue"], ["year"]),
}
SPLINK_SETUP = """
import json, logging, pandas, splink.comparison_library as cl
from splink import DuckDBAPI, Linker, SettingsCreator, block_on
logging.disable(logging.CRITICAL)
"""
SPLINK_WORK = """
frame = pandas.read_csv({path!r}, dtype=str).apply(lambda column: column.str.lower())
frame["unique_id"] = range(1, len(frame) + 1)
blocks = [block_on(f"substr({{name}}, 1, 8)") for name in {texts!r}[:2]]
comparisons = [cl.JaroWinklerAtThresholds(name) for name in {texts!r}]
comparisons += [cl.ExactMatch(name) for name in {exact!r}]
settings = SettingsCreator(
    "dedupe_only", comparisons=comparisons, blocking_rules_to_generate_predictions=blocks
)
linker = Linker(DuckDBAPI().register(frame), settings)
linker.training.estimate_probability_two_random_records_match([block_on({texts!r}[0])], recall=0.5)
linker.training.estimate_u_using_random_sampling(1e6, seed=1)
for block in blocks:
    linker.training.estimate_parameters_using_expectation_maximisation(block)
found = linker.clustering.cluster_pairwise_predictions_at_threshold(linker.inference.predict(), 0.5)
groups = found.as_pandas_dataframe().groupby("cluster_id")["unique_id"]
print(json.dumps([list(map(int, rows)) for _, rows in groups]))
"""


def run(bench: Bench) -> None:
    for name, (texts, exact) in SPLINK.items():
        records = bench.unzipped(f"duplicates/{name}/records.csv.gz")
        with bench.unzipped(f"duplicates/{name}/pairs.csv.gz").open() as file:
            truth = [list(map(int, row)) for row in list(csv.reader(file))[1:]]
        ours = bench.rdfq("duplicates", records, "--format=json")
        work = SPLINK_WORK.format(path=str(records), texts=texts, exact=exact)
        peer = bench.peer(SPLINK_SETUP, work, repeats=1)
        print(
            f"duplicates {name}: {quality(clusters(ours.output), truth)}, {ours}; "
            f"Splink {quality(json.loads(peer.output), truth)}, {peer}",
            flush=True,
        )
    for count in (100_000, 1_000_000):
        path = bench.scratch / f"people-{count}.csv"
        truth = write_people(path, count)
        ours = bench.rdfq("duplicates", path, "--format=json", repeats=2)
        print(f"duplicates of {count:,} people: {quality(clusters(ours.output), truth)}, {ours}")


def clusters(output: str) -> list[list[int]]:
    return [cluster["entities"] for cluster in json.loads(output)["clusters"]]


def quality(found: Iterable[list[int]], truth: Iterable[list[int]]) -> str:
    claimed, wanted = (
        {pair for rows in groups for pair in combinations(sorted(rows), 2)}
        for groups in (found, truth)
    )
    right = len(claimed & wanted)
    return (
        f"F1 {2 * right / (len(claimed) + len(wanted)):.3f} "
        f"(precision {right / max(len(claimed), 1):.2f}, recall {right / len(wanted):.2f})"
    )


def write_people(path: Path, count: int) -> list[list[int]]:
    """One row in twenty copies an earlier one, with a slip, a gap or a new value in one cell."""
    draw = random.Random(0)

    def words(number: int) -> list[str]:
        syllables = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
        return ["".join(draw.choices(syllables, k=3)).title() for _ in range(number)]

    first, last, streets, towns = words(2000), words(20_000), words(5000), words(500)

    def person() -> list[str]:
        return [
            f"{draw.choice(first)} {draw.choice(last)}",
            f"{draw.randint(1930, 2009)}-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}",
            f"{draw.randint(1, 200)} {draw.choice(streets)} Road",
            draw.choice(towns),
            f"555-{draw.randrange(10**7):07}",
        ]

    rows: list[list[str]] = []
    truth = []
    while len(rows) < count:
        if len(rows) % 20 != 19:
            rows.append(person())
            continue
        original = len(rows) - draw.randint(1, 19)
        copy, cell = list(rows[original]), draw.randrange(5)
        slipped = copy[0][:2] + copy[0][3:]
        copy[cell] = slipped if cell == 0 else draw.choice(["", person()[cell]])
        rows.append(copy)
        truth.append([original + 1, len(rows)])
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([["name", "born", "street", "town", "phone"], *rows])
    return truth
