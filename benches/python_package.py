"""The Python package on each kind of data, beside the command on a file of the same data.

After `benches/run`, install `./python` and `python/requirements.txt`, and run this with that
Python. Arguments are files to use in place of the corpus's. Loading a frame or a graph is not
timed, but converting it is, as is making the list of findings.
"""

import json
import sys
from pathlib import Path

from harness import Bench, Run, compare

FILES = [
    "tables/discovery/tax_50000.csv.gz",
    "tables/untouched/chicago-food.csv.gz",
    "graphs/nomisma.nt.gz",
    "graphs/fb13-people.nt.gz",
]
# Every cell is read as text and every literal as it is written, so that the data is the same.
TABLES = {
    "path": "data = path",
    "pandas": "import pandas; data = pandas.read_csv(path, dtype=str, keep_default_na=False)",
    "Polars": "import polars; data = polars.read_csv(path, infer_schema=False)",
    "Arrow": "import polars; data = polars.read_csv(path, infer_schema=False).to_arrow()",
}
GRAPHS = {
    "path": "data = path",
    "rdflib": "import logging, rdflib; logging.disable(); rdflib.NORMALIZE_LITERALS = False; "
    "data = rdflib.Graph().parse(path)",
    "pyoxigraph Dataset": "import pyoxigraph as ox; data = ox.Dataset(ox.parse(path=path))",
    "pyoxigraph Store": "import pyoxigraph as ox; data = ox.Store(); data.load(path=path)",
}
WORK = "print(json.dumps({it.id: it.score for it in rdfq.audit(data).findings}))"


def scores(command: Run) -> dict[str, float]:
    return {it["id"]: it["score"] for it in json.loads(command.output)["findings"]}


def differing(bench: Bench, path: Path) -> list[str]:
    """Times each kind of data, and names those whose findings are not the command's."""
    of_file, names = bench.rdfq("audit", path, "--format", "json", repeats=2), []
    for kind, load in (TABLES if path.suffix == ".csv" else GRAPHS).items():
        setup = f"import json, rdfq\npath = {str(path)!r}\n{load}"
        theirs = of_file
        if kind == "pyoxigraph Store":
            # A store respells numbers and dates, so the command reads what it has kept.
            dump = bench.scratch / f"{path.stem}.store.nq"
            bench.peer(setup, f"data.dump({str(dump)!r})", repeats=1)
            theirs = bench.rdfq("audit", dump, "--format", "json", repeats=2)
        ours = bench.peer(setup, WORK, repeats=2)
        compare(f"audit {path.name} as {kind}", ours, "the command", theirs)
        if json.loads(ours.output) != scores(theirs):
            names.append(f"{path.name} as {kind}")
    return names


def main(given: list[str]) -> None:
    bench = Bench.from_environment()
    paths = list(map(Path, given)) or list(map(bench.unzipped, FILES))
    if names := [name for path in paths for name in differing(bench, path)]:
        sys.exit(f"the findings are not the command's: {', '.join(names)}")
    print("All findings have the command's ids and scores.")


if __name__ == "__main__":
    main(sys.argv[1:])
