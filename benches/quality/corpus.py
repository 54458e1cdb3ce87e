"""The corpus's data sets, what is known to be wrong in each, and rdfq's findings in them."""

import csv
import gzip
import json
import random
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Finding = dict[str, Any]
Cell = tuple[str, str]

# Ordinary tables that need an option to be read at all.
UNREADABLE = {"openflights-airports"}


def rows(path: Path) -> list[list[str]]:
    path = path if path.exists() else path.with_name(path.name + ".gz")
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8", newline="") as file:
        return [row for row in csv.reader(file) if row]


def canonical(text: str | None) -> str:
    """Numbers are compared as numbers."""
    text = (text or "").strip()
    try:
        return repr(float(text))
    except ValueError:
        return text


def cell(finding: Finding) -> Cell:
    return str(finding["entity"]), str(finding["property"])


@dataclass
class DataSet:
    part: str
    name: str
    inputs: list[Path]
    # The right value of each wrong cell, where there is a clean copy.
    right: dict[Cell, str] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    seconds: float = 0.0

    def audit(self, rdfq: Path) -> "DataSet":
        command: list[str | Path] = [
            rdfq,
            "audit",
            *self.inputs,
            "--format=json",
            "--min-score=0",
            "--threads=1",
        ]
        start = time.perf_counter()
        output = subprocess.run(command, capture_output=True, text=True)
        self.seconds = time.perf_counter() - start
        if output.returncode != 0:
            raise RuntimeError(f"{self.name}: {output.stderr}")
        self.findings = json.loads(output.stdout)["findings"]
        return self

    def likely(self) -> list[Finding]:
        return [finding for finding in self.findings if finding["score"] >= 0.5]


def differences(dirty: list[list[str]], clean: list[list[str]]) -> dict[Cell, str]:
    return {
        (str(number), name.strip()): right
        for number, pair in enumerate(zip(dirty[1:], clean[1:], strict=True), 1)
        for name, wrong, right in zip(dirty[0], *pair, strict=False)
        if canonical(wrong) != canonical(right)
    }


def with_valid_values(folder: Path, scratch: Path) -> DataSet:
    """The table with another value of the same column in each cell that was wrong."""
    dirty, clean = rows(folder / "dirty.csv"), rows(folder / "clean.csv")
    draw, swapped = random.Random(0), [dirty[0], *map(list, clean[1:])]
    for (number, name), right in differences(dirty, clean).items():
        column = dirty[0].index(name)
        others = [row[column] for row in clean[1:] if row[column] != right]
        swapped[int(number)][column] = draw.choice(others or [right])
    path = scratch / f"{folder.name}-swapped.csv"
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(swapped)
    return DataSet("repair", path.stem, [path], differences(swapped, clean))


def data_sets(corpus: Path, scratch: Path) -> Iterator[DataSet]:
    for folder in sorted((corpus / "hindsight").iterdir()):
        yield DataSet("hindsight", folder.name, [folder / "old"])
    for folder in sorted((corpus / "judged").iterdir()):
        inputs = [path for path in sorted(folder.iterdir()) if path.name != "verdicts.csv.gz"]
        yield DataSet("judged", folder.name, inputs)
    for part in ["repair", "data-gov"]:
        for clean in sorted((corpus / "tables" / part).glob("*/clean.csv*")):
            [dirty] = clean.parent.glob("dirty.csv*")
            yield DataSet(part, clean.parent.name, [dirty], differences(rows(dirty), rows(clean)))
            yield DataSet(f"{part} clean", clean.parent.name, [clean])
    yield with_valid_values(corpus / "tables/repair/hospital", scratch)
    for path in sorted((corpus / "tables/untouched").iterdir()):
        if (name := path.name.split(".")[0]) not in UNREADABLE:
            yield DataSet("untouched", name, [path])
    for path in sorted((corpus / "graphs").glob("*.*")):
        if "-false-" not in path.name and "-true" not in path.name:
            yield DataSet("graphs", path.name.split(".")[0], [path])


def verdicts(corpus: Path, name: str) -> dict[tuple[str, str, str], tuple[str, bool]]:
    """By entity, property and value: the check that was judged, and whether it was right."""
    judged = rows(corpus / "judged" / name / "verdicts.csv")[1:]
    return {
        (entity, name, value): (check, verdict == "real error")
        for entity, name, value, check, verdict, _ in judged
        if verdict != "unsure"
    }
