//! From `rdfq repair` through a patch to a cleaned copy.

use crate::support::{Scratch, outcome};

const TABLE: &str = "zip,city,note\r\n1,Birmingham,\"a, b\"\r\n1,Birmingham,007\r\n1,Birmingham,\r\n1,\"Brimingham\", x\r\n";

/// The exit status, and what was said on standard error.
fn rdfq(folder: &Scratch, arguments: &str) -> (i32, String) {
    let (status, _, messages) = outcome(&mut folder.rdfq(arguments));
    (status, messages)
}

#[test]
fn a_cleaned_table_differs_only_in_the_repaired_cell() {
    let at =
        &Scratch::with(&[("t.csv", TABLE), ("r.dc", "DENY a.zip = b.zip AND a.city != b.city")]);
    assert_eq!(rdfq(at, "repair t.csv --rules r.dc --format patch -o p.rdfp --cleaned c.csv").0, 0);
    assert_eq!(rdfq(at, "apply t.csv --patch p.rdfp -o a.csv").0, 0);
    let expected = TABLE.replace("Brim", "Birm");
    assert_eq!([at.read("c.csv"), at.read("a.csv")], [expected.clone(), expected]);
    assert!(rdfq(at, "apply t.csv --patch p.rdfp -o t.csv").1.contains("never overwritten"));
}

#[test]
fn a_stale_patch_is_refused_whole_unless_asked() {
    let patch = "D <u:a> <u:p> <u:gone> .\nA <u:b> <u:p> <u:y> .\n";
    let at = &Scratch::with(&[("g.nt", "<u:a> <u:p> <u:x> .\n"), ("p.rdfp", patch)]);
    let (status, message) = rdfq(at, "apply g.nt --patch p.rdfp -o out.nt");
    assert!(
        status == 2
            && message.contains("<u:gone>")
            && !std::path::Path::new(&at.path("out.nt")).exists()
    );
    let (status, message) = rdfq(at, "apply g.nt --patch p.rdfp -o out.nt --skip-stale");
    assert_eq!((status, message.as_str()), (0, "stale: p.rdfp:1: D <u:a> <u:p> <u:gone> .\n"));
    assert_eq!(at.read("out.nt"), "<u:a> <u:p> <u:x> .\n<u:b> <u:p> <u:y> .\n");
}

#[test]
#[ignore = "needs Python with pyoxigraph"]
fn the_update_leaves_a_store_as_the_cleaned_copy_does() {
    let mut data = String::new();
    for (number, node) in
        ["<u:a>", "<u:b>", "<u:c>", "<u:d>", "<u:e>", "_:f", "_:g"].iter().enumerate()
    {
        let city = [
            "Birmxngham",
            "Birmingham",
            "Birmingham",
            "Birmingham",
            "Birmingham",
            "Birmingham",
            "Brimingham",
        ][number];
        data += &format!(
            "<u:shop{number}> <u:at> {node} <u:g> .\n{node} <u:zip> \"1\" <u:g> .\n{node} <u:city> \"{city}\" <u:g> .\n"
        );
    }
    let at =
        &Scratch::with(&[("g.nq", &data), ("r.dc", "DENY a.zip = b.zip AND a.city != b.city")]);
    assert_eq!(rdfq(at, "repair g.nq --rules r.dc --format sparql -o u.rq --cleaned c.nq").0, 0);
    assert_eq!(at.read("c.nq").matches("Birmingham").count(), 7);
    let script = "
import pyoxigraph as ox
store = ox.Store()
store.load(path='g.nq')
store.update(open('u.rq').read())
updated, cleaned = ox.Dataset(store), ox.Dataset(ox.parse(path='c.nq'))
for dataset in updated, cleaned:
    dataset.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
assert set(updated) == set(cleaned)
";
    assert_cmd::Command::new("python")
        .current_dir(at.path(""))
        .args(["-c", script])
        .assert()
        .success();
}
