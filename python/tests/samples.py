"""Data with known faults, and the command to compare with."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pyoxigraph
import rdflib

COUNTRIES = Path(__file__).resolve().parents[2] / "examples/data/countries.ttl"
WORLD = rdflib.Namespace("http://example.org/world/")
INSTALLED = str(Path(sys.executable).with_name("rdfq"))
ONE_CODE = """PREFIX sh: <http://www.w3.org/ns/shacl#> PREFIX : <http://example.org/world/>
:OneCode sh:targetClass :Country ; sh:path :code ; sh:maxCount 1 ."""

FRAMES = {
    "pandas": pd.DataFrame,
    "polars": pl.DataFrame,
    "table": pa.table,
    "batch": pa.record_batch,
}
GRAPHS = ["rdflib", "rdflib dataset", "rdflib on another store", "store", "dataset"]


def command(*arguments):
    words = [os.environ.get("RDFQ", INSTALLED), *map(str, arguments), "--format", "json"]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def unplaced(records):
    """Without the keys that only a file, or only a frame, can give."""
    keys = ("source", "location", "row", "label", "column")
    plain = (it if isinstance(it, dict) else it.to_dict() for it in records)
    return [{key: value for key, value in it.items() if key not in keys} for it in plain]


def shops():
    """The city at 7 is misspelt."""
    rows = range(120)
    columns = {
        "shop": [f"S{n:03}" for n in rows],
        "zip": [["LS1", "YO1", "HU1"][n % 3] for n in rows],
        "city": [["Leeds", "York", "Hull"][n % 3] for n in rows],
        "floor": [[10, 20, 30][n % 3] for n in rows],
    }
    columns["city"][7] = "Yrok"
    return columns


def as_csv(frame, folder):
    path = folder / "frame.csv"
    if isinstance(frame, pd.DataFrame):
        frame.to_csv(path, index=False)
    elif isinstance(frame, pl.DataFrame):
        frame.write_csv(path)
    else:
        pyarrow.csv.write_csv(frame, path)
    return path


def graph_of(kind, path):
    if kind == "store":
        store = pyoxigraph.Store()
        store.load(path=path)
        return store
    if kind == "dataset":
        return pyoxigraph.Dataset(pyoxigraph.parse(path=path))
    graph = {
        "rdflib": rdflib.Graph,
        "rdflib dataset": rdflib.Dataset,
        "rdflib on another store": lambda: rdflib.Graph("SimpleMemory"),
    }[kind]()
    graph.parse(path)
    return graph
