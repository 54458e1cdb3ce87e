"""Validation, load included, beside PyPI's `shacl`; and the cost of checking a change."""

import random
import subprocess
from pathlib import Path

from harness import Bench, compare

EX = "http://example.org/"
XSD = "http://www.w3.org/2001/XMLSchema#"
TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"

SHAPES = f"""
@prefix : <{EX}> . @prefix xsd: <{XSD}> . @prefix sh: <http://www.w3.org/ns/shacl#> .
:PersonShape a sh:NodeShape ; sh:targetClass :Person ; sh:property
  [ sh:path :name ; sh:minCount 1 ; sh:maxCount 1 ; sh:datatype xsd:string ],
  [ sh:path :name ; sh:minLength 3 ; sh:maxLength 40 ],
  [ sh:path :email ; sh:pattern "^[a-z0-9]+@[a-z.]+$" ],
  [ sh:path :email ; sh:maxCount 1 ],
  [ sh:path :age ; sh:datatype xsd:integer ; sh:maxCount 1 ],
  [ sh:path :age ; sh:minInclusive 0 ; sh:maxInclusive 120 ],
  [ sh:path :born ; sh:datatype xsd:date ; sh:minCount 1 ],
  [ sh:path :born ; sh:lessThan :hired ],
  [ sh:path :hired ; sh:datatype xsd:date ],
  [ sh:path :status ; sh:in ( "active" "retired" ) ],
  [ sh:path :status ; sh:minCount 1 ],
  [ sh:path :employer ; sh:class :Company ],
  [ sh:path :employer ; sh:maxCount 1 ; sh:nodeKind sh:IRI ],
  [ sh:path :knows ; sh:class :Person ],
  [ sh:path :knows ; sh:disjoint :employer ],
  [ sh:path :motto ; sh:languageIn ( "en" "de" ) ],
  [ sh:path :motto ; sh:uniqueLang true ] .
:CompanyShape a sh:NodeShape ; sh:targetClass :Company ; sh:property
  [ sh:path :name ; sh:minCount 1 ; sh:datatype xsd:string ],
  [ sh:path :code ; sh:pattern "^C[0-9]+$" ],
  [ sh:path [ sh:inversePath :employer ] ; sh:minCount 1 ] .
"""


def write_people(path: Path, people: int) -> None:
    """Ten triples a person; one in a thousand is too old."""
    chance = random.Random(1)
    companies = people // 100
    with path.open("w") as out:
        for n in range(companies):
            out.write(f"<{EX}c{n}> {TYPE} <{EX}Company> .\n")
            out.write(f'<{EX}c{n}> <{EX}name> "Company {n}" .\n<{EX}c{n}> <{EX}code> "C{n}" .\n')
        for n in range(people):
            age, day = chance.randrange(20, 70), f"{chance.randrange(1, 13):02}-{n % 28 + 1:02}"
            facts = {
                "name": f'"Person {n}"',
                "email": f'"p{n}@example.org"',
                "age": f'"{age if n % 1000 else 200}"^^<{XSD}integer>',
                "born": f'"{2020 - age}-{day}"^^<{XSD}date>',
                "hired": f'"{2039 - age}-{day}"^^<{XSD}date>',
                "status": chance.choice(['"active"', '"retired"']),
                "employer": f"<{EX}c{n % companies}>",
                "knows": f"<{EX}p{chance.randrange(people)}>",
                "motto": f'"Motto {chance.randrange(1000)}"@en',
            }
            out.write(f"<{EX}p{n}> {TYPE} <{EX}Person> .\n")
            out.writelines(f"<{EX}p{n}> <{EX}{name}> {value} .\n" for name, value in facts.items())


def race(bench: Bench, job: str, data: Path, shapes: Path) -> None:
    ours = bench.rdfq("validate", data, "--shapes", shapes)
    work = f"print(len(shacl.validate({str(data)!r}, {str(shapes)!r}).results))"
    theirs = bench.peer("import shacl", work)
    compare(job, ours, "shacl", theirs)
    print(f"  rdfq: {ours.output.splitlines()[-1]} shacl: {theirs.output} results.")


def run(bench: Bench) -> None:
    data, shapes = bench.scratch / "people.nt", bench.scratch / "people-shapes.ttl"
    write_people(data, 100_000)
    shapes.write_text(SHAPES)
    race(bench, "validate a million generated triples", data, shapes)

    nomisma, mined = bench.unzipped("graphs/nomisma.nt.gz"), bench.scratch / "nomisma-shapes.ttl"
    bench.rdfq("shapes", nomisma, "-o", mined, repeats=1)
    race(bench, "validate nomisma against its mined shapes", nomisma, mined)

    profile = "dev" if bench.binary.parent.name == "debug" else "release"
    timer = ["cargo", "run", "--quiet", f"--profile={profile}", "--example=time_change"]
    print("a change to npg-smithsonian: ", end="", flush=True)
    subprocess.run([*timer, bench.unzipped("graphs/npg-smithsonian.nt.gz")], check=True)
