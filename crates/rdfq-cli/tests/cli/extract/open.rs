//! Open triples.

use super::{ROWS, extract, rows, run, text};
use crate::support::{Scratch, corpus_text};
use serde_json::{Value as Json, json};
use std::collections::HashMap;

/// The relation, the subject and the object, as words.
fn tuple(row: &Json) -> [String; 3] {
    let literal = || {
        rdfq::Graph::from_turtle(&format!("<urn:s> <urn:p> {} .", text(&row["object"])))
            .unwrap()
            .triples()
            .next()
            .unwrap()
            .object()
            .text()
            .to_owned()
    };
    [
        text(&row["relation"]),
        text(&row["subject_name"]),
        row["object_name"].as_str().map_or_else(literal, str::to_owned),
    ]
}

#[test]
fn only_what_a_text_asserts_is_extracted() {
    let folder = Scratch::with(&[("a.txt", include_str!("../../cases/hedges.txt"))]);
    run(&mut extract(
        &folder,
        &format!(
            r#"{{ use = "files", paths = "a.txt" }}, {{ use = "sentences" }}, {{ use = "open-triples" }}, {ROWS}"#
        ),
    ));
    let found = Vec::from_iter(
        rows(&folder)
            .iter()
            .map(tuple)
            .map(|[relation, subject, object]| format!("{subject} | {relation} | {object}")),
    );
    let expected = [
        "Norvale Bank | has said that | rates will fall",
        "Mira Holt | was nominated for | Arts and Letters Prize",
        "Mira Holt | is | painter",
        "Mira Holt | was born in | Bergen",
        "Mira Holt | studied at | Tern College",
        "Norvale Bank | has offices in | Oslo",
        "Norvale Bank | has offices in | Bergen",
        "Norvale Bank | has offices in | Lund",
        "Norvale Bank | acquired | Tern Labs",
        "Norvale Bank | acquired Tern Labs for | $4 million",
        "Norvale Bank | acquired Tern Labs in | 2019",
        "Aspirin | inhibits | cyclooxygenase",
        "The company | employs | 400 people",
        "Mira Holt | founded | Tern Labs",
        "Tom Reed | founded | Tern Labs",
        "Tern Labs | was founded by | Mira Holt",
        "Tern Labs | is based in | Oslo",
        "Mira Holt | is chief executive of | Tern Labs",
        "Mira Holt | resigned on | Monday",
    ];
    assert_eq!(found, expected);
}

#[test]
fn the_company_of_one_document_is_not_that_of_another() {
    let folder = Scratch::with(&[
        ("a.txt", "The company owns Acme. The company owns Bolt."),
        ("b.txt", "The company owns Acme."),
    ]);
    let steps = r#"{ use = "files", paths = ["a.txt", "b.txt"] }, { use = "sentences" }, { use = "open-triples" }, { use = "triples" }"#;
    run(&mut extract(&folder, &format!("{steps}, {ROWS}")));
    let owning = rows(&folder).into_iter().filter(|it| text(&it["predicate"]).contains("owns"));
    let [one, same, other] = &Vec::from_iter(owning.map(|it| text(&it["subject"])))[..] else {
        panic!()
    };
    assert!(one == same && one != other);
}

/// CaRB's precision and recall of one tuple against a labelled one: the words that they share, slot
/// by slot, if their relations share any. A verb of saying may have its arguments either way round.
fn overlap(gold: &[String], found: &[String; 3]) -> (f64, f64) {
    let one_way = |order: [usize; 3]| {
        let (mut shared, mut ours, mut theirs) = (0, 0, 0);
        for (gold, slot) in gold.iter().zip(order) {
            let mut words = Vec::from_iter(found[slot].split_whitespace());
            (ours, theirs) = (ours + words.len(), theirs + gold.split_whitespace().count());
            shared += gold
                .split_whitespace()
                .filter_map(|it| {
                    Some(words.swap_remove(words.iter().position(|word| *word == it)?))
                })
                .count();
            if shared == 0 {
                return (0.0, 0.0);
            }
        }
        (shared as f64 / ours as f64, shared as f64 / theirs as f64)
    };
    let is_speech = ["said", "told", "added", "adds", "says"].iter().any(|it| gold[0].contains(it));
    let (straight, turned) = (one_way([0, 1, 2]), one_way([0, 2, 1]));
    if is_speech && turned > straight { turned } else { straight }
}

/// Each labelled tuple takes its best recall. For precision, tuples are paired off greedily.
fn f1(
    title: &str,
    sentences: &[&str],
    gold: &HashMap<&str, Vec<Vec<String>>>,
    rows: &[Json],
) -> f64 {
    let (mut precision, mut recall, mut found_count, mut gold_count) = (0.0, 0.0, 0, 0);
    for (number, gold) in
        sentences.iter().enumerate().filter_map(|(number, it)| Some((number, gold.get(it)?)))
    {
        let document = number.to_string();
        let found = Vec::from_iter(rows.iter().filter(|it| it["document"] == document).map(tuple));
        let pairs = (0..gold.len()).flat_map(|one| (0..found.len()).map(move |other| (one, other)));
        let mut pairs = Vec::from_iter(
            pairs.map(|(one, other)| (one, other, overlap(&gold[one], &found[other]))),
        );
        recall += (0..gold.len())
            .map(|one| pairs.iter().filter(|it| it.0 == one).map(|it| it.2.1).fold(0.0, f64::max))
            .sum::<f64>();
        pairs.sort_by(|one, other| other.2.0.total_cmp(&one.2.0));
        while let Some(&(one, other, (best, _))) = pairs.first() {
            precision += best;
            pairs.retain(|it| it.0 != one && it.1 != other);
        }
        (found_count, gold_count) = (found_count + found.len(), gold_count + gold.len());
    }
    let (precision, recall) = (precision / found_count as f64, recall / gold_count as f64);
    let f1 = 2.0 * precision * recall / (precision + recall);
    println!("{title}: precision {precision:.3}, recall {recall:.3}, F1 {f1:.3}");
    f1
}

/// The rules were written on the odd lines, and this scores the even ones.
#[test]
#[ignore = "needs the corpus"]
fn carb_is_read_as_well_as_reverb_reads_it() {
    let (sentences, labels) =
        (corpus_text("text/carb/sentences.txt"), corpus_text("text/carb/gold.tsv"));
    let mut gold = HashMap::<_, Vec<_>>::new();
    for line in labels.lines() {
        let cells =
            Vec::from_iter(line.trim().split('\t').map(str::trim).filter(|it| !it.contains("C: ")));
        let rest = cells.get(3..).filter(|it| !it.is_empty()).map(|it| it.join(" "));
        gold.entry(cells[0])
            .or_default()
            .push(Vec::from_iter(cells[1..].iter().take(2).map(|it| it.to_string()).chain(rest)));
    }
    let sentences = Vec::from_iter(sentences.lines().map(str::trim).skip(1).step_by(2));
    let lines =
        sentences.iter().enumerate().map(|(id, it)| format!("{}\n", json!({"id": id, "text": it})));
    let folder = Scratch::with(&[("a.jsonl", &String::from_iter(lines))]);
    let found = |options| {
        let steps = format!(
            r#"{{ use = "files", paths = "a.jsonl" }}, {{ use = "sentences" }}, {{ use = "open-triples"{options} }}, {ROWS}"#
        );
        run(&mut extract(&folder, &steps));
        rows(&folder)
    };
    let mut all = found("");
    assert!(f1("default", &sentences, &gold, &all) >= 0.36);
    let pronouns = ["he", "his", "she", "her", "it", "its", "they", "their"];
    all.retain(|it| {
        !pronouns.contains(&text(&it["subject_name"]).to_lowercase().split(' ').next().unwrap())
    });
    f1("without unnamed subjects", &sentences, &gold, &all);

    f1("names only", &sentences, &gold, &found(", names_only = true"));
}
