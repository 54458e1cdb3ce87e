//! A patch as SPARQL Update.
//!
//! A store has its own labels for blank nodes, so each is found by a pattern that matches only it.
//! All such changes are one operation, whose patterns are matched before anything changes.

use super::{Patch, Quad};
use crate::graph::{Store, TermId};
use crate::value::Value;
use crate::{Error, Graph, Term, TermKind};
use std::collections::BTreeSet;

/// How many links a blank node may be from what tells it apart.
const REACH: usize = 4;
/// How many links of one blank node are looked at.
const MOST_LINKS: usize = 32;

impl Patch {
    /// A SPARQL Update request that makes the changes in a store that holds `graph`.
    ///
    /// # Errors
    /// If the patch is stale, or names a blank node that no pattern tells from all others, or a term
    /// that SPARQL cannot write.
    pub fn to_sparql_update(&self, graph: &Graph) -> Result<String, Error> {
        let fitted = self.fitted(graph)?;
        let (mut ground, mut templates) =
            ([const { String::new() }; 2], [const { String::new() }; 2]);
        let mut branches = Vec::new();
        let quads =
            fitted.removed().map(|quad| (0, quad)).chain(fitted.added().map(|quad| (1, quad)));
        for (side, quad) in quads {
            let mut locator = Locator { graph, branch: branches.len(), patterns: BTreeSet::new() };
            let line = format!("  {}\n", locator.template(quad)?);
            if locator.patterns.is_empty() {
                ground[side] += &line;
            } else {
                templates[side] += &line;
                branches.push(format!("  {{ {} }}\n", Vec::from_iter(locator.patterns).join(" ")));
            }
        }
        let mut operations = Vec::new();
        if !branches.is_empty() {
            let ([removed, added], branches) = (templates, branches.join("  UNION\n"));
            operations.push(format!(
                "DELETE {{\n{removed}}}\nINSERT {{\n{added}}}\nWHERE {{\n{branches}}}"
            ));
        }
        for (verb, quads) in ["DELETE", "INSERT"].into_iter().zip(ground) {
            if !quads.is_empty() {
                operations.push(format!("{verb} DATA {{\n{quads}}}"));
            }
        }
        Ok(operations.join(" ;\n") + "\n")
    }
}

/// The patterns that bind the blank nodes of one quad.
struct Locator<'a> {
    graph: &'a Graph,
    branch: usize,
    patterns: BTreeSet<String>,
}

/// Some triples around a node, and every term that has such triples around it.
struct Description {
    triples: Vec<[TermId; 3]>,
    matches: Vec<TermId>,
}

impl Locator<'_> {
    fn template(&mut self, quad: &Quad) -> Result<String, Error> {
        let terms = [quad.triple.subject(), quad.triple.property(), quad.triple.object()];
        for node in terms.into_iter().filter(|term| term.kind() == TermKind::Blank) {
            self.locate(node)?;
        }
        self.statement(terms, quad.graph())
    }

    fn locate(&mut self, node: &Term) -> Result<(), Error> {
        let store = self.graph.store();
        let unique = |id| {
            (1..=REACH).find_map(|reach| {
                describe(store, &mut vec![id], reach).filter(|found| found.matches == [id])
            })
        };
        let description = store.id(node).and_then(unique).ok_or_else(|| {
            let cause = "no pattern matches this blank node alone, so SPARQL cannot change it";
            Error::invalid_input(node.to_string(), cause)
        })?;
        for triple in description.triples {
            let terms = triple.map(|id| store.term(id).to_term());
            let name = store.graphs_of(triple).swap_remove(0);
            self.patterns.insert(self.statement(terms.each_ref(), name.as_ref())?);
        }
        Ok(())
    }

    fn statement(&self, triple: [&Term; 3], graph: Option<&Term>) -> Result<String, Error> {
        let word = |term: &Term| match (term.kind(), self.graph.store().id(term)) {
            (TermKind::Blank, Some(id)) => Ok(format!("?b{}_{}", self.branch, id.0)),
            _ => written(term),
        };
        let [subject, property, object] = triple.map(word);
        let triple = format!("{} {} {} .", subject?, property?, object?);
        Ok(match graph {
            Some(name) => format!("GRAPH {} {{ {triple} }}", written(name)?),
            None => triple,
        })
    }
}

/// Describes the last node of `path` by its links, other than those back along the path.
fn describe(store: &Store, path: &mut Vec<TermId>, reach: usize) -> Option<Description> {
    let node = *path.last()?;
    let links = store.properties().iter().flat_map(|index| {
        let outgoing = index.by_subject().get(node).iter().map(move |&end| (index, true, end));
        outgoing.chain(index.by_object().get(node).iter().map(move |&end| (index, false, end)))
    });
    let mut best: Option<Description> = None;
    for (index, is_outgoing, end) in links.take(MOST_LINKS) {
        let far = match store.kind(end) {
            TermKind::Blank if reach > 1 && !path.contains(&end) => {
                path.push(end);
                let far = describe(store, path, reach - 1);
                path.pop();
                far
            }
            // A store may take "01" for "1", so typed values tell nothing apart.
            TermKind::Literal if store.value(end) != Value::Text => None,
            _ => written(&store.term(end).to_term())
                .ok()
                .map(|_| Description { triples: Vec::new(), matches: vec![end] }),
        };
        let Some(Description { mut triples, matches }) = far else { continue };
        let back = if is_outgoing { index.by_object() } else { index.by_subject() };
        let mut matches: Vec<_> = matches.iter().flat_map(|&end| back.get(end)).copied().collect();
        matches.sort_unstable();
        matches.dedup();
        triples.push(if is_outgoing { [node, index.id(), end] } else { [end, index.id(), node] });
        if let Some(known) = &best {
            matches.retain(|other| known.matches.binary_search(other).is_ok());
            if matches.len() == known.matches.len() {
                continue;
            }
            triples.extend(&known.triples);
        }
        if best.insert(Description { triples, matches }).matches.len() == 1 {
            break;
        }
    }
    best
}

/// SPARQL undoes `\u` escapes before it parses, so they can neither keep an invalid IRI one token
/// nor be left to appear by chance after a backslash in a string.
fn written(term: &Term) -> Result<String, Error> {
    let text = term.to_string();
    let is_iri = |iri: &str| oxrdf::NamedNodeRef::new(iri).is_ok();
    let is_tag = |tag| oxrdf::Literal::new_language_tagged_literal("", tag).is_ok();
    let is_writable = match term.kind() {
        TermKind::Iri => is_iri(term.text()),
        TermKind::Literal => {
            term.datatype().is_some_and(is_iri)
                && term.language().is_none_or(is_tag)
                && !term.text().split('\\').skip(1).any(looks_like_an_escape)
        }
        _ => false,
    };
    if is_writable {
        Ok(text)
    } else {
        Err(Error::invalid_input(text, "SPARQL cannot name this term"))
    }
}

fn looks_like_an_escape(after_backslash: &str) -> bool {
    let digits = after_backslash.strip_prefix(['u', 'U']).and_then(|rest| rest.get(..4));
    digits.is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn update(data: &str, patch: &str) -> Result<String, Error> {
        Patch::parse("patch", patch)?.to_sparql_update(&Graph::from_turtle(data)?)
    }

    #[test]
    fn a_blank_node_is_found_through_its_neighbours() {
        let data = "<u:a> <u:p> _:x . _:x <u:q> _:y . _:y <u:r> <u:v> .
                    <u:b> <u:p> _:m . _:m <u:q> _:n . _:n <u:r> <u:v> .";
        let request = update(data, "D _:y <u:r> <u:v> .").unwrap();
        assert!(request.contains("<u:a> <u:p> ?b0_") && !request.contains("_:"), "{request}");
    }

    #[test]
    fn twins_are_refused_by_name() {
        let data = "<u:a> <u:p> _:x, _:y . _:x <u:r> <u:v> . _:y <u:r> <u:v> .";
        let refusal = update(data, "D _:y <u:r> <u:v> .").unwrap_err().to_string();
        assert!(refusal.starts_with("_:y: no pattern"), "{refusal}");
    }

    #[test]
    fn text_that_could_become_syntax_is_refused() {
        for value in [r"<u:a\u003E>", r#""\\u0022""#] {
            let refusal = update("<u:a> <u:p> 1 .", &format!("A <u:a> <u:q> {value} ."));
            assert!(refusal.unwrap_err().to_string().ends_with("SPARQL cannot name this term"));
        }
    }
}
