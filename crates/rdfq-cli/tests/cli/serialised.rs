//! A result given to serde is the document that it writes.

use rdfq::extract::{Estimator, Index, Struck};
use rdfq::io::{Loader, load, read_text};
use rdfq::pipeline::{Collector, Pipeline, Schema, Table, Type};
use rdfq::{Term, dc, lake, profile, read, views};
use serde_json::Value as Json;

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/data");

macro_rules! assert_same_document {
    ($result:expr, $list:literal) => {
        let (result, mut written) = (&$result, Vec::new());
        result.write_json(&mut written).unwrap();
        let [written, serialised] = [written, serde_json::to_vec(result).unwrap()]
            .map(|json| serde_json::from_slice::<Json>(&json).unwrap());
        assert_eq!(serialised, written);
        assert!(written["version"] == 1 && written[$list][0].is_object(), "{written}");
    };
}

#[test]
fn results_serialise_as_they_are_written() -> Result<(), rdfq::BoxError> {
    let wines = load(format!("{DATA}/cellar/wines.ttl"))?;
    assert_same_document!(read::Stats::of(&wines), "by_property");
    assert_same_document!(views::Discovery::new().run(&wines)?, "views");
    assert_same_document!(profile::Profiler::new().run(&wines)?, "columns");

    let rules = dc::Discovery::new().with_mode(dc::Mode::Complete).run(&wines)?;
    assert_same_document!(rules, "rules");
    assert_same_document!(dc::Check::new().run(&wines, &rules)?, "rules");

    let notes = rdfq::io::pipeline::read_documents(format!("{DATA}/cellar/notes.jsonl"))?;
    let colour = Term::iri("http://example.org/colour");
    let estimator = Estimator::new(&wines, Index::new(notes), &colour)?;
    assert_same_document!(estimator.run(&["Clos Perdu"], &Struck::new())?, "estimates");

    let folder = format!("{DATA}/company");
    let schema = lake::Schema::parse("c.lake", &read_text(format!("{folder}/company.lake"))?)?;
    let report = lake::Check::new().run(&schema, |it| Loader::new().load_dataset(&folder, it))?;
    assert_same_document!(report, "constraints");

    let source = Pipeline::new().with_source("in", Table::new(Schema::new().with("n", Type::Text)));
    assert_same_document!(source.with_sink("out", Collector::new(), ["in"]).run()?, "steps");
    Ok(())
}
