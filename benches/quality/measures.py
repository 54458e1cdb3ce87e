"""The figures of the scoreboard."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from quality.corpus import DataSet, canonical, cell, rows, verdicts

# The part of the corpus, the data set, the measure, and its value.
Figure = tuple[str, str, str, float]


def f1(right: int, claimed: int, wanted: int) -> float:
    return 2 * right / max(claimed + wanted, 1)


def against_clean_copies(part: str, name: str, sets: list[DataSet]) -> Iterator[Figure]:
    counts: Counter[str] = Counter()
    for data in sets:
        flagged = {cell(finding) for finding in data.likely()}
        fixes = {
            cell(finding): finding["fix"]["value"]
            for finding in data.findings
            if "value" in (finding["fix"] or {})
        }
        counts["wrong"] += len(data.right)
        counts["flagged"] += len(flagged)
        counts["found"] += len(flagged & data.right.keys())
        counts["fixed"] += len(fixes)
        counts["mended"] += sum(
            place in data.right and canonical(new) == canonical(data.right[place])
            for place, new in fixes.items()
        )
    yield part, name, "detection F1", f1(counts["found"], counts["flagged"], counts["wrong"])
    yield part, name, "detection precision", counts["found"] / max(counts["flagged"], 1)
    yield part, name, "repair F1", f1(counts["mended"], counts["fixed"], counts["wrong"])


def with_hindsight(corpus: Path, data: DataSet) -> Iterator[Figure]:
    folder, flagged = corpus / "hindsight" / data.name, {cell(it) for it in data.likely()}
    corrections = rows(folder / "corrections.csv")[1:]
    for kind, total in sorted(Counter(row[4] for row in corrections).items()):
        found = sum(row[4] == kind and (row[0], row[1]) in flagged for row in corrections)
        yield data.part, data.name, f"{kind}, of {total}", found
    fates = [row[2] == "1" for row in rows(folder / "fates.csv")[1:] if (row[0], row[1]) in flagged]
    yield data.part, data.name, "flagged and later changed", mean(fates or [0.0])


def in_all_hindsight(table: list[Figure]) -> Iterator[Figure]:
    found = [(measure.split(",")[0], value) for *_, measure, value in table if ", of " in measure]
    yield "hindsight", "all", "found", sum(value for _, value in found)
    meanings = sum(value for kind, value in found if kind in ("link", "number", "text"))
    yield "hindsight", "all", "links, numbers and text", meanings


def against_verdicts(corpus: Path, sets: list[DataSet]) -> Iterator[Figure]:
    alarms, kept = 0, []
    for data in sets:
        flagged = {cell(finding) for finding in data.likely()}
        judged = verdicts(corpus, data.name).items()
        real = [key[:2] in flagged for key, (_, is_real) in judged if is_real]
        raised = sum(key[:2] in flagged for key, (_, is_real) in judged if not is_real)
        alarms += raised
        kept.append(mean(real))
        yield data.part, data.name, "false alarms", raised
        yield data.part, data.name, "real errors kept", kept[-1]
    yield "judged", "all", "false alarms", alarms
    yield "judged", "all", "real errors kept", mean(kept)


def unlabelled(part: str, name: str, sets: list[DataSet]) -> Iterator[Figure]:
    likely = [finding for data in sets for finding in data.likely()]
    learned = [it for it in likely if it["kind"] in ("rule", "shape", "outlier")]
    yield part, name, "likely by named checks", len(likely) - len(learned)
    yield part, name, "likely by the rest", len(learned)
    yield part, name, "their fixes", sum(finding["fix"] is not None for finding in learned)


def figures(corpus: Path, sets: list[DataSet]) -> Iterator[Figure]:
    def of(part: str) -> list[DataSet]:
        return [data for data in sets if data.part == part]

    hindsight = [figure for data in of("hindsight") for figure in with_hindsight(corpus, data)]
    yield from hindsight
    yield from in_all_hindsight(hindsight)
    if of("judged"):
        yield from against_verdicts(corpus, of("judged"))
    for data in of("repair"):
        yield from against_clean_copies(data.part, data.name, [data])
    if tables := of("data-gov"):
        yield from against_clean_copies("data-gov", "pooled", tables)
        each = sorted(next(against_clean_copies("", "", [data]))[3] for data in tables)
        for name, at in [
            ("worst", 0),
            ("lower quartile", len(each) // 4),
            ("median", len(each) // 2),
        ]:
            yield "data-gov", name, "detection F1", each[at]
        yield from unlabelled("data-gov clean", "pooled", of("data-gov clean"))
    for data in of("repair clean") + of("untouched") + of("graphs"):
        yield from unlabelled(data.part, data.name, [data])
