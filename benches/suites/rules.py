"""Rule discovery against Desbordante's FastADC, IncDC against FastDC, and growth with size."""

import csv
import json
import random
from pathlib import Path

from harness import Argument, Bench, Run, compare

COMPLETE = ["--all", "--predicates", "same", "--format", "json"]
PEER_JOBS = [
    ("airport_30000", 0.0),
    ("airport_10000", 0.0),
    ("airport_10000", 0.01),
    ("hospital_9999", 0.0),
    ("hospital_9999", 0.01),
    ("taxs_10000", 0.0),
]
ORDER_RULE = "DENY a.state = b.state AND a.salary < b.salary AND a.rate > b.rate\n"


def run(bench: Bench) -> None:
    for name, tolerance in PEER_JOBS:
        against_fastadc(bench, name, tolerance)
    incdc_against_fastdc(bench)
    growth(bench)


def against_fastadc(bench: Bench, name: str, tolerance: float) -> None:
    with bench.unzipped(f"tables/discovery/{name}.csv.gz").open(newline="") as source:
        header, *rows = csv.reader(source)
    rows = [row for row in rows if "NaN" not in row]
    table = bench.scratch / f"{name}-without-nan.csv"
    with table.open("w", newline="") as out:
        csv.writer(out, lineterminator="\n").writerows([header, *rows])
    types = [
        f"--type={column}={'double' if all(is_number(row[at]) for row in rows) else 'text'}"
        for at, column in enumerate(header)
    ]
    ours = bench.rdfq("rules", table, *COMPLETE, "--pair-tolerance", tolerance, *types)
    theirs = bench.peer(
        "import desbordante",
        "search = desbordante.dc.algorithms.FastADC()\n"
        f"search.load_data(table=({str(table)!r}, ',', True))\n"
        f"search.execute(evidence_threshold={tolerance}, allow_cross_columns=False)\n"
        "print(len(search.get_dcs()))",
        repeats=1,
    )
    counts = f"{rule_count(ours)} and {theirs.output.split()[-1]} rules"
    compare(f"{name} at {tolerance} ({counts})", ours, "Desbordante", theirs)


def is_number(text: str) -> bool:
    return text.removeprefix("-").replace(".", "", 1).isdigit()


def rule_count(run: Run) -> int:
    return len(json.loads(run.output)["rules"])


def incdc_against_fastdc(bench: Bench) -> None:
    for name, support in [("fb13-people", 5000), ("nomisma", 1000)]:
        job: list[Argument] = [
            "rules",
            bench.unzipped(f"graphs/{name}.nt.gz"),
            *COMPLETE,
            f"--min-support={support}",
        ]
        incdc, fastdc = (
            bench.rdfq(*job, f"--algorithm={way}", repeats=1) for way in ("incdc", "fastdc")
        )
        if incdc.output != fastdc.output:
            raise RuntimeError(f"IncDC and FastDC differ on {name}")
        compare(f"IncDC on {name} at support {support}", incdc, "FastDC", fastdc)


def growth(bench: Bench) -> None:
    small, large = (payroll(bench, rows) for rows in (100_000, 1_000_000))
    rules = bench.scratch / "order.dc"
    rules.write_text(ORDER_RULE)
    for job in (["rules"], ["check", f"--rules={rules}"]):
        ours = bench.rdfq(*job, large, repeats=1)
        compare(f"{job[0]} on 1,000,000 rows", ours, "on 100,000", bench.rdfq(*job, small))


def payroll(bench: Bench, rows: int) -> Path:
    """15 columns with dependencies and an order among them, and a wrong rate in 1% of rows."""
    path = bench.scratch / f"payroll-{rows}.csv"
    if path.exists():
        return path
    draw = random.Random(1).randrange
    lines = ["first,last,gender,area_code,phone,city,state,zip,married,child,salary,rate,a,b,c"]
    for _ in range(rows):
        first, zip_code, salary = draw(5000), draw(rows // 3), draw(10_000, 200_000)
        state, married, child = zip_code % 50, draw(2), draw(2)
        rate = draw(30) if draw(100) == 0 else state % 7 + salary // (10_000 + 200 * state)
        lines.append(
            f"F{first},L{draw(9000)},{'MF'[first % 2]},A{state + 50 * draw(5)},P{draw(10**7)},"
            f"C{zip_code // 4},S{state},Z{zip_code},{'YN'[married]},{'YN'[child]},{salary},{rate},"
            f"{married * state * 90},{(1 - married) * (state % 20) * 70},{child * (state % 9) * 50}"
        )
    path.write_text("\n".join(lines) + "\n")
    return path
