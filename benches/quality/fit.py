"""Fits the weights of the score, and judges them by leaving out one data set at a time."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from quality.corpus import Cell, DataSet, Finding, cell, verdicts

Floats = NDArray[np.float64]
Basis = dict[str, Any]

BANDS = [(0.5, 0.7), (0.7, 0.9), (0.9, 1.01)]
# The findings of one family in one data set share their causes, so together they count for at most
# this many.
MOST_PER_DATA_SET = 15
# How firmly each weight is held at 0, which leaves the detector's own estimate as it is.
FIRMNESS = 1.0
# Few data sets test some signals, so what each may do is fixed beforehand. However the labels fall,
# a surer estimate gives a higher score.
RAISING = [
    "breach",
    "dirt",
    "distance",
    "exclusive",
    "grounds",
    "noise",
    "outbreak",
    "rarity",
    "retyped",
    "scatter",
    "swapped",
    "witnesses",
]
LOWERING = [
    "blocs",
    "by-amount",
    "by-name",
    "coded",
    "commonplace",
    "escape",
    "fellows",
    "formed",
    "graph",
    "known",
    "quantity",
    "rivals",
    "tail",
    "typing",
]
LEAST = {"prior": -0.75} | dict.fromkeys(RAISING, 0.0)
MOST = dict.fromkeys([*LOWERING, "coincidence", "explained", "refinement"], 0.0)
GUESSES = ("rule", "shape", "outlier", "misfit-cell")
TRIALS = Path(__file__).with_name("trials.tsv")
VERDICTS = Path(__file__).with_name("verdicts.tsv")


@dataclass
class Example:
    data_set: str
    part: str
    signals: dict[str, float]
    prior: float
    is_error: bool
    weight: float


def read_findings(sets: list[DataSet]) -> dict[tuple[str, Cell], bool]:
    """By data set and cell, the verdicts on findings in data that nobody has corrected."""
    lines = [line.split("\t") for line in VERDICTS.read_text().splitlines()[1:]]
    read = {(name, finding): verdict == "error" for name, finding, verdict in lines}
    return {
        (data.name, cell(finding)): read[data.name, finding["id"]]
        for data in sets
        for finding in data.findings
        if (data.name, finding["id"]) in read
    }


def labelled(corpus: Path, sets: list[DataSet]) -> Iterator[tuple[DataSet, Finding, bool]]:
    """A clean copy has faults of its own. So a doubt of one of its cells counts as wrong only if it
    is a guess, and no finding of its group was read to be right."""
    read = read_findings(sets)
    for data in sets:
        judged = verdicts(corpus, data.name) if data.part == "judged" else {}
        by_cell = {key[:2]: verdict for key, verdict in judged.items()}
        opened = {it["group"] for it in data.findings if read.get((data.name, cell(it)))}
        for finding in data.findings:
            is_guess = finding["kind"] in GUESSES and finding["group"] not in opened
            if cell(finding) in data.right:
                yield data, finding, True
            elif (data.name, cell(finding)) in read and data.part != "hindsight":
                yield data, finding, read[data.name, cell(finding)]
            elif data.part.startswith(("repair", "data-gov")) and is_guess:
                yield data, finding, False
            elif (verdict := by_cell.get(cell(finding))) and verdict[0] == finding["kind"]:
                yield data, finding, verdict[1]


def from_trials() -> Iterator[tuple[str, str, Basis, bool]]:
    """The data of a trial is not kept, so its findings are known by what they are scored on."""
    for line in TRIALS.read_text().splitlines()[1:]:
        name, verdict, basis = line.split("\t")
        yield "trials", name, json.loads(basis), verdict == "real"


def examples(corpus: Path, sets: list[DataSet]) -> dict[str, list[Example]]:
    """By family. A table and its copies are one data set."""
    known = [
        (data.part, data.name, it["basis"], error) for data, it, error in labelled(corpus, sets)
    ]
    known += from_trials()
    sizes = Counter((part, name, basis["family"]) for part, name, basis, _ in known)
    families = defaultdict(list)
    for part, name, basis, is_error in known:
        weight = min(1, MOST_PER_DATA_SET / sizes[part, name, basis["family"]])
        signals = {"bias": 1.0, "prior": basis["prior"], **basis["signals"]}
        table = name.removesuffix("-swapped")
        example = Example(table, part, signals, basis["prior"], is_error, weight)
        families[basis["family"]].append(example)
    return {name: members for name, members in families.items() if can_be_fitted(members)}


def can_be_fitted(members: list[Example]) -> bool:
    """Mostly a check's likelier findings get a label. So one that grades its own, and reports no
    signals, would have its doubtful ones raised unseen. Nor does one data set overrule a check."""
    if any(len(it.signals) > 2 for it in members):
        return True
    return len({it.prior for it in members}) == 1 and len({it.data_set for it in members}) > 1


class Family:
    def __init__(self, members: list[Example]) -> None:
        self.members = members
        self.names = sorted({name for member in members for name in member.signals})
        self.signals = np.array(
            [[it.signals.get(name, 0) for name in self.names] for it in members]
        )
        self.priors = np.array([member.prior for member in members])
        self.errors = np.array([float(member.is_error) for member in members])
        self.weights = np.array([member.weight for member in members])
        self.data_sets = np.array([member.data_set for member in members])

    def scores(self, weights: Floats) -> Floats:
        logits = np.clip(self.priors + self.signals @ weights, -30, 30)
        return np.asarray(1 / (1 + np.exp(-logits)))

    def fit(self, without: str = "") -> Floats:
        """Logistic regression by Newton's method, with steps kept short and within the limits."""
        counts = self.weights * (self.data_sets != without)
        weights = np.zeros(len(self.names))
        least = np.array([LEAST.get(name, -math.inf) for name in self.names])
        most = np.array([MOST.get(name, math.inf) for name in self.names])
        for _ in range(50):
            scores = self.scores(weights)
            gradient = self.signals.T @ (counts * (scores - self.errors)) + FIRMNESS * weights
            spread = counts * np.maximum(scores * (1 - scores), 0.01)
            is_held = np.where(gradient > 0, weights <= least, weights >= most)
            stiffness = np.diag(np.where(is_held, 1e12, FIRMNESS))
            step = np.linalg.solve((self.signals.T * spread) @ self.signals + stiffness, gradient)
            weights = np.clip(weights - step / max(1, np.abs(step).max()), least, most)
            if np.abs(step).max() < 1e-3:
                break
        return weights

    def held_out(self) -> Iterator[tuple[Example, float]]:
        for name in sorted(set(self.data_sets)):
            scores = self.scores(self.fit(without=name))
            for at in np.flatnonzero(self.data_sets == name):
                yield self.members[at], float(scores[at])


def write_weights(families: dict[str, Family], path: Path) -> None:
    lines = [
        "# Written by benches/scoreboard.py --fit. Each line is a family, a signal and its weight."
    ]
    for name, family in sorted(families.items()):
        weights = zip(family.names, family.fit(), strict=True)
        lines += [f"{name}\t{signal}\t{weight:.2f}" for signal, weight in weights]
    path.write_text("\n".join(lines) + "\n")


def band(scored: list[tuple[Example, float]], low: float, high: float) -> tuple[int, float, float]:
    """How many findings it has, their mean score, and the share of them that are errors."""
    inside = [(score, example.is_error) for example, score in scored if low <= score < high]
    if not inside:
        return 0, math.nan, math.nan
    scores, errors = zip(*inside, strict=True)
    return len(inside), sum(scores) / len(inside), sum(errors) / len(inside)


def write_plot(scored: list[tuple[Example, float]], path: Path) -> None:
    def x(share: float) -> str:
        return f"{50 + 300 * share:.0f}"

    def y(share: float) -> str:
        return f"{310 - 300 * share:.0f}"

    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 370 355" width="370"'
        ' font-family="sans-serif" font-size="12" text-anchor="middle">',
        '<rect width="370" height="355" fill="white"/>',
        '<path d="M50 10V310H350M50 310L350 10" fill="none" stroke="gray"/>',
        '<text x="200" y="348">Mean score</text>',
        '<text transform="translate(14 160) rotate(-90)">Share that are errors</text>',
    ]
    for tick in (0, 0.5, 1):
        parts.append(f'<text x="{x(tick)}" y="326">{tick}</text>')
        parts.append(f'<text x="36" y="{y(tick - 0.012)}">{tick}</text>')
    for tenth in range(10):
        count, score, share = band(scored, tenth / 10, tenth / 10 + 0.1001)
        if count:
            radius = 2 + math.log10(count)
            parts.append(
                f'<circle cx="{x(score)}" cy="{y(share)}" r="{radius:.1f}" fill="#1f5bc4"/>'
            )
    path.write_text("\n".join([*parts, "</svg>\n"]))
