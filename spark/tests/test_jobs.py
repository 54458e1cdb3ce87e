"""Each job gives what it gives in one process, also when an executor is killed midway."""

import gzip
import json
import subprocess
from pathlib import Path

import pytest
import rdfq_spark
from conftest import plain, rdfq
from rdfq_spark import RdfqError, read_triples

SAMPLES = Path(__file__).parents[2] / "examples/data"
PREFIXES = "PREFIX : <urn:> PREFIX sh: <http://www.w3.org/ns/shacl#>\n"


def file(folder, name, text):
    (folder / name).write_text(text)
    return str(folder / name)


def test_a_pipeline(spark, corpus, mishap, tmp_path):
    bad = file(tmp_path, "bad.jsonl", "{")
    paths = json.dumps(
        [str(corpus / "text/long-tail/documents.jsonl.gz"), bad, str(SAMPLES / "gazetteer")]
    )
    text = f"""version = 1
        step = [
            {{ use = "files", paths = {paths} }}, {{ use = "article" }}, {{ use = "sentences" }},
            {{ use = "open-triples" }}, {{ use = "triples" }}, {{ use = "file", path = "out.nt" }},
            {{ use = "file", name = "lineage", path = "l.jsonl.gz", format = "lineage" }},
        ]"""
    here, there = tmp_path / "here", tmp_path / "there"
    for folder in here, there:
        folder.mkdir()
    expected = rdfq("extract", file(here, "p.toml", text))
    with mishap():
        assert rdfq_spark.extract(spark, file(there, "p.toml", text), parts=8) == expected
    for name, opened in ("out.nt", open), ("l.jsonl.gz", gzip.open):
        lines = [line for part in (there / name).glob("part-*") for line in opened(part, "rb")]
        assert len(lines) > 5000 and sorted(lines) == sorted(opened(here / name, "rb"))


def test_views(spark, corpus, mishap, tmp_path):
    data = plain(corpus / "graphs/codex-m.nt.gz", tmp_path, 80_000)
    with mishap():
        found = rdfq_spark.views(read_triples(spark, data))
    assert len(found["views"]) > 20 and found == rdfq("views", data)


def test_discovery(spark, corpus, mishap, tmp_path):
    data = plain(corpus / "graphs/fb13-people.nt.gz", tmp_path, 6000)
    options = ["--all", "--predicates=same,single,constant", "--min-support=150"]
    with mishap():
        graph, kinds = read_triples(spark, data), ["same", "single", "constant"]
        found = rdfq_spark.discover_rules(graph, predicates=kinds, min_support=150, parts=8)
    assert len(found.document["rules"]) > 20 and found.document == rdfq("rules", data, *options)
    assert found.rule_file == rdfq("rules", data, *options, format="dc")


def test_checking(spark, corpus, mishap, tmp_path):
    data = plain(corpus / "graphs/fb13-people.nt.gz", tmp_path, 40_000)
    rules = """PREFIX : <http://example.org/fb13/prop/>
        DENY a.:place_of_birth = b.:place_of_birth AND a.:nationality != b.:nationality
        DENY a.:institution = b.:institution AND a.:profession = b.:profession
        DENY a.:place_of_death = b.:location AND a.:religion != b.:religion
        DENY a.:spouse/:gender = a.:gender
        DENY a.^:children/:nationality != a.:nationality
        DENY a.:spouse PRESENT AND a.:gender ABSENT
        DENY a.:cause_of_death != b.:cause_of_death AND a.:ethnicity != b.:ethnicity"""
    rules = file(tmp_path, "r.dc", rules)
    with mishap():
        found = rdfq_spark.check(read_triples(spark, data), rules, parts=5)
        entities = found.entities.collect()
    for rule, expected in enumerate(rdfq("check", data, "--rules", rules)["rules"]):
        assert found.rules[rule]["violations"] == expected["violations"]
        assert sorted(it.entity for it in entities if it.rule == rule) == sorted(
            expected["entities"]
        )
    assert sum(it["violations"] > 0 for it in found.rules) >= 6


def same_results(found, data, shapes):
    expected = rdfq("validate", data, "--shapes", shapes)
    # A message calls an entity by its label only if the task has that.
    columns = found.results.drop("message")
    results = [repr(tuple(it[key] for key in columns.columns)) for it in expected["results"]]
    assert sorted(repr(tuple(row)) for row in columns.collect()) == sorted(results)
    assert found.focus_nodes == {it["shape"]: it["focus_nodes"] for it in expected["shapes"]}
    return len(results)


def test_validation(spark, corpus, mishap, tmp_path):
    data = tmp_path / "hito.nt"
    turtle = plain(corpus / "graphs/hito.ttl.gz", tmp_path)
    subprocess.run(["oxigraph", "convert", "--from-file", turtle, "--to-file", data], check=True)
    shapes = file(
        tmp_path, "s.ttl", rdfq("shapes", data, "--depth=2", "--tolerance=0.1", format="turtle")
    )
    with mishap():
        found = rdfq_spark.validate(read_triples(spark, str(data)), shapes, parts=6)
    assert same_results(found, data, shapes) > 20


def test_a_shape_gets_the_joins_that_it_needs(spark, tmp_path):
    subclass = "<http://www.w3.org/2000/01/rdf-schema#subClassOf>"
    typed = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
    lines = [f"<urn:C{n + 1}> {subclass} <urn:C{n}> ." for n in range(3)]
    for n in range(60):
        lines += [f"_:e{n} {typed} <urn:C{n % 5}> .", f"_:e{n} <urn:next> _:e{n * n % 67} ."]
        lines += [f'_:e{n} <urn:p{n % 3}> "{n % 4}" .']
    data = file(tmp_path, "d.nt", "\n".join(lines))
    shapes = f"""{PREFIXES}
        :A sh:targetClass :C1 ; sh:property :A1, :A2 .
        :A1 sh:path (:next [sh:zeroOrOnePath :next]) ; sh:class :C2 ; sh:node :Closed .
        :A2 sh:path [sh:inversePath (:next :next)] ; sh:maxCount 1 ; sh:disjoint :next .
        :Closed sh:closed true ; sh:ignoredProperties ({typed} :next :p0) .
        :B sh:targetObjectsOf :p1 ; sh:targetNode :absent ;
            sh:path [sh:inversePath :p1] ; sh:minCount 6 .
        :C sh:targetSubjectsOf :p2 ;
            sh:path ({typed} [sh:zeroOrMorePath {subclass}]) ; sh:hasValue :C1 ."""
    shapes = file(tmp_path, "s.ttl", shapes)
    assert (
        same_results(rdfq_spark.validate(read_triples(spark, data), shapes, parts=7), data, shapes)
        > 40
    )


def test_what_cannot_be_spread_is_refused_by_name(spark, tmp_path):
    graph = read_triples(spark, file(tmp_path, "d.nt", "<urn:a> <urn:p> <urn:b> ."))
    for shape, reason in [
        (
            "sh:path [sh:oneOrMorePath :p] ; sh:maxCount 1",
            r"shape <urn:S>: its path <urn:p>\+ may lead",
        ),
        ("sh:path :p ; sh:node :S", "<urn:S> refers to itself"),
        ('sh:sparql [sh:select "SELECT $this {}"]', "it has SPARQL"),
    ]:
        with pytest.raises(RdfqError, match=reason):
            rdfq_spark.validate(
                graph, file(tmp_path, "s.ttl", f"{PREFIXES} :S sh:targetNode :a ; {shape} .")
            )
    steps = (
        '{ use = "graph", paths = "d.nt" }, { use = "rules" }, { use = "file", path = "r.jsonl" }'
    )
    with pytest.raises(
        RdfqError, match="^step `rules` needs its whole input, so cannot run on Spark$"
    ):
        rdfq_spark.extract(spark, file(tmp_path, "p.toml", f"version = 1\nstep = [{steps}]"))
    with pytest.raises(RdfqError, match=r"bad\.nt: .*\n +<urn:a> <urn:p> \.\n"):
        rdfq_spark.views(read_triples(spark, file(tmp_path, "bad.nt", "<urn:a> <urn:p> .")))


def test_spark_submit_runs_a_job_and_gives_its_status(tmp_path):
    data = file(
        tmp_path, "d.nt", "\ufeff<urn:a> <urn:p> <urn:c> .\r\n<urn:b> <urn:p> <urn:c> .\r\n"
    )
    rules = file(tmp_path, "r.dc", "DENY a.<urn:p> = b.<urn:p>")
    submit = ["spark-submit", "--master", "local[1]", "--conf", "spark.ui.enabled=false"]
    job = [Path(rdfq_spark.__file__).with_name("__main__.py"), "check", data, "--rules", rules]
    done = subprocess.run([*submit, *job, "--parts=2"], capture_output=True, text=True, check=False)
    assert done.returncode == 1 and json.loads(done.stdout)["rules"][0]["violations"] == 2, (
        done.stderr
    )
