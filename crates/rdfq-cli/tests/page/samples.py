"""Data with known faults."""

from pathlib import Path

COUNTRIES = (Path(__file__).parents[4] / "examples/data/countries.ttl").read_text()
PREFIXES = "@prefix : <http://example.org/> . @prefix foaf: <http://xmlns.com/foaf/0.1/> .\n"
MARKUP = "</script><script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"


def towns():
    """Three slips for Jefferson and ten for Marshall, a weight in grams, and two thin columns."""
    lines = ["id,zip,county,weight,note,spare," + ",".join(f"c{n}" for n in range(12))]
    for row in range(1, 401):
        county = ["Jefferson", "Marshall", "Etowah", "Calhoun"][row % 4]
        county = {28: "Jefxerson", 128: "Jeffersen", 280: "Jefferzon"}.get(row, county)
        county = f"Mar{'bcdfgjkmpq'[row // 40]}hall" if row % 40 == 1 else county
        weight = 71_000 if row == 99 else 60 + row * 7 % 23
        note, rest = "x" * (row % 10 == 0), ",".join(["same"] * 12)
        lines.append(f"k{row},Z{row % 4},{county},{weight},{note},,{rest}")
    return "\n".join(lines) + "\n"


def people():
    """A property misspelt three times, an encoded name, and a long text that ends in a space."""
    uses = "".join(f':p{n} foaf:nmae "Person {n}" .\n' for n in range(3))
    name = "<http://example.org/R%C3%B6ntgen>"
    long = "word " * 40
    facts = f'foaf:name " Wilhelm" ; foaf:nick "Willi " ; foaf:title "{long}"'
    return f"{PREFIXES}{uses}{name} {facts} .\n"
