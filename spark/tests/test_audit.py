"""The audit of files and of data frames."""

import json
from datetime import date, datetime
from decimal import Decimal

import pytest
import rdfq_spark
from conftest import plain, rdfq
from rdfq_spark import RdfqError, audit, read_frame, read_triples

COLUMN = "<urn:rdfq:frame:column:"
XSD = "http://www.w3.org/2001/XMLSchema#"


def likely(report):
    return {it["id"]: it["kind"] for it in report["findings"] if it["score"] >= 0.5}


def test_it_finds_what_one_process_does(spark, corpus, mishap, tmp_path):
    data = plain(corpus / "graphs/nomisma.nt.gz", tmp_path, 20_000)
    with mishap():
        audited = audit(read_triples(spark, data), parts=5)
    left_out = audited.summary.partition("does not look for")[2].replace(",", "").split()
    assert "duplicate" in left_out and not audited.document["complete"]
    whole = likely(rdfq("audit", data))
    expected = {id for id, kind in whole.items() if kind not in left_out}
    assert len(expected) > 10
    assert len(expected & likely(audited.document).keys()) >= 0.9 * len(expected)

    audited.write(tmp_path / "out")
    patch, mended = tmp_path / "out/safe.rdfp", tmp_path / "mended.nt"
    rdfq("apply", data, "--patch", patch, "-o", mended, format=None)
    assert "outer-white-space" in whole.values()
    assert "outer-white-space" not in likely(rdfq("audit", mended)).values()


def test_a_table_in_parquet_is_audited_from_the_command_line(spark, tmp_path, capsys):
    towns = ["Leeds", "York", "Bath", "Derby"]
    rows = [(f"k {n}", f"Z{n % 4}", "Leds" if n == 40 else towns[n % 4]) for n in range(400)]
    table = str(tmp_path / "t.parquet")
    spark.createDataFrame(rows, ["id", "zip", "city"]).write.parquet(table)
    assert rdfq_spark.main(["audit", table, "--parquet", "--key=id", "--parts=2"]) == 0
    first = json.loads(capsys.readouterr().out)["findings"][0]
    assert (first["entity"], first["fix"]["value"]) == ("<urn:rdfq:frame:row:k+40>", '"Leeds"')


def test_each_type_of_cell_keeps_its_value(spark):
    text = 'a" .\n<urn:x> \\'
    row = (1, text, "", None, [2, None], float("-inf"), Decimal("1E-8"), date(1950, 1, 2))
    columns = "id int, `a.b` string, empty string, none int, list array<int>, real double, "
    columns += "fine decimal(12, 8), day date, moment timestamp_ntz"
    frame = spark.createDataFrame([(*row, datetime(2020, 1, 2, 3, 4, 5))], columns)
    triples = read_frame(frame, key="id")._triples.collect()
    assert {it.p.removeprefix(COLUMN)[:-1]: it.o.replace(XSD, "") for it in triples} == {
        "id": '"1"^^<integer>',
        "a.b": f'"{text}"',
        "list": '"2"^^<integer>',
        "real": '"-INF"^^<double>',
        "fine": '"0.00000001"^^<decimal>',
        "day": '"1950-01-02"^^<date>',
        "moment": '"2020-01-02T03:04:05"^^<dateTime>',
    }


def test_a_frame_that_is_no_graph_is_refused(spark):
    def triples(*values):
        rows = [("<urn:a>", "<urn:p>", it) for it in values]
        return spark.createDataFrame(rows, "subject string, predicate string, object string")

    with pytest.raises(RdfqError, match="has <urn:a> more than once"):
        read_frame(triples("1", "2"), key="subject")
    with pytest.raises(RdfqError, match="give the column that names its rows"):
        read_frame(triples("1").drop("object"))
    with pytest.raises(RdfqError, match="a term has a line break"):
        read_frame(triples('"a" .\n<urn:b> <urn:p> "b"'))
    with pytest.raises(RdfqError, match=r"^the frame: .*\n +<urn:a> <urn:p> \."):
        audit(read_frame(triples('"a"', None)), parts=2)
