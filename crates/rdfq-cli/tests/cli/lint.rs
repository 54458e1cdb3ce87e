//! `rdfq lint`

use crate::support::{Scratch, corpus, error, items, json, rdfq};
use serde_json::Value as Json;

fn lint(name: &str) -> Json {
    json("lint", corpus(&format!("graphs/{name}")), &[])
}

/// The findings whose `key` has `part` in its text.
fn with<'a>(report: &'a Json, key: &str, part: &str) -> Vec<&'a Json> {
    let findings = items(report, "findings").iter();
    findings
        .filter(|finding| finding[key].as_str().is_some_and(|text| text.contains(part)))
        .collect()
}

/// The findings of the one group that has `part` in its sentence.
fn group<'a>(report: &'a Json, part: &str) -> Vec<&'a Json> {
    let groups = items(report, "groups").iter();
    let groups =
        Vec::from_iter(groups.filter(|group| group["text"].as_str().unwrap().contains(part)));
    assert_eq!(groups.len(), 1, "{part}");
    with(report, "group", groups[0]["id"].as_str().unwrap())
}

fn fix(finding: &Json) -> &str {
    finding["fix"]["value"].as_str().or(finding["fix"]["property"].as_str()).unwrap()
}

#[test]
fn its_patch_makes_the_data_pass() {
    let folder = Scratch::new();
    let data = folder.file("g.ttl", "<urn:a b> <http://xmlns.com/foaf/0.1/nmae> 'Ada ' .");
    let [patch, mended] = ["g.rdfp", "mended.nt"].map(|name| folder.path(name));
    let run = rdfq().args(["lint", &data]).assert().code(1).stderr("");
    let text = String::from_utf8_lossy(&run.get_output().stdout);
    assert!(text.contains("error[unknown-term]: foaf:nmae does not exist; foaf:name is"), "{text}");
    rdfq().args(["lint", &data, "--format", "patch", "-o", &patch]).assert().code(1);
    rdfq().args(["apply", &data, "--patch", &patch, "-o", &mended]).assert().code(0);
    rdfq().args(["lint", &mended]).assert().code(0).stdout("No faults found.\n");
    let all = "unknown-term,invalid-iri,outer-white-space";
    rdfq().args(["lint", &data, "--without", all]).assert().code(0);
    assert!(error(&["lint", &data, "--without", "cycles"]).contains("the nearest is cycle"));
}

#[test]
fn it_reads_an_ontology() {
    let folder = Scratch::new();
    let data = folder.file("g.ttl", "<urn:a> a <http://e.org/Persn> .");
    let ontology =
        folder.file("o.ttl", "<http://e.org/Person> a <http://www.w3.org/2002/07/owl#Class> .");
    let report = json("lint", &data, &["--ontology", &ontology]);
    assert_eq!(fix(group(&report, "not in the ontology")[0]), "<http://e.org/Person>");
}

#[test]
#[ignore = "needs the corpus"]
fn nobel_has_a_broken_prefix_a_wrong_datatype_and_html_entities() {
    let report = lint("nobel-laureates.ttl");
    let in_owl = group(&report, "<http://www.w3.org/2002/07/owl> lacks its final #");
    assert_eq!(in_owl.len(), 2230);
    assert!(in_owl.iter().all(|finding| fix(finding).contains("/2002/07/owl#")));
    let dates = group(&report, "xsd:dateTimes, which does not exist; xsd:date fits them");
    assert_eq!(dates.len(), 1465);
    assert!(dates.iter().all(|finding| fix(finding).ends_with("#date>")));
    let names = with(&report, "value", "\"J&uuml;lich\"");
    assert!(names[0]["kind"] == "html-entity" && fix(names[0]).starts_with("\"Jülich\""));

    let (folder, data) = (Scratch::new(), corpus("graphs/nobel-laureates.ttl"));
    let [patch, mended] = ["g.rdfp", "mended.nt"].map(|name| folder.path(name));
    rdfq().args(["lint", "--format", "patch", "-o", &patch]).arg(&data).assert().code(1);
    rdfq().args(["apply", "--patch", &patch, "-o", &mended]).arg(&data).assert().code(0);
    let after = json("lint", &mended, &[]);
    for kind in ["mistyped-namespace", "ill-typed", "html-entity"] {
        assert_eq!(with(&after, "kind", kind), [&Json::Null; 0]);
    }
    // schema.org has no such property, and none that is surely meant.
    assert_eq!(
        with(&after, "kind", "unknown-term"),
        with(&after, "property", "schema.org/awarded")
    );
}

#[test]
#[ignore = "needs the corpus"]
fn nomisma_has_slips_loops_and_padded_decimals() {
    let report = lint("nomisma.nt");
    assert!(fix(with(&report, "property", "core#defintion")[0]).ends_with("core#definition"));
    assert_eq!(fix(with(&report, "value", "/id/valenica>")[0]), "<http://nomisma.org/id/valencia>");
    let loops = with(&report, "kind", "self-loop");
    assert!(loops.iter().any(|finding| finding["entity"] == "<http://nomisma.org/id/umayyads>"));
    assert_eq!(group(&report, "xsd:decimal are padded with white space").len(), 21);
    // Several broader concepts for one are no fault, unless one is above another.
    let kinds = ["self-loop", "replaced-link", "redundant-broader"];
    for finding in with(&report, "property", "core#broader") {
        assert!(kinds.iter().any(|it| finding["kind"] == *it), "{finding}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_portrait_gallery_has_placeholders_and_short_years_but_no_dangling_link_to_getty() {
    let report = lint("npg-smithsonian.nt");
    assert_eq!(group(&report, "“NULL”").len(), 18);
    assert_eq!(with(&report, "kind", "ill-typed").len(), 4);
    // Four pairs of people who were entered twice are told by their Getty record.
    let to_getty = with(&report, "value", "getty.edu");
    assert!(to_getty.iter().all(|finding| finding["kind"] == "shared-match"), "{to_getty:?}");
    assert!(with(&report, "kind", "-link").is_empty());
}

#[test]
#[ignore = "needs the corpus"]
fn iswc_has_home_pages_with_no_scheme() {
    let report = lint("iswc-2012-complete.rdf");
    assert_eq!(
        Vec::from_iter(with(&report, "kind", "missing-scheme").into_iter().map(fix)),
        [
            "<http://research.microsoft.com/~evelynev>",
            "<http://www.cs.purdue.edu/homes/jv>",
            "<http://www.uni-koblenz.de/~staab>",
        ]
    );
}

#[test]
#[ignore = "needs the corpus"]
fn clean_tables_have_no_findings() {
    for name in ["beers", "flights", "hospital", "tax"] {
        let report = json("lint", corpus(&format!("tables/repair/{name}/clean.csv")), &[]);
        assert_eq!(items(&report, "findings").first(), None, "{name}");
    }
}
