"""A blind trial: sheets without scores for a judge, and the tally of the judge's verdicts.

FOLDER has one folder for each data set. `sheets` writes NAME.txt beside each, and the scores to
key.json, which the judge must not see. `tally` reads verdicts.tsv, whose lines have a data set, an
item of its sheet, and `real`, `false` or `unsure` for a group, or `right` or `harm` for a fix.
Once a trial is over, `learn` prints its judged findings as lines for quality/trials.tsv.
"""

import argparse
import json
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

TOP = 20
SHOWN = 5
LIKELY = 0.5

Json = dict[str, Any]


def audit(rdfq: Path, data: Path, *options: str) -> Json:
    command = [str(rdfq), "audit", *map(str, sorted(data.iterdir())), "--format=json", *options]
    return dict(json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout))


def data_sets(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_dir())


def verdicts_in(folder: Path) -> dict[tuple[str, str], str]:
    lines = [line.split("\t") for line in (folder / "verdicts.tsv").read_text().splitlines()]
    return {(name, item): verdict for name, item, verdict, *_ in lines}


def place(finding: Json) -> str:
    return f"  - {finding['entity']} | {finding['property']} | {finding['value']!r:.300}"


def sample(findings: list[Json]) -> Iterator[str]:
    for it in findings[:: -(-len(findings) // SHOWN)]:
        yield place(it)
        yield from (f"      {reason}" for reason in it["reasons"][:3])
        if it["fix"]:
            yield f"      fix: {json.dumps(it['fix'], ensure_ascii=False):.400}"


def sheet(report: Json, key: Json) -> Iterator[str]:
    members, fixes = defaultdict(list), defaultdict(list)
    for it in report["findings"]:
        members[it["group"]].append(it)
        if it["fix"]:
            fixes[it["basis"]["family"], it["kind"], it["fix"]["safety"]].append(it)
    # In order of their ids, since a rank would give the score away.
    for number, group in enumerate(sorted(report["groups"][:TOP], key=lambda it: it["id"])):
        findings = members[group["id"]]
        likely = [it for it in findings if it["score"] >= LIKELY]
        key[f"G{number}"] = {"kind": findings[0]["kind"], "counts": bool(likely)}
        yield f"G{number}: {group['text']}"
        yield from sample(likely or findings)
    for number, ((_, kind, safety), findings) in enumerate(fixes.items()):
        key[f"F{number}"] = {"kind": f"{safety} fix", "counts": True}
        yield f"F{number}: fixes by {kind}"
        yield from sample(findings)


def write_sheets(rdfq: Path, folder: Path) -> None:
    keys: Json = {}
    for data in data_sets(folder):
        lines = sheet(audit(rdfq, data), keys.setdefault(data.name, {}))
        data.with_suffix(".txt").write_text("\n".join(lines) + "\n")
    (folder / "key.json").write_text(json.dumps(keys))


def tally(folder: Path) -> None:
    keys, verdicts = json.loads((folder / "key.json").read_text()), verdicts_in(folder)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for name, items in keys.items():
        for item, about in items.items():
            sort = about["kind"] if about["kind"] in ("rule", "shape", "outlier") else "lint"
            rows = [name, f"~ {sort}", "~ all"] if item[0] == "G" else [f"~ {about['kind']}"]
            for row in rows if about["counts"] else ["~ under 0.5"]:
                counts[row][verdicts[name, item]] += 1
    for row, count in sorted(counts.items()):
        print(f"{row:24}", ", ".join(f"{n} {verdict}" for verdict, n in sorted(count.items())))


def learn(rdfq: Path, folder: Path) -> None:
    verdicts = verdicts_in(folder)
    for data in data_sets(folder):
        findings = {place(it): it for it in audit(rdfq, data, "--min-score=0")["findings"]}
        verdict = ""
        for line in data.with_suffix(".txt").read_text().splitlines():
            verdict = verdicts.get((data.name, line.partition(":")[0]), verdict)
            if verdict in ("real", "false") and line in findings:
                print(data.name, verdict, json.dumps(findings[line]["basis"]), sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["sheets", "tally", "learn"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rdfq", type=Path, default="rdfq", help="the binary")
    arguments = parser.parse_args()
    if arguments.step == "sheets":
        write_sheets(arguments.rdfq, arguments.folder)
    elif arguments.step == "learn":
        learn(arguments.rdfq, arguments.folder)
    else:
        tally(arguments.folder)


if __name__ == "__main__":
    main()
