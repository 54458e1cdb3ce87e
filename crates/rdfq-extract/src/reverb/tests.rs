use crate::{OpenTriples, Sentences};
use rdfq_core::pipeline::{Collector, Pipeline, Row, Schema, Table, Type};

fn found(documents: &[&str], stage: OpenTriples) -> String {
    let mut table = Table::new(Schema::new().with("text", Type::Text));
    documents.iter().for_each(|&text| table.push([text.into()]).unwrap());
    let rows = Collector::new();
    let summary = Pipeline::new()
        .with_source("text", table)
        .with_stage("sentences", Sentences::new(), ["text"])
        .with_stage("open", stage, ["sentences"])
        .with_sink("rows", rows.clone(), ["open"])
        .run();
    assert!(summary.unwrap().steps().iter().all(|it| it.failures() == 0));
    let shown = |row: Row<'_>| {
        let literal = || {
            row.term("object").unwrap().to_string().replace("http://www.w3.org/2001/XMLSchema#", "")
        };
        let object = row.text("object_name").map_or_else(|_| literal(), str::to_owned);
        format!(
            "{} | {} | {object}",
            row.text("subject_name").unwrap(),
            row.text("relation").unwrap()
        )
    };
    Vec::from_iter(rows.table().rows().map(shown)).join("; ")
}

fn check(cases: &[(&str, &str)]) {
    let wrong = cases
        .iter()
        .map(|it| (it, found(&[it.0], OpenTriples::new())))
        .filter(|(it, found)| it.1 != found);
    let wrong = Vec::from_iter(wrong.map(|(it, found)| format!("{}\n    {found}", it.0)));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_relation_is_a_verb_with_or_without_a_noun_and_a_preposition() {
    check(&[
        ("Acme acquired Bolt & Co.", "Acme | acquired | Bolt & Co"),
        (
            "Bo is a Swiss former mayor of Bern.",
            r#"Bo | is | "Swiss former mayor"; Bo | is former mayor of | Bern"#,
        ),
        (
            "Bo is the Asia Editor for Acme.",
            "Bo | is | Asia Editor; Bo | is Asia Editor for | Acme",
        ),
        ("Ada presented Bo with Excalibur.", "Ada | presented Bo with | Excalibur"),
        ("Bern is the capital of Switzerland.", "Bern | is capital of | Switzerland"),
        ("Ely is a town in the Isle of Ely.", "Ely | is town in | Isle of Ely"),
        (
            "A. R. Rahman (born 1967) is an Indian composer.",
            r#"A. R. Rahman | is | "Indian composer""#,
        ),
        ("Bern has a population of 134,794.", r#"Bern | has population of | "134794"^^<integer>"#),
        (
            "Ada was born on December 10, 1815 and died in 1852.",
            r#"Ada | was born on | "1815-12-10"^^<date>; Ada | died in | "1852"^^<gYear>"#,
        ),
        ("Ada died on 31 February 1852.", r#"Ada | died on | "31 February 1852""#),
        (
            "In 1990, Acme was sold to Bolt.",
            r#"Acme | was sold to | Bolt; Acme | was sold in | "1990"^^<gYear>"#,
        ),
    ]);
}

#[test]
fn the_subject_is_found_past_what_stands_between() {
    check(&[
        ("The mayor of Paris visited Rome.", "The mayor of Paris | visited | Rome"),
        ("Ada, who lives in Ely, visited Rome.", "Ada | lives in | Ely; Ada | visited | Rome"),
        (
            "Founded in Oslo, Acme makes bolts.",
            "Acme | was founded in | Oslo; Acme | makes | bolts",
        ),
        ("Acme is a firm that makes bolts.", r#"Acme | is | "firm"; Acme | makes | bolts"#),
        (
            "The painter Mira Holt lives in Ely.",
            r#"Mira Holt | is | "painter"; Mira Holt | lives in | Ely"#,
        ),
        ("Ada visited Rome and Bo visited Bern.", "Ada | visited | Rome; Bo | visited | Bern"),
    ]);
}

#[test]
fn a_pronoun_or_a_short_name_stands_for_a_subject_of_its_own_document() {
    check(&[
        (
            "Norvale Bank is in Oslo. It owns Acme. The bank sold Bolt.",
            "Norvale Bank | is in | Oslo; Norvale Bank | owns | Acme; Norvale Bank | sold | Bolt",
        ),
        ("Mira Holt left. She met Bo. He met Al.", "Mira Holt | met | Bo"),
        ("Mira Holt and Tom Reed left. He met Bo.", ""),
        ("Acme built a mill. It burned in 1990.", r#"Acme | built | "a mill""#),
    ]);
    let apart = found(&["Mira Holt left.", "She met Bo. Holt met Al."], OpenTriples::new());
    assert_eq!(apart, "She | met | Bo; Holt | met | Al");
}

#[test]
fn what_is_not_asserted_gives_nothing() {
    let sentences = [
        "Ada was not born in Paris.",
        "Ada didn't visit Rome.",
        "Ada did not visit Rome or meet Bo.",
        "Ada may have visited Rome.",
        "Ada is said to have visited Rome.",
        "Ada failed to win Wimbledon.",
        "Perhaps Ada visited Rome.",
        "Ada allegedly robbed Acme and bribed Bo.",
        "Neither Ada nor Bo visited Rome.",
        "No mayor visited Rome.",
        "Acme has no offices in Rome.",
        "If Ada visited Rome, Bo met Al.",
        "Bo met Al if Ada visited Rome.",
        "According to Bo, Ada visited Rome.",
        "The rumour that Ada visited Rome is false.",
        "Bo denies Ada visited Rome.",
        "Ada visited Rome?",
        "Clients MUST NOT send Cookies.",
        "Hay un nuevo mercado de bebidas que prometen beneficios en Lima.",
        ", who was",
    ];
    check(&sentences.map(|it| (it, "")));
}

#[test]
fn what_is_reported_stays_the_speakers_words() {
    check(&[
        ("Bo said that Ada visited Rome.", r#"Bo | said that | "Ada visited Rome""#),
        ("Ada visited Rome, Bo said.", r#"Bo | said | "Ada visited Rome""#),
        (
            "\"Ada has left Rome,\" said Bo, a painter.",
            r#"Bo | is | "painter"; Bo | said | "Ada has left Rome""#,
        ),
    ]);
}

#[test]
fn common_nouns_can_be_left_out() {
    let text = ["The company employs 400 people. Mira Holt left. She met Bo."];
    assert_eq!(found(&text, OpenTriples::new().with_names_only(true)), "Mira Holt | met | Bo");
    assert_eq!(found(&text, OpenTriples::new().with_min_confidence(0.8)), "Mira Holt | met | Bo");
}

#[test]
fn no_row_of_words_panics_or_takes_long() {
    let words = "Ada Bo Holt Dr. the a no his it she they who which that and or but , , . ; : ( ) \" ' 's n't - $ 4 1990 May \
        is was has will not never said founded born called running to of in by between after very big red bank works only é";
    let (words, mut rng) = (Vec::from_iter(words.split_whitespace()), fastrand::Rng::with_seed(1));
    let mut row = |length| {
        String::from_iter((0..length).flat_map(|_| [words[rng.usize(..words.len())], " "]))
    };
    let mut texts = Vec::from_iter((0..20_000).map(|it| row(1 + it % 14)));
    texts.extend(
        words
            .iter()
            .flat_map(|it| [format!("Ada met {it} ").repeat(2000), format!("{it} ").repeat(2000)]),
    );
    assert!(
        !found(&Vec::from_iter(texts.iter().map(String::as_str)), OpenTriples::new()).is_empty()
    );
}
