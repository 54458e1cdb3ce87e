//! RDF Patch, in and out.

use super::{Patch, Quad};
use crate::{Error, SyntaxError, Term, Triple};
use std::io::{self, Write};

const VERSION_HEADER: &str = "rdfq-version";
const VERSION: &str = "1";

impl Patch {
    /// Writes RDF Patch: one transaction, with each change under its reasons. To reject a change,
    /// delete its lines.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_rdf_patch(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "H {VERSION_HEADER} \"{VERSION}\" .\nTX .")?;
        for change in self.changes.values() {
            writeln!(out)?;
            for note in &change.notes {
                writeln!(out, "# {}", note.replace(char::is_control, " "))?;
            }
            change.removed.iter().try_for_each(|quad| writeln!(out, "D {quad} ."))?;
            change.added.iter().try_for_each(|quad| writeln!(out, "A {quad} ."))?;
        }
        writeln!(out, "\nTC .")
    }

    /// Reads RDF Patch with one row on each line, and terms as in N-Quads. `file` names the text in
    /// errors. Prefix rows change no data, and are passed over.
    ///
    /// # Errors
    /// If the grammar is broken, a transaction is left open, or a later rdfq wrote the patch.
    pub fn parse(file: &str, text: &str) -> Result<Self, Error> {
        let mut patch = Self::new();
        // Rows wait here for the end of their transaction.
        let mut pending = Vec::new();
        let mut open = None;
        for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let fault = |column: u64, cause: &str| {
                SyntaxError::new(file, number, column + 1, cause).with_line_text(line)
            };
            let row = line.trim_start();
            let (word, rest) =
                row.split_at(row.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(row.len()));
            let offset = line[..line.len() - rest.len()].chars().count() as u64;
            match word {
                "" if rest.is_empty() || rest.starts_with('#') => {}
                "A" | "D" => {
                    let quad =
                        parse_quad(rest).map_err(|(at, cause)| fault(offset + at, &cause))?;
                    pending.push((word == "A", quad));
                }
                "H" => check_header(rest).map_err(|cause| fault(offset, &cause))?,
                "PA" | "PD" => {}
                "TX" if open.is_none() => open = Some(fault(0, "this transaction has no TC")),
                "TC" if open.is_some() => open = None,
                "TA" if open.is_some() => (open, pending) = (None, Vec::new()),
                "TX" => Err(fault(0, "a transaction is open already"))?,
                "TC" | "TA" => Err(fault(0, "no transaction is open"))?,
                _ => Err(fault(0, "expected a row of RDF Patch: A, D, H, PA, PD, TX, TC or TA"))?,
            }
            if open.is_none() {
                for (is_added, quad) in pending.drain(..) {
                    if is_added { patch.add(quad) } else { patch.remove(quad) }
                }
            }
        }
        open.map_or(Ok(patch), |unclosed| Err(unclosed.into()))
    }
}

fn check_header(header: &str) -> Result<(), String> {
    let version = header.trim_start().strip_prefix(VERSION_HEADER);
    match version.map(|version| version.trim_matches([' ', '\t', '"', '.'])) {
        None | Some(VERSION) => Ok(()),
        Some(other) => Err(format!("this is version {other}, and this rdfq reads {VERSION}")),
    }
}

/// The parser is lenient because a patch must be able to remove an invalid term.
fn parse_quad(text: &str) -> Result<Quad, (u64, String)> {
    let quads = oxttl::NQuadsParser::new().lenient().for_slice(text).collect::<Result<Vec<_>, _>>();
    let quads = quads.map_err(|error| (error.location().start.column, error.message().into()))?;
    let [quad] = <[_; 1]>::try_from(quads).map_err(|_| (0, "expected one quad".to_owned()))?;
    let graph = match quad.graph_name {
        oxrdf::GraphName::NamedNode(node) => Some(term(node.into())),
        oxrdf::GraphName::BlankNode(node) => Some(term(node.into())),
        oxrdf::GraphName::DefaultGraph => None,
    };
    let [subject, property, object] =
        [quad.subject.into(), quad.predicate.into(), quad.object].map(term);
    Ok(Quad::new(Triple::new(subject, property, object), graph))
}

/// RDF Patch may write a blank node as `<_:label>`.
fn term(term: oxrdf::Term) -> Term {
    let term = Term::from(term);
    term.as_ref().as_iri().and_then(|iri| iri.strip_prefix("_:")).map_or(term.clone(), Term::blank)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_reads_back_as_it_was_written() {
        let mut patch = Patch::new();
        let odd = [Term::iri("no scheme>"), Term::blank("b1"), Term::tagged("a\"\n# b", "en")];
        for value in odd {
            let triple = Triple::new(Term::blank("b0"), Term::iri("urn:p"), value);
            patch.remove(Quad::new(triple.clone(), None));
            patch.add(Quad::new(triple, Some(Term::iri("urn:g"))));
        }
        let plain = patch.clone();
        patch.changes.values_mut().for_each(|change| change.notes.push("why\nTA .".into()));
        let mut text = Vec::new();
        patch.write_rdf_patch(&mut text).unwrap();
        assert_eq!(Patch::parse("patch", str::from_utf8(&text).unwrap()).unwrap(), plain);
    }

    #[test]
    fn an_aborted_transaction_changes_nothing() {
        let text = "# why\rA <_:a> <u:p> <u:x> .\rTX .\r\nA <u:b> <u:p> <u:x> .\r\nTA .\r\n";
        let added: Vec<_> = Patch::parse("p", text).unwrap().added().map(Quad::to_string).collect();
        assert_eq!(added, ["_:a <u:p> <u:x>"]);
    }

    #[test]
    fn a_fault_is_located() {
        for (text, start) in [
            ("TX .\nA <u:a> <u:p> <u:x> .", "p:1:1: this transaction has no TC"),
            ("\nA <u:a> <u:p> .", "p:2:15: "),
            ("A", "p:1:2: expected one quad"),
            ("H rdfq-version \"2\" .", "p:1:2: this is version 2"),
            ("<u:a> <u:p> <u:x> .", "p:1:1: expected a row"),
        ] {
            let message = Patch::parse("p", text).unwrap_err().to_string();
            assert!(message.starts_with(start), "{message}");
        }
    }
}
