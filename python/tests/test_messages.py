"""Exceptions, warnings and what a notebook shows."""

import pickle
from html.parser import HTMLParser

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import rdflib
import rdfq
from samples import COUNTRIES, FRAMES, ONE_CODE, shops

IRI = rdflib.URIRef("urn:a")


@pytest.mark.parametrize(
    ("data", "words"),
    [
        *((make({"a": [[1], [2]]}), "column 'a' holds") for make in FRAMES.values()),
        *((make({"a": [{"b": 1}]}), "column 'a' holds") for make in FRAMES.values()),
        *((make({"a": [b"x"]}), "column 'a' holds") for make in FRAMES.values()),
        *((make({"a": [1], "a ": [2]}), "both called 'a'") for make in FRAMES.values()),
        *((make({"a": []}), "it is empty") for make in FRAMES.values()),
        *((make({}), "it is empty") for make in FRAMES.values()),
        (pd.DataFrame([[1, 2]]), "must be a string, and 0 is not"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "both called 'a'"),
        (pd.DataFrame({"a": ["\ud800"]}, dtype=object), "column 'a'.*not Unicode"),
        (pl.LazyFrame({"a": [1]}), "cannot read a polars.LazyFrame"),
        (pa.array([1]), "cannot read a pyarrow.Int64Array"),
        ({"a": [1]}, "cannot read a dict"),
        (rdflib.Graph(), "it is empty"),
        (rdflib.Graph().add((IRI, IRI, rdflib.Variable("x"))), "is no IRI"),
        (rdflib.Graph().add((rdflib.Literal(1), IRI, IRI)), "cannot be a subject"),
    ],
)
def test_bad_data(data, words):
    with pytest.raises(rdfq.InputError, match=words):
        rdfq.audit(data)


@pytest.mark.parametrize(
    ("job", "options", "words"),
    [
        (rdfq.audit, {"min_score": 2}, "minimum score"),
        (rdfq.audit, {"tolerance": "some"}, "invalid tolerance"),
        (rdfq.audit, {"seed": -1}, "invalid seed"),
        (rdfq.audit, {"time_limit": float("nan")}, "invalid time_limit"),
        (rdfq.audit, {"protect": "citty"}, "city"),
        (rdfq.audit, {"shapes": pd.DataFrame({"a": [1]})}, "expected RDF"),
        (rdfq.validate, {"shapes": None}, "invalid shapes"),
        (rdfq.profile, {"find": "all"}, "invalid find"),
        (rdfq.read, {"encoding": "latin1"}, "only to files"),
        (rdfq.read, {"types": {"zip": "colour"}}, "colour"),
    ],
)
def test_bad_options(job, options, words):
    with pytest.raises(rdfq.OptionError, match=words):
        job(pd.DataFrame(shops()), **options)


def test_an_id_of_another_report_is_refused():
    with pytest.raises(rdfq.OptionError, match="no finding has the id 0123"):
        rdfq.audit(pd.DataFrame(shops())).fixed(accept=["0123"])


def test_bad_files(tmp_path):
    with pytest.raises(rdfq.ReadError, match="missing.ttl") as raised:
        rdfq.audit(tmp_path / "missing.ttl")
    assert isinstance(pickle.loads(pickle.dumps(raised.value)), OSError)
    (path := tmp_path / "a.nt").write_text('<urn:a> <urn:p> "1" .\n<urn:b> <urn:p> "2 .\n')
    with pytest.raises(rdfq.InputError, match="a.nt:2:17"):
        rdfq.audit(path)
    data = rdfq.read(path, skip_invalid=True)
    assert [it.kind for it in rdfq.audit(data).findings] == ["skipped"]
    with pytest.warns(rdfq.RdfqWarning, match="a.nt:2:17.*skipped"):
        rdfq.profile(data)


def test_advice_names_the_argument():
    frame = pd.DataFrame({"day": ["03/04/2021", "05/06/2021"]})
    with pytest.raises(rdfq.InputError, match=r"rdfq.read\(data, date_order="):
        rdfq.profile(frame)
    assert rdfq.profile(rdfq.read(frame, date_order="dmy")).columns[0].type == "date"


def test_a_note_is_a_warning_at_the_callers_line():
    with pytest.warns(rdfq.RdfqWarning, match="years have two digits") as caught:
        report = rdfq.audit(pd.DataFrame({"day": ["23/04/21", "25/06/21"]}))
    assert [(it.filename, str(it.message)) for it in caught] == [(__file__, *report.warnings)]


def test_what_is_cut_short_says_so_and_never_conforms():
    shapes = rdflib.Graph().parse(data=ONE_CODE.replace("maxCount 1", "maxCount 9"))
    assert rdfq.validate(COUNTRIES, shapes=shapes).conforms is True
    with pytest.warns(rdfq.IncompleteWarning, match="time limit"):
        validation = rdfq.validate(COUNTRIES, shapes=shapes, time_limit=1e-9)
        report = rdfq.audit(COUNTRIES, time_limit=1e-9)
    assert validation.conforms is None and not validation
    for result in (validation, report):
        assert not result.complete
        assert result.incomplete in str(result) and result.incomplete in result._repr_html_()


def test_a_notebook_shows_data_as_text():
    markup = "</td><script>alert(1)</script><style>"
    columns = shops()
    columns["city"][7] = markup
    columns[f"{markup}!"] = columns.pop("floor")
    frame = pd.DataFrame(columns, index=[f"<b>{n}" for n in range(120)])
    report = rdfq.audit(frame)
    for shown in (report, report.findings, rdfq.profile(frame)):
        parser, tags, texts = HTMLParser(), set(), []
        parser.handle_starttag = lambda tag, _, tags=tags: tags.add(tag)
        parser.handle_data = texts.append
        parser.feed(shown._repr_html_())
        assert tags <= {"div", "pre", "p", "table", "thead", "tbody", "tr", "th", "td"}
        assert markup in "".join(texts)
    assert "<html" in report.to_html()
