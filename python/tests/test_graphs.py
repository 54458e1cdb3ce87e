import gzip
import json

import pyoxigraph
import pytest
import rdflib
import rdfq
from rdflib import BNode, Literal, URIRef
from samples import COUNTRIES, GRAPHS, ONE_CODE, WORLD, command, graph_of, unplaced

QUADS = f"""
<urn:a> <urn:name> "Ada "@en <urn:one> .
<urn:a> <urn:size> "007"^^<{rdflib.XSD.integer}> <urn:one> .
_:x <urn:name> "Bo " <urn:two> .
<urn:a> <urn:knows> _:x .
"""


@pytest.fixture(scope="module")
def expected():
    return command("audit", COUNTRIES)


def test_a_path_gives_the_json_of_the_command(expected):
    report = rdfq.audit(COUNTRIES)
    assert json.loads(report.to_json()) == expected
    assert [it.to_dict() for it in report.findings] == expected["findings"]
    first = report.findings[0]
    assert (first.location.line, first.row) == (expected["findings"][0]["location"]["line"], None)


@pytest.mark.parametrize("kind", GRAPHS)
def test_a_graph_gives_the_findings_of_the_command_and_its_own_kind(kind, expected):
    graph = graph_of(kind, COUNTRIES)
    before, report = set(graph), rdfq.audit(graph)
    ours, theirs = unplaced(report.findings), unplaced(expected["findings"])
    if not kind.startswith("rdflib"):  # pyoxigraph keeps no prefixes for the reasons to use.
        ours, theirs = ([it | {"reasons": None} for it in each] for each in (ours, theirs))
    assert ours == theirs
    fixed = report.fixed(accept=[it for it in report.findings if it.value == '"Eurpoe"'])
    assert type(fixed) is type(graph)
    assert set(graph) == before
    [gone], [come] = before - set(fixed), set(fixed) - before
    assert "Eurpoe" in str(gone) and str(come) == str(gone).replace("Eurpoe", "Europe")


def test_rdflib_keeps_labels_prefixes_spellings_and_graphs():
    def dataset(space):
        data = rdflib.Dataset()
        data.bind("mine", "urn:mine:")
        one, name = data.graph(URIRef("urn:one")), URIRef("urn:name")
        one.add((BNode("odd label"), name, Literal(f"Ada{space}", "en-GB")))
        one.add((URIRef("urn:a"), URIRef("urn:size"), Literal("007", datatype=rdflib.XSD.integer)))
        data.graph(BNode("g")).add(
            (BNode("x"), name, Literal(f"Bo{space}", datatype=rdflib.XSD.string))
        )
        data.add((URIRef("urn:a"), URIRef("urn:knows"), BNode("x")))
        data.graph(URIRef("urn:empty"))
        return data

    data = dataset(" ")
    fixed = rdfq.audit(data).fixed()
    assert set(fixed.quads()) == set(dataset("").quads())
    assert {getattr(it[2], "language", None) for it in fixed.quads()} == {None, "en-GB"}
    assert set(fixed.namespaces()) == set(data.namespaces())
    assert {it.identifier for it in fixed.graphs()} == {it.identifier for it in data.graphs()}
    assert set(data.quads()) == set(dataset(" ").quads())


def test_a_graph_that_shares_its_store_is_read_alone():
    data = rdflib.Dataset()
    data.parse(data=QUADS, format="nquads")
    report = rdfq.audit(data.graph(URIRef("urn:two")))
    assert [it.value for it in report.findings] == ['"Bo "']
    assert [str(it) for it in report.fixed().objects()] == ["Bo"]


def test_pyoxigraph_keeps_labels_spellings_and_graphs():
    dirty, clean = (
        pyoxigraph.Dataset(pyoxigraph.parse(it, pyoxigraph.RdfFormat.N_QUADS))
        for it in (QUADS, QUADS.replace('Ada "', 'Ada"').replace('Bo "', 'Bo"'))
    )
    assert set(rdfq.audit(dirty).fixed()) == set(clean)


@pytest.mark.parametrize("kind", ["rdflib", "store"])
def test_a_fix_is_refused_once_its_fact_is_gone(kind, tmp_path):
    (path := tmp_path / "a.nt").write_text('<urn:a> <urn:name> "Ada " .\n')
    report = rdfq.audit(graph := graph_of(kind, path))
    graph.remove(next(iter(graph)))
    with pytest.raises(rdfq.InputError, match="changed since the audit"):
        report.fixed()


def test_paths_give_the_new_bytes_of_files(tmp_path):
    text = b"<urn:a> <urn:name> 'Ada ' . # kept\r\n"
    (packed := tmp_path / "a.ttl.gz").write_bytes(gzip.compress(text))
    (clean := tmp_path / "b.nt").write_text('<urn:b> <urn:name> "Bo" .\n')
    fixed = rdfq.audit([packed, str(clean)]).fixed()
    assert list(fixed) == [packed]
    assert gzip.decompress(fixed[packed]) == text.replace(b"Ada ", b"Ada")
    assert gzip.decompress(packed.read_bytes()) == text


@pytest.mark.parametrize(
    ("job", "options", "flags"),
    [
        ("shapes", {"tolerance": 0.0, "top": 5}, ["--tolerance=0", "--top=5"]),
        ("rules", {"min_support": 20}, ["--min-support=20"]),
        ("duplicates", {}, []),
        (
            "profile",
            {"find": ["fd", "ucc"], "tolerance": 0.02},
            ["--find=fd,ucc", "--tolerance=.02"],
        ),
        (
            "audit",
            {"protect": "continent", "min_score": 0.9},
            ["--protect=continent", "--min-score=.9"],
        ),
    ],
)
def test_each_job_gives_the_json_of_the_command(job, options, flags):
    result = getattr(rdfq, job)(COUNTRIES, **options)
    assert json.loads(result.to_json()) == command(job, COUNTRIES, *flags)


def test_validation(tmp_path):
    (shapes := tmp_path / "shapes.ttl").write_text(ONE_CODE)
    expected = command("validate", COUNTRIES, "--shapes", shapes)["results"]
    for given in (shapes, rdflib.Graph().parse(shapes)):
        validation = rdfq.validate(COUNTRIES, shapes=given)
        assert validation.conforms is False and not validation
        assert [it.to_dict() for it in validation.results] == expected
    assert rdfq.validate(COUNTRIES, shapes=rdfq.shapes(COUNTRIES, tolerance=0))


def test_discovered_rules_and_shapes_serve_as_their_files_do(tmp_path):
    data = rdfq.read(COUNTRIES)
    rules, shapes = rdfq.rules(data), rdfq.shapes(data)
    (rule_file := tmp_path / "rules.dc").write_text(rules.to_dc())
    (shape_file := tmp_path / "shapes.ttl").write_text(shapes.to_turtle())
    expected = command("audit", COUNTRIES, "--rules", rule_file, "--shapes", shape_file)
    assert json.loads(rdfq.audit(data, rules=rules, shapes=shapes).to_json()) == expected


def test_the_monitor(tmp_path):
    patch = f'A <{WORLD.Spain}> <{WORLD.code}> "SP" .\n'
    (change := tmp_path / "change.rdfp").write_text(patch)
    expected = command("audit", COUNTRIES, "--change", change)["added"]
    monitor = rdfq.Monitor(COUNTRIES)
    before = monitor.findings
    nodes = map(pyoxigraph.NamedNode, (str(WORLD.Spain), str(WORLD.code)))
    ours = [(WORLD.Spain, WORLD.code, Literal("SP"))]
    for given in (
        {"patch": patch},
        {"add": ours},
        {"add": [pyoxigraph.Triple(*nodes, pyoxigraph.Literal("SP"))]},
    ):
        effect = monitor.apply(**given)
        assert effect.conforms is False
        assert [it.to_dict() for it in effect.added] == expected
        monitor.undo()
        assert monitor.findings == before
    monitor.apply(add=ours)
    effect = monitor.apply(remove=ours)
    assert effect.conforms and [it.id for it in effect.removed] == [it["id"] for it in expected]
