import os
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow.csv
import pytest
import rdfq
from samples import as_csv, command, graph_of, unplaced

CORPUS = Path(os.environ.get("RDFQ_CORPUS", "none"))
pytestmark = pytest.mark.skipif(not CORPUS.is_dir(), reason="RDFQ_CORPUS names no corpus")


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv, pyarrow.csv.read_csv])
def test_a_real_table(read, tmp_path):
    frame = read(CORPUS / "tables/untouched/titanic.csv.gz")
    report = rdfq.audit(frame)
    expected = command("audit", as_csv(frame, tmp_path))["findings"]
    assert expected and unplaced(report.findings) == unplaced(expected)
    assert report.fixed(accept=report.findings).shape == frame.shape


@pytest.mark.parametrize("kind", ["rdflib", "dataset"])
def test_a_real_graph(kind):
    path = CORPUS / "graphs/telegraphis-currencies.ttl"
    ours = {it.id: it.score for it in rdfq.audit(graph_of(kind, path)).findings}
    assert ours and ours == {it["id"]: it["score"] for it in command("audit", path)["findings"]}
