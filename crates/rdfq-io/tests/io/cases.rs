//! Files as real programs write them.

use rdfq_core::{Error, Graph};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases");

/// Each value as `name=text:type`, by property and then entity.
fn values(graph: Result<Graph, Error>) -> String {
    let name = |iri: &str| iri.rsplit(['#', '/', ':']).next().unwrap().to_owned();
    let value = |it: rdfq_core::Triple| {
        let property = it.property().column().unwrap_or_else(|| name(it.property().text()));
        format!(
            "{property}={}:{}",
            it.object().text(),
            it.object().datatype().map_or("link".into(), name)
        )
    };
    graph.map_or_else(
        |error| error.to_string(),
        |graph| Vec::from_iter(graph.triples().map(value)).join(" "),
    )
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (name, expected) in cases {
        let found = values(rdfq_io::load(format!("{CASES}/{name}")));
        assert!(found.contains(expected), "{name}: {found}");
    }
}

#[test]
fn packed_files_xml_and_json_ld() {
    check(&[
        ("pad.nt.gz", "p=v:string"),
        ("x.nt.xz", "p=v:string"),
        ("a.nt.zip", "p=v:string"),
        ("cr.rdf", "p=line\nnext:string"),
        ("cr2.rdf", "p=line\nnext:string"),
    ]);
    assert_eq!(values(rdfq_io::load(format!("{CASES}/typo.jsonld"))), "name=x:string");
}

#[test]
fn tables_of_text() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text, expected) in [
        (
            "a.csv",
            "name,n\n\"The \\\"City\\\" Port\",1\n\"C:\\\",2\n",
            "name=The \"City\" Port:string name=C:\\:string",
        ),
        (
            "b.csv",
            "month\n11/01/2015\n12/01/2015\n01/01/2016\n",
            "month=2015-11-01:date month=2015-12-01:date",
        ),
        (
            "c.csv",
            "day\n01/01/2015\n01/02/2015\n01/03/2015\n",
            "could have its day or its month first",
        ),
        ("d.json", "[{\"a\": 1},\n {\"a\": 2}]", "a=1:integer a=2:integer"),
        ("e.jsonl", "{\"a\": NaN, \"b\": \"NaN\"}\n{\"a\": 1.5}", "a=1.5:decimal b=NaN:string"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
        let found = values(rdfq_io::load(folder.path().join(name)));
        assert!(found.contains(expected), "{name}: {found}");
    }
}

#[test]
#[cfg(feature = "xlsx")]
fn workbooks() {
    check(&[
        ("number_beside_commas.xlsx", "price=3.75:decimal weight=1.125:decimal"),
        ("merged_body.xlsx", "region=North:string region=North:string region=North:string"),
        ("merged_header.xlsx", "Sales Q1=3:integer Sales Q2=2:integer"),
        ("formula_uncached.xlsx", "the formula in row 2, column 3 has no stored value"),
        ("formats.xlsx", "dur=PT30H0M0S:duration dur=-PT1H30M0S:duration"),
        ("formats.xlsx", "when=2021-04-04T00:00:00:dateTime zip=00501:string"),
        ("midnight.xlsx", "when=2021-04-03T00:00:00:dateTime"),
    ]);
}

#[test]
#[cfg(feature = "parquet")]
fn parquet_files_and_folders() {
    check(&[
        ("p_c_brotli.parquet", "=r:string"),
        ("p_code.parquet", "=1e5:string"),
        ("p_dec0.parquet", "=12:decimal"),
        ("p_dur.parquet", "S:duration"),
        ("p_far.parquet", "=294247-01-10T04:00:54.775807:dateTime"),
        ("p_time_ns.parquet", "=14:30:05.123456:time"),
        ("p_ts_ns.parquet", "=2021-04-03T14:30:05.123456:dateTime"),
        ("p_ts_us.parquet", "=2021-04-03T14:30:05.123456:dateTime"),
        ("hive", "year=2020:integer"),
    ]);
    for folder in ["hive", "spark"] {
        let graph = rdfq_io::load(format!("{CASES}/{folder}")).unwrap();
        assert!(
            graph.store().provenance().tables.len() == 1 && graph.load_notes().is_empty(),
            "{folder}"
        );
    }
}

#[test]
#[cfg(feature = "sqlite")]
fn sqlite_files() {
    check(&[(
        "shop.sqlite",
        "at=2024-01-05T10:00:00:dateTime d=1.5:decimal day=2024-01-05:date f=2.5E0:double id=1:integer ok=true:boolean price=0.99:decimal",
    )]);
}
