//! Checks each write of an application against shapes, before it is accepted.
//!
//! `cargo run --example check_before_write`
#![allow(clippy::disallowed_macros, reason = "an example prints")]

use rdfq::overlay::Overlay;
use rdfq::shacl::{Shapes, Validator};
use rdfq::{Error, Graph, Verdict};

const PREFIXES: &str = "
    @prefix : <http://example.org/> .
    @prefix sh: <http://www.w3.org/ns/shacl#> .
    @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .";

const SHAPES: &str = "
    :LoanShape sh:targetClass :Loan ;
        sh:property [ sh:path :book ; sh:minCount 1 ; sh:class :Book ] ,
                    [ sh:path :lent ; sh:datatype xsd:date ; sh:lessThan :due ] .";

const LIBRARY: &str = "
    :emma a :Book .
    :loan1 a :Loan ; :book :emma ; :lent '2024-03-01'^^xsd:date ; :due '2024-03-22'^^xsd:date .";

/// What each write is for, what it adds and what it removes.
const WRITES: [(&str, &str, &str); 3] = [
    ("lend a new book", ":ulysses a :Book . :loan2 a :Loan ; :book :ulysses .", ""),
    (
        "mistype a date",
        ":loan1 :due '2023-03-29'^^xsd:date .",
        ":loan1 :due '2024-03-22'^^xsd:date .",
    ),
    ("delete a book that is on loan", "", ":ulysses a :Book ."),
];

fn parse(turtle: &str) -> Result<Graph, Error> {
    Graph::from_turtle(&format!("{PREFIXES}{turtle}"))
}

fn main() -> Result<(), Error> {
    let validator = Validator::new(&Shapes::from_graph(&parse(SHAPES)?)?);
    let mut library = parse(LIBRARY)?;
    for (purpose, added, removed) in WRITES {
        let mut change = Overlay::new(&library);
        for triple in parse(removed)?.triples() {
            change.remove(&triple);
        }
        for triple in parse(added)?.triples() {
            change.insert(&triple);
        }
        let impact = validator.run_on_change(&change)?;
        if impact.introduced().verdict() == Verdict::Conforms {
            println!("accepted: {purpose}");
            library = change.to_graph();
        } else {
            println!("refused: {purpose}");
            impact.introduced().results().iter().for_each(|result| println!("  {result}"));
        }
    }
    Ok(())
}
