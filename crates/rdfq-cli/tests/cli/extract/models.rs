//! The neural stages.

use super::{ROWS, column, extract, refusal, run};
use crate::support::{Scratch, corpus_text};
use rayon::prelude::*;
use rdfq::extract::Tagger;
use rdfq::io::models::NeuralTagger;

#[test]
#[ignore = "needs a model"]
fn sentiment_is_found_even_in_a_sentence_longer_than_the_model_takes() {
    let long = "it was dull and bad and ".repeat(100);
    let folder =
        Scratch::with(&[("a.txt", &format!("I loved this film.\n\nWhat a waste.\n\n{long}"))]);
    let start = r#"{ use = "files", paths = "a.txt" }, { use = "sentences" }"#;
    run(&mut extract(&folder, &format!(r#"{start}, {{ use = "sentiment" }}, {ROWS}"#)));
    assert_eq!(column(&folder, "sentiment"), ["positive", "negative", "negative"]);
    let wrong = format!(
        r#"{{ use = "entities", model = "{}" }}"#,
        rdfq::io::models::NeuralClassifier::DEFAULT
    );
    assert!(
        refusal(&mut extract(&folder, &format!("{start}, {wrong}, {ROWS}")))
            .contains("not made to tag")
    );
}

/// Every tenth sentence, or all of them if `RDFQ_THOROUGH` is set.
#[test]
#[ignore = "needs the corpus and a model"]
fn the_names_of_wikigold_are_found() {
    let (tagger, conll) =
        (NeuralTagger::load(NeuralTagger::DEFAULT).unwrap(), corpus_text("text/wikigold.conll"));
    let sentences =
        conll.split("\n\n").filter(|it| !it.trim().is_empty() && !it.starts_with("-DOCSTART-"));
    let sentences: Vec<_> =
        sentences.step_by(if std::env::var("RDFQ_THOROUGH").is_ok() { 1 } else { 10 }).collect();
    let count = |sentence: &&str| {
        let words: Vec<_> = sentence.lines().map(|line| line.split_once(' ').unwrap()).collect();
        let (mut text, mut names) = (String::new(), Vec::new());
        for run in words.chunk_by(|one, next| one.1 == next.1) {
            let start = text.len();
            run.iter().for_each(|(word, _)| text.extend([word, " "]));
            names.extend(run[0].1.get(2..).map(|kind| (start..text.len() - 1, kind)));
        }
        let found = tagger.tag(&text).unwrap();
        let right =
            found.iter().filter(|it| names.contains(&(it.span(), it.entity_type().unwrap())));
        (right.count(), found.len() + names.len())
    };
    let (right, all) =
        sentences.par_iter().map(count).reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    let f1 = 2.0 * right as f64 / all as f64;
    println!("F1 {f1:.3} on {} sentences", sentences.len());
    assert!(f1 >= 0.7);
}
