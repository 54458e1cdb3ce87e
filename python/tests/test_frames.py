import datetime as dt
import random
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import polars.testing
import pyarrow as pa
import pytest
import rdfq
from rdfq import _pandas
from samples import FRAMES, as_csv, command, shops, unplaced

each_kind = pytest.mark.parametrize("make", FRAMES.values(), ids=list(FRAMES))
NOON = pd.Timestamp("2021-03-01 12:30:00.000000001", tz="Europe/Oslo")
DAYS = [dt.date(2020, 1, 5), dt.date(2021, 6, 7), dt.date(2022, 8, 9)]
PANDAS = {
    "int8": pd.Series([1, 2, 3], dtype="int8"),
    "Int64": pd.Series([2**60 + 1, 2, 3], dtype="Int64"),
    "float32": pd.Series([0.1, 0.2, 0.3], dtype="float32"),
    "float64": pd.Series([0.1, 1e-7, 3.0]),
    "bool": pd.Series([False, True, True]),
    "string": pd.Series(["a,b", 'c"d', "e\r\nf"], dtype="string[python]"),
    "arrow": pd.Series([1, 2, 3], dtype="int32[pyarrow]"),
    "category": pd.Series(pd.Categorical(["low", "mid", "top"], ["top", "mid", "low"], True)),
    "intervals": pd.Series(pd.cut([1, 5, 9], [0, 3, 6, 9])),
    "days": pd.Series(pd.to_datetime(DAYS)),
    "zoned": pd.Series([NOON + pd.Timedelta(days=it) for it in (0, 50, 100)]),
    "spans": pd.Series(pd.to_timedelta([1, 2, 3], unit="h")),
    "periods": pd.Series(pd.period_range("2020-01", periods=3, freq="M")),
    "dates": pd.Series(DAYS),
    "decimals": pd.Series([Decimal("1.50"), Decimal("2.25"), Decimal("3.00")]),
}
ARROW = {
    "int8": pa.array([1, 2, 3], pa.int8()),
    "float32": pa.array([0.1, 0.2, 0.3], pa.float32()),
    "bool": pa.array([False, True, True]),
    "text": pa.array(["a,b", 'c"d', "e\nf"], pa.large_string()),
    "dictionary": pa.array(["low", "mid", "top"]).dictionary_encode(),
    "dates": pa.array(DAYS),
    "zoned": pa.array(PANDAS["zoned"]),
    "times": pa.array([dt.time(1, 2), dt.time(3, 4), dt.time(5, 6)]),
    "decimals": pa.array(PANDAS["decimals"]),
}
RIGHT = [n % 3 for n in range(90)]
WRONG = [*RIGHT[:12], 1, *RIGHT[13:]]
ZIPS = [["LS1", "YO1", "HU1"][it] for it in RIGHT]


@pytest.fixture
def rule(tmp_path):
    (path := tmp_path / "rules.dc").write_text("DENY a.zip = b.zip AND a.it != b.it\n")
    return path


def mended(frame, rule):
    report = rdfq.audit(frame, rules=rule)
    return report.fixed(accept=[it for it in report.findings if it.row == 12])


@each_kind
def test_findings_are_those_of_the_command(make, tmp_path):
    columns = shops()
    columns["note"] = [[None, 'a "b",\r\nc', " é "][n % 3] for n in range(120)]
    for cells in columns.values():
        cells.insert(3, None)
    report = rdfq.audit(frame := make(columns))
    assert unplaced(report.findings) == unplaced(
        command("audit", as_csv(frame, tmp_path))["findings"]
    )
    assert {(it.row, it.column) for it in report.findings} == {(8, "city")}


def test_pandas_cells_are_the_text_of_to_csv(tmp_path):
    chance = random.Random(1)
    extra = {"zeros": pd.Series([0.0, -0.0, np.inf]), "mixed": pd.Series([1, 1.0, True])}
    columns = {
        name: it.reindex([chance.choice([0, 1, 2, 0, 1, 9]) for _ in range(40)]).array
        for name, it in (PANDAS | extra).items()
    }
    frame = pd.DataFrame(columns)
    expected = command("profile", as_csv(frame, tmp_path), "--find", "stats")["columns"]
    assert unplaced(rdfq.profile(frame, find="stats").columns) == expected


@each_kind
def test_rows_keep_their_positions_in_a_single_column(make):
    cells = [None, None, *map(str, range(100, 160)), "n/a"]
    assert [it.row for it in rdfq.audit(make({"size": cells})).findings] == [62]


@each_kind
def test_accepted_fixes_give_the_same_kind(make):
    frame = make(shops())
    report = rdfq.audit(frame)
    assert report.fixed().equals(frame)
    fixed = report.fixed(accept=[it.id for it in report.findings if it.column == "city"])
    expected = shops()
    expected["city"][7] = "York"
    assert type(fixed) is type(frame)
    assert fixed.equals(make(expected))
    assert frame.equals(make(shops()))


def test_the_index_and_other_cells_stay():
    frame = pd.DataFrame(shops()).rename(columns={"city": " city "})
    frame["gaps"] = pd.Series([None, np.nan, pd.NA] * 40, dtype=object)
    frame.index = pd.MultiIndex.from_arrays([["x"] * 120, [n // 2 for n in range(120)]])
    expected = frame.copy()
    report = rdfq.audit(frame)
    frame.iloc[0, 0] = "changed later"
    [finding] = [it for it in report.findings if it.property == "city"]
    assert (finding.row, finding.label, finding.column) == (7, ("x", 3), " city ")
    expected.iloc[7, 2] = "York"
    fixed = report.fixed(accept=[finding])
    pd.testing.assert_frame_equal(fixed, expected)
    assert list(map(type, fixed["gaps"])) == list(map(type, expected["gaps"]))


@pytest.mark.parametrize("name", PANDAS)
def test_pandas_dtypes_stay(name, rule):
    wrong, right = (
        pd.DataFrame({"zip": ZIPS, "it": PANDAS[name].take(it).reset_index(drop=True)})
        for it in (WRONG, RIGHT)
    )
    pd.testing.assert_frame_equal(mended(wrong, rule), right, check_exact=True)


@pytest.mark.parametrize("name", ARROW)
def test_arrow_and_polars_types_stay(name, rule):
    wrong, right = (pa.table({"zip": ZIPS, "it": ARROW[name].take(it)}) for it in (WRONG, RIGHT))
    assert mended(wrong, rule).equals(right)
    polars.testing.assert_frame_equal(
        mended(pl.from_arrow(wrong), rule), pl.from_arrow(right), check_exact=True
    )


@pytest.mark.parametrize(
    ("name", "text", "dtype", "value"),
    [
        ("int8", None, "Int8", pd.NA),
        ("int8", "300", "Int64", 300),
        ("int8", "1.5", "object", 1.5),
        ("bool", None, "boolean", pd.NA),
        ("float32", "0.7", "float32", np.float32(0.7)),
        ("float64", "many", "object", "many"),
        ("category", "new", "category", "new"),
        ("days", None, PANDAS["days"].dtype, pd.NaT),
        ("dates", "2023-01-02", "object", dt.date(2023, 1, 2)),
    ],
)
def test_a_pandas_column_widens_only_if_it_must(name, text, dtype, value):
    column = _pandas.changed(PANDAS[name], {0: text})
    assert column.dtype == dtype
    assert column[0] is value or column[0] == value
    assert column[1:].tolist() == PANDAS[name][1:].tolist()


@pytest.mark.parametrize("make", [pa.table, pl.DataFrame])
def test_a_typed_column_widens_or_refuses(make):
    table = pa.table({"n": ARROW["int8"], "f": [float("nan"), None, 1.0], "d": ARROW["decimals"]})
    data = rdfq.read(frame := make(table))

    def changed(name, text):
        named = [name] if make is pa.table else []
        return pa.chunked_array([data._changed(*named, frame[name], {2: text})]).to_pylist()

    assert changed("n", "300") == [1, 2, 300]
    assert changed("n", "1.5") == [1, 2, 1.5]
    assert str(changed("f", None)) == "[nan, None, None]"
    for name, text in [("n", "many"), ("d", "1.234")]:
        with pytest.raises(rdfq.InputError, match=f"'{name}'.*cannot hold '{text}'"):
            changed(name, text)


def test_findings_as_frames():
    frame = pd.DataFrame(shops(), index=range(500, 620))
    report = rdfq.audit(frame)
    table = report.findings.to_pandas()
    city = table[table["column"] == "city"].iloc[0]
    assert city[["row", "label", "value", "fix"]].tolist() == [7, 507, "Yrok", "York"]
    assert report.findings.to_polars()["id"].to_list() == table["id"].tolist()
    assert list(report.findings[:0].to_pandas()) == list(table)
    assert report.fixed(accept=table["id"]).loc[507, "city"] == "York"


def test_duplicates_say_their_rows():
    columns = {
        "name": [f"{a} {b}" for a in ["Ada", "Bo", "Cy", "Di", "Ed"] for b in "KLMNOPQRST"],
        "phone": [f"555-{n * 7919 % 10000:04}" for n in range(50)],
        "mail": [f"user{n * 31}@example.org" for n in range(50)],
    }
    frame = pd.DataFrame(columns, index=range(100, 150)).iloc[[*range(50), 4]]
    [cluster] = rdfq.duplicates(frame).clusters
    assert (cluster.rows, cluster.labels) == ([4, 50], [104, 104])


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical])
def test_arrow_with_views_of_text(dtype):
    frame = pl.DataFrame(shops()).cast({"city": dtype})
    table = frame.to_arrow(compat_level=pl.CompatLevel.newest())
    report = rdfq.audit(table)
    fixed = report.fixed(accept=report.findings)
    assert (fixed.schema, fixed["city"][7].as_py()) == (table.schema, "York")
