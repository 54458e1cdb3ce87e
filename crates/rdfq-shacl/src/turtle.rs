//! Turtle for people: one block per subject, with only the prefixes in use.

use rdfq_core::internal::{Names, rdf, xsd};
use rdfq_core::{Term, Triple};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::io::{self, Write};

/// A subject, and its lines of a property and an object, each with an optional comment.
pub(crate) type Block = (String, Vec<(String, Option<String>)>);

/// Writes terms, and remembers which prefixes they need.
pub(crate) struct Speller<'a> {
    names: &'a Names,
    prefixes: BTreeSet<(&'a str, &'a str)>,
}

impl<'a> Speller<'a> {
    pub fn new(names: &'a Names) -> Self {
        Self { names, prefixes: BTreeSet::new() }
    }

    pub fn spell(&mut self, term: &Term) -> String {
        let is_bare = match term.datatype() {
            Some(xsd::INTEGER) => term.text().parse::<i64>().is_ok(),
            Some(xsd::BOOLEAN) => ["true", "false"].contains(&term.text()),
            Some(xsd::STRING | rdf::LANG_STRING) => return self.names.turtle(term),
            _ => false,
        };
        if is_bare {
            return term.text().to_owned();
        }
        let split = self.names.split(term.datatype().unwrap_or(term.text()));
        self.prefixes.extend(split.map(|(prefix, namespace, _)| (prefix, namespace)));
        self.names.turtle(term)
    }

    pub fn property(&mut self, property: &Term) -> String {
        if property.text() == rdf::TYPE { "a".into() } else { self.spell(property) }
    }

    pub fn write_blocks(self, mut out: impl Write, blocks: Vec<Block>) -> io::Result<()> {
        for (prefix, namespace) in self.prefixes {
            writeln!(out, "@prefix {prefix}: {} .", Term::iri(namespace))?;
        }
        for (subject, lines) in blocks {
            writeln!(out, "\n{subject}")?;
            for (position, (line, comment)) in lines.iter().enumerate() {
                if let Some(comment) = comment {
                    writeln!(out, "    # {}", comment.replace(char::is_control, " "))?;
                }
                writeln!(out, "    {line} {}", if position + 1 < lines.len() { ';' } else { '.' })?;
            }
        }
        Ok(())
    }
}

/// Writes triples. Subjects come in order of first appearance.
pub(crate) fn write(
    out: impl Write,
    names: &Names,
    triples: impl IntoIterator<Item = Triple>,
) -> io::Result<()> {
    let mut speller = Speller::new(names);
    let (mut blocks, mut positions) = (Vec::<Block>::new(), FxHashMap::default());
    for triple in triples {
        let position = *positions.entry(triple.subject().clone()).or_insert_with(|| {
            blocks.push((speller.spell(triple.subject()), Vec::new()));
            blocks.len() - 1
        });
        let line = [speller.property(triple.property()), speller.spell(triple.object())].join(" ");
        blocks[position].1.push((line, None));
    }
    speller.write_blocks(out, blocks)
}
