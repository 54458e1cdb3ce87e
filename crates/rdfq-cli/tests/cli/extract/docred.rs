//! Slot filling and feedback on Re-DocRED, whose mentions and their types are given.

use crate::support::{corpus_text, items};
use rdfq::dc::Rules;
use rdfq::extract::{Constructor, Feedback, Lineage, Mention, SlotFiller};
use rdfq::io::models::NeuralAnswerer;
use rdfq::pipeline::{Collector, Pipeline, Row, Schema, Stage, Table, Type, Value, Vet};
use rdfq::shacl::Shapes;
use rdfq::{Audit, Graph};
use serde_json::Value as Json;
use std::collections::BTreeSet;

const PROPERTIES: [&str; 10] =
    ["P27", "P800", "P463", "P569", "P3373", "P570", "P1441", "P1344", "P40", "P19"];
const RULES: &str = "VERSION 2\nDENY a.<urn:property:P569> >= a.<urn:property:P570>";
/// The first documents, on which the schema and the thresholds were chosen.
const TUNED_ON: usize = 100;

/// The document, the property, and the two entities, each as its number or else its text.
type Fact = (usize, String, [String; 2]);

fn words(document: &Json, mention: &Json) -> [String; 2] {
    let all = Vec::from_iter(
        document["sents"][mention["sent_id"].as_u64().unwrap() as usize]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it.as_str().unwrap()),
    );
    let [start, end] = [0, 1].map(|at| mention["pos"][at].as_u64().unwrap() as usize);
    [String::from_iter(all[..start].iter().flat_map(|it| [it, " "])), all[start..end].join(" ")]
}

fn sentences(documents: &[Json]) -> Table {
    let places = [
        ("document", Type::Text),
        ("sentence", Type::Text),
        ("start", Type::Integer),
        ("end", Type::Integer),
    ];
    let mut table = Table::new(
        places
            .into_iter()
            .fold(Schema::new(), |all, (name, kind)| all.with(name, kind))
            .with_all(&Mention::schema()),
    );
    for (number, document) in documents.iter().enumerate() {
        let mut start = 0;
        for (at, sentence) in items(document, "sents").iter().enumerate() {
            let text =
                Vec::from_iter(sentence.as_array().unwrap().iter().map(|it| it.as_str().unwrap()))
                    .join(" ");
            let mentions =
                items(document, "vertexSet").iter().flat_map(|it| it.as_array().unwrap());
            let mentions =
                BTreeSet::from_iter(mentions.filter(|it| it["sent_id"] == at).map(|it| {
                    let [before, name] = words(document, it);
                    (before.len(), before.len() + name.len(), it["type"].as_str().unwrap())
                }));
            let (starts, ends) = mentions
                .iter()
                .map(|it| (Value::from(it.0), Value::from(it.1)))
                .unzip::<_, _, Vec<_>, Vec<_>>();
            let lists = [
                Value::from_iter(starts),
                Value::from_iter(ends),
                Value::Null,
                mentions.iter().map(|it| Value::from(it.2)).collect(),
                Value::Null,
                Value::Null,
            ];
            table
                .push(
                    [
                        number.to_string().into(),
                        text.as_str().into(),
                        start.into(),
                        (start + text.len()).into(),
                    ]
                    .into_iter()
                    .chain(lists),
                )
                .unwrap();
            start += text.len() + 1;
        }
    }
    table
}

/// "13 March 1963" as "1963-03-13".
fn as_date(name: &str) -> String {
    let months =
        ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    let numbers = Vec::from_iter(
        name.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse::<usize>().ok()),
    );
    let (year, day) = (numbers.iter().find(|&&it| it > 31), numbers.iter().find(|&&it| it <= 31));
    let month = months.iter().position(|it| name.contains(it)).map(|it| it + 1);
    Vec::from_iter(
        [year.copied(), month, day.copied()].into_iter().flatten().map(|it| format!("{it:02}")),
    )
    .join("-")
}

fn fact(documents: &[Json], names: &Graph, row: Row<'_>) -> Option<Fact> {
    let property = row.term("predicate").unwrap().text().strip_prefix("urn:property:")?;
    let number: usize = row.text("document").unwrap().parse().unwrap();
    let entity = |column| {
        let term = row.term(column).unwrap();
        let label = names
            .objects(term, &rdfq::Term::iri("http://www.w3.org/2000/01/rdf-schema#label"))
            .next();
        let name = label.as_ref().unwrap_or(term).text();
        let is_it = |it: &Json| {
            let [_, words] = words(&documents[number], it);
            words == name || it["type"] == "TIME" && as_date(&words) == name
        };
        let found = items(&documents[number], "vertexSet")
            .iter()
            .position(|it| it.as_array().unwrap().iter().any(is_it));
        found.map_or(name.to_owned(), |it| it.to_string())
    };
    Some((number, property.into(), ["subject", "object"].map(entity)))
}

fn through(rows: &Table, stage: impl Stage + 'static) -> Table {
    let kept = Collector::new();
    let pipeline =
        Pipeline::new().with_source("text", rows.clone()).with_stage("fill", stage, ["text"]);
    pipeline.with_sink("kept", kept.clone(), ["fill"]).run().unwrap();
    kept.table()
}

/// The precision, the recall, F1 and the number of right facts.
fn score(
    title: &str,
    found: &BTreeSet<Fact>,
    gold: &BTreeSet<Fact>,
    is_counted: impl Fn(&Fact) -> bool,
) -> [f64; 4] {
    let [right, found, gold] = [&(found & gold), found, gold]
        .map(|it| it.iter().filter(|it| is_counted(it)).count() as f64);
    let scores = [right / found, right / gold, 2.0 * right / (found + gold), right];
    println!(
        "{title}: precision {:.3}, recall {:.3}, F1 {:.3}; {right} right of {found} found and {gold} labelled",
        scores[0], scores[1], scores[2]
    );
    scores
}

/// The first eight documents, or as many as `RDFQ_THOROUGH` says. All 500 take 40 CPU-minutes,
/// and their answers are then kept in the target folder.
#[test]
#[ignore = "needs the corpus and a model"]
fn ten_properties_are_filled_and_feedback_makes_them_more_precise() {
    let mut documents: Vec<Json> =
        serde_json::from_str(&corpus_text("text/re-docred-dev.json")).unwrap();
    let count = std::env::var("RDFQ_THOROUGH")
        .map_or(8, |it| it.parse().ok().filter(|&it| it > 1).unwrap_or(documents.len()));
    documents.truncate(count);
    let labels = documents
        .iter()
        .enumerate()
        .flat_map(|(number, it)| items(it, "labels").iter().map(move |it| (number, it)));
    let mut gold = BTreeSet::from_iter(labels.map(|(number, it)| {
        (number, it["r"].as_str().unwrap().to_owned(), ["h", "t"].map(|end| it[end].to_string()))
    }));
    gold.retain(|it| PROPERTIES.contains(&&*it.1));

    let schema = Graph::from_turtle(include_str!("people.ttl")).unwrap();
    let mut answerer = NeuralAnswerer::load(NeuralAnswerer::DEFAULT).unwrap();
    if count > 8 {
        answerer =
            answerer.with_cache(concat!(env!("CARGO_TARGET_TMPDIR"), "/docred.jsonl")).unwrap();
    }
    let filled = through(&sentences(&documents), SlotFiller::new(&schema, answerer).unwrap());
    let triples = through(&filled, Constructor::default());
    let graph = triples.to_graph().unwrap();
    let facts = |rows: &Table| {
        BTreeSet::from_iter(rows.rows().filter_map(|it| fact(&documents, &graph, it)))
    };
    let found = facts(&triples);
    PROPERTIES
        .iter()
        .for_each(|&property| _ = score(property, &found, &gold, |it| it.1 == property));
    score("not tuned on", &found, &gold, |it| it.0 >= TUNED_ON);
    let [precision, _, f1, right] = score("all", &found, &gold, |_| true);

    let shapes = Shapes::from_graph(&schema).unwrap();
    let audit = Audit::new()
        .with_shapes(shapes.clone())
        .with_rules(Rules::parse("rules", RULES, &graph).unwrap());
    let feedback =
        Feedback::new(&Lineage::from_table(&triples).unwrap(), audit.run(&graph).unwrap().list());
    feedback.write(std::io::stdout()).unwrap();
    let vet = Vet::new().with_shapes(shapes).with_rules("rules", RULES);
    score("vetted", &facts(&through(&triples, vet.clone())), &gold, |_| true);
    let kept = facts(&through(&through(&triples, feedback.with_min_precision(0.7)), vet));
    let [better, _, _, still_right] = score("recalibrated and vetted", &kept, &gold, |_| true);
    assert!(f1 >= 0.25 && kept.len() < found.len() && still_right > right / 2.0);
    // A few documents give too few facts for an extractor's precision to be measured.
    if count > TUNED_ON {
        assert!(better > precision && still_right >= 0.85 * right);
    }
}
