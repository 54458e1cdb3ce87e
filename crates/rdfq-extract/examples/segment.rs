//! The floor for the benchmark of extraction: reads JSON Lines of `{text}`, splits each text into
//! sentences and words by Unicode's rules, on one thread, and keeps only the counts.
#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "a program has files and a terminal"
)]

use rdfq_core::BoxError;
use rdfq_extract::Document;
use std::io::{BufRead, BufReader};
use unicode_segmentation::UnicodeSegmentation;

fn main() -> Result<(), BoxError> {
    let path = std::env::args().nth(1).ok_or("usage: segment FILE.jsonl")?;
    let (mut sentences, mut words) = (0, 0);
    for line in BufReader::new(std::fs::File::open(&path)?).lines() {
        for sentence in Document::from_json(&path, &line?)?.text().unicode_sentences() {
            sentences += 1;
            words += sentence.unicode_words().count();
        }
    }
    println!("{sentences} sentences, {words} words");
    Ok(())
}
