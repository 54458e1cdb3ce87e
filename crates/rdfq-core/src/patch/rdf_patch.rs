//! RDF Patch, in and out.

use super::{Anchor, Patch, Quad};
use crate::{Error, SyntaxError, Term, Triple};
use std::io::{self, Write};

const VERSION_HEADER: &str = "rdfq-version";
/// Names a row or a blank node, its fingerprint, and which it is of how many that have it.
const NODE_HEADER: &str = "rdfq-node";
/// Names a term and what it becomes.
const RENAME_HEADER: &str = "rdfq-rename";

impl Patch {
    /// Writes RDF Patch: one transaction, with each change under its reasons. To reject a change,
    /// delete its lines.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_rdf_patch(&self, mut out: impl Write) -> io::Result<()> {
        // A reader of version 1 would pass over the other headers, and change the wrong rows.
        let version = if self.anchors.is_empty() && self.renames.is_empty() { 1 } else { 2 };
        writeln!(out, "H {VERSION_HEADER} \"{version}\" .")?;
        self.node_headers().try_for_each(|(_, row)| writeln!(out, "{row}"))?;
        for (old, new) in &self.renames {
            writeln!(out, "{}", header(RENAME_HEADER, &format!("{old} {new}")))?;
        }
        writeln!(out, "TX .")?;
        let mut changes: Vec<_> = self.changes.values().map(|change| (None, change)).collect();
        for (old, members) in self.renames_made() {
            members.into_iter().for_each(|at| changes[at].0 = Some(old));
        }
        changes.sort_by_key(|&(renamed, _)| renamed);
        for (_, change) in changes.into_iter().filter(|(_, change)| !change.is_empty()) {
            writeln!(out)?;
            for note in &change.notes {
                writeln!(out, "# {}", note.replace(char::is_control, " "))?;
            }
            change.removed.iter().try_for_each(|quad| writeln!(out, "D {quad} ."))?;
            change.added.iter().try_for_each(|quad| writeln!(out, "A {quad} ."))?;
        }
        writeln!(out, "\nTC .")
    }

    /// Each row and blank node that the patch describes, in order, with the header that does so.
    #[doc(hidden)]
    pub fn node_headers(&self) -> impl Iterator<Item = (&Term, String)> {
        self.anchors.iter().map(|(node, Anchor { fingerprint, nth, twins })| {
            (node, header(NODE_HEADER, &format!("{node} {fingerprint:016x} {nth}/{twins}")))
        })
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
            if let Some(at) = second_row(rest).filter(|_| !word.is_empty()) {
                Err(fault(
                    offset + rest[..at].chars().count() as u64,
                    "each row must be on a line of its own",
                ))?;
            }
            match word {
                "" if rest.is_empty() || rest.starts_with('#') => {}
                "A" | "D" => {
                    let quad = parse_quad(rest)
                        .or_else(|fault| parse_quad(&in_full(rest)).map_err(|_| fault))
                        .map_err(|(at, cause)| fault(offset + at, &cause))?;
                    pending.push((word == "A", quad, number));
                }
                "H" => patch.read_header(rest).map_err(|cause| fault(offset, &cause))?,
                "PA" | "PD" | "Z" => {}
                "TX" if open.is_none() => open = Some(fault(0, "this transaction has no TC")),
                "TC" if open.is_some() => open = None,
                "TA" if open.is_some() => (open, pending) = (None, Vec::new()),
                "TX" => Err(fault(0, "a transaction is open already"))?,
                "TC" | "TA" => Err(fault(0, "no transaction is open"))?,
                _ => Err(fault(0, "expected a row of RDF Patch: A, D, H, PA, PD, TX, TC or TA"))?,
            }
            if open.is_none() {
                for (is_added, quad, number) in pending.drain(..) {
                    patch
                        .change(&quad.triple)
                        .line
                        .0
                        .get_or_insert_with(|| format!("{file}:{number}"));
                    if is_added { patch.add(quad) } else { patch.remove(quad) }
                }
            }
        }
        open.map_or(Ok(patch), |unclosed| Err(unclosed.into()))
    }

    fn read_header(&mut self, header: &str) -> Result<(), String> {
        let (name, value) = header.trim().split_once(char::is_whitespace).unwrap_or_default();
        let damaged = || format!("this {name} header is damaged");
        let text = || parse_term(value.trim_end_matches('.')).ok_or_else(damaged);
        match name {
            VERSION_HEADER => match value.trim_matches([' ', '\t', '"', '.']) {
                "1" | "2" => {}
                other => Err(format!("this is version {other}, and this rdfq reads 1 and 2"))?,
            },
            NODE_HEADER => self.anchors.extend([parse_anchor(text()?.text()).ok_or_else(damaged)?]),
            RENAME_HEADER => {
                let terms =
                    text()?.text().split_once(' ').map(|(old, new)| [old, new].map(parse_term));
                let Some([Some(old), Some(new)]) = terms else { return Err(damaged()) };
                self.declare_rename(old, new);
            }
            _ => {}
        }
        Ok(())
    }
}

/// The words of a row, each with its offset, up to any comment.
fn words(row: &str) -> Vec<(usize, &str)> {
    let (mut words, mut start, mut closer, mut is_escaped) = (Vec::new(), None, None, false);
    for (at, c) in row.char_indices().chain([(row.len(), ' ')]) {
        match (closer, c) {
            (None, '#') if start.is_none() => break,
            (None, _) if c.is_whitespace() => {
                words.extend(start.take().map(|it| (it, &row[it..at])))
            }
            (None, _) => {
                start = start.or(Some(at));
                closer = [('"', '"'), ('<', '>')]
                    .into_iter()
                    .find(|it| {
                        it.0 == c && !row[at..].starts_with("<<") && !row[at..].starts_with("<(")
                    })
                    .map(|it| it.1);
            }
            (Some(end), _) => closer = closer.filter(|_| c != end || is_escaped),
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    words
}

/// Where something follows the full stop of a row.
fn second_row(row: &str) -> Option<usize> {
    words(row).windows(2).find(|pair| pair[0].1.ends_with('.')).map(|pair| pair[1].0)
}

/// With its value in full, if that is a bare number or boolean, as Jena writes one.
fn in_full(row: &str) -> String {
    let Some(&(at, word)) = words(row).get(2) else { return row.into() };
    let word = word.trim_end_matches('.');
    let is_bare = word.starts_with(|c: char| c.is_ascii_alphanumeric() || "+-.".contains(c));
    let read = is_bare.then(|| {
        crate::Graph::from_turtle(&format!("<u:s> <u:p> {word} .")).ok()?.triples().next()
    });
    read.flatten().map_or(row.into(), |it| {
        format!("{}{} {}", &row[..at], it.object(), &row[at + word.len()..])
    })
}

fn header(name: &str, text: &str) -> String {
    format!("H {name} {} .", Term::string(text))
}

fn parse_anchor(text: &str) -> Option<(Term, Anchor)> {
    let (node, rest) = text.split_once(' ')?;
    let (fingerprint, place) = rest.split_once(' ')?;
    let (nth, twins) = place.split_once('/')?;
    let fingerprint = u64::from_str_radix(fingerprint, 16).ok()?;
    Some((
        parse_term(node)?,
        Anchor { fingerprint, nth: nth.parse().ok()?, twins: twins.parse().ok()? },
    ))
}

fn parse_term(text: &str) -> Option<Term> {
    Some(parse_quad(&format!("_:s <urn:p> {text} .")).ok()?.triple.object().clone())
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
        patch.anchor(&crate::Graph::from_turtle("_:b0 <urn:p> 1 .").unwrap());
        patch.declare_rename(Term::iri("no scheme>"), Term::iri("urn:a"));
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
    fn jenas_segments_and_bare_values_are_read() {
        let patch = Patch::parse(
            "p",
            "TX .\nA <u:a> <u:p> 1.5 .\nZ .\nA <u:b> <u:p> true <u:g> . # x. y\nTC .",
        )
        .unwrap();
        let values = Vec::from_iter(patch.added().map(|it| it.triple().object().clone()));
        assert_eq!(
            values,
            [
                Term::typed("1.5", crate::vocabulary::xsd::DECIMAL),
                Term::typed("true", crate::vocabulary::xsd::BOOLEAN)
            ]
        );
    }

    #[test]
    fn a_fault_is_located() {
        for (text, start) in [
            ("TX .\nA <u:a> <u:p> <u:x> .", "p:1:1: this transaction has no TC"),
            ("\nA <u:a> <u:p> .", "p:2:15: "),
            ("H id <u:1> . A <u:a> <u:p> <u:x> .", "p:1:14: each row must be on a line"),
            ("A", "p:1:2: expected one quad"),
            ("H rdfq-version \"3\" .", "p:1:2: this is version 3"),
            ("H rdfq-node \"_:a 12\" .", "p:1:2: this rdfq-node header is damaged"),
            ("<u:a> <u:p> <u:x> .", "p:1:1: expected a row"),
        ] {
            let message = Patch::parse("p", text).unwrap_err().to_string();
            assert!(message.starts_with(start), "{message}");
        }
    }
}
