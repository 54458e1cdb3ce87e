"""Checking a lake of five million rows, against loading it."""

import random
import shutil
from pathlib import Path

from harness import Bench

COMPANY = Path(__file__).resolve().parents[2] / "examples/data/company/company.lake"
DEPARTMENTS, EMPLOYEES, ACTIVITIES = 10_000, 2_000_000, 2_990_000


def run(bench: Bench) -> None:
    folder = bench.scratch / "lake"
    folder.mkdir(exist_ok=True)
    write_company(folder)
    schema = Path(shutil.copy(COMPANY, folder))
    both = bench.rdfq("lake", "check", schema, repeats=2)
    # No view has this much support, so there is no work beyond the load.
    loads = (
        bench.rdfq("views", table, "--min-support", 2_000_000_000, repeats=2)
        for table in folder.glob("*.csv")
    )
    loading = sum(load.seconds for load in loads)
    print(
        f"{both.output.splitlines()[0]} Load and check {both}; load alone {loading:.2f} s; "
        f"checking takes {both.seconds / loading - 1:.2f} times as long as loading"
    )
    shutil.rmtree(folder)


def write_company(folder: Path) -> None:
    """Managers come first, then researchers. One activity in 1,000 is by a manager."""
    draw = random.Random(1).randrange
    with (folder / "departments.csv").open("w") as out:
        out.write("DeptCode,DeptName,MgrNo\n")
        out.writelines(f"D{n},Department {n},E{n}\n" for n in range(DEPARTMENTS))
    with (folder / "employees.csv").open("w") as out:
        out.write("EmpNo,Name,Salary,DeptCode,Level,CV,PID,PName,Budget\n")
        for n in range(EMPLOYEES):
            project = draw(50_000)
            role = (
                f"{draw(9)},,,," if n < DEPARTMENTS else f",{n}.pdf,P{project},N{project},{project}"
            )
            out.write(f"E{n},N{draw(99_999)},{draw(200_000)},D{n % DEPARTMENTS},{role}\n")
    with (folder / "activities.csv").open("w") as out:
        out.write("ResNo,Activity,NoHours\n")
        for n in range(ACTIVITIES):
            employee = draw(DEPARTMENTS) if n % 1000 == 0 else draw(DEPARTMENTS, EMPLOYEES)
            out.write(f"E{employee},A{n % 100_000},{draw(200)}\n")
