//! Turtle for people: one block per subject, with only the prefixes in use.

use rdfq_core::internal::{Names, rdf, xsd};
use rdfq_core::{Term, Triple};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::io::{self, Write};

/// Writes triples, each with an optional comment. Subjects come in order of first appearance.
pub(crate) fn write(
    mut out: impl Write,
    names: &Names,
    statements: impl Iterator<Item = (Triple, Option<String>)>,
) -> io::Result<()> {
    let mut prefixes = BTreeSet::new();
    let mut name = |term: &Term| {
        let is_count = term.datatype() == Some(xsd::INTEGER) && term.text().parse::<u64>().is_ok();
        if is_count {
            return term.text().to_owned();
        }
        let split = names.split(term.datatype().unwrap_or(term.text()));
        prefixes.extend(split.map(|(prefix, namespace, _)| (prefix, Term::iri(namespace))));
        names.turtle(term)
    };
    let (mut blocks, mut positions) = (Vec::new(), FxHashMap::default());
    for (triple, comment) in statements {
        let position = *positions.entry(triple.subject().clone()).or_insert_with(|| {
            blocks.push((name(triple.subject()), Vec::new()));
            blocks.len() - 1
        });
        let is_type = triple.property().text() == rdf::TYPE;
        let property = if is_type { "a".into() } else { name(triple.property()) };
        blocks[position].1.push((format!("{property} {}", name(triple.object())), comment));
    }
    for (prefix, namespace) in prefixes {
        writeln!(out, "@prefix {prefix}: {namespace} .")?;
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
