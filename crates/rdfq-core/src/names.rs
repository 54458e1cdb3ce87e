//! Short names for terms: for people, for Turtle-like syntaxes and for JSON.
#![allow(missing_docs, reason = "internal")]

use crate::error::nearest;
use crate::graph::{Graph, TermId};
use crate::term::{Term, TermKind, write_quoted};
use crate::value::Value;
use crate::vocabulary::{WELL_KNOWN_PREFIXES, rdfs, table};
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

const LABEL_PROPERTIES: &[&str] = &[
    rdfs::LABEL,
    "http://www.w3.org/2004/02/skos/core#prefLabel",
    "http://xmlns.com/foaf/0.1/name",
    "http://schema.org/name",
    "http://purl.org/dc/terms/title",
];

/// Longer labels and literals are shortened in sentences.
const LONGEST_LABEL: usize = 60;

/// With more IRIs under its own, an entity is a namespace, and they are no parts of it.
const MOST_PARTS: usize = 50;

/// Names the terms of one graph.
#[derive(Clone)]
pub struct Names {
    graph: Graph,
    /// `(prefix, namespace)`: the data's own, then well-known ones that do not clash.
    prefixes: Vec<(String, String)>,
    label_properties: Vec<TermId>,
    properties_by_short_name: FxHashMap<String, Vec<TermId>>,
}

/// What follows the last `#`, `/` or `:` of an IRI, or all of it when nothing does.
pub fn local_name(iri: &str) -> &str {
    let trimmed = iri.trim_end_matches(['/', '#']);
    // The `#` of a stray HTML entity separates nothing.
    let last = trimmed.rmatch_indices(['#', '/']).find(|&(at, _)| !trimmed[..at].ends_with('&'));
    let start = last.map(|(at, _)| at).or_else(|| trimmed.rfind(':')).map_or(0, |at| at + 1);
    if start < trimmed.len() { &trimmed[start..] } else { iri }
}

fn short_name(iri: &str) -> String {
    table::column_of(iri).map_or_else(|| local_name(iri).to_owned(), |(_, column)| column)
}

impl Names {
    pub fn new(graph: &Graph) -> Self {
        let store = graph.store();
        let mut prefixes = store.provenance().prefixes.clone();
        for &(prefix, namespace) in WELL_KNOWN_PREFIXES {
            if !prefixes.iter().any(|(p, n)| p == prefix || n == namespace) {
                prefixes.push((prefix.into(), namespace.into()));
            }
        }
        let mut properties_by_short_name = FxHashMap::<_, Vec<_>>::default();
        for property in store.properties() {
            let name = short_name(store.term(property.id()).text());
            properties_by_short_name.entry(name).or_default().push(property.id());
        }
        let mut label_properties: Vec<_> =
            LABEL_PROPERTIES.iter().filter_map(|iri| store.iri_id(iri)).collect();
        let own = ["name", "label", "title"]
            .into_iter()
            .filter_map(|it| properties_by_short_name.get(it));
        label_properties.extend(own.flatten());
        Self { graph: graph.clone(), prefixes, label_properties, properties_by_short_name }
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub fn prefixes(&self) -> &[(String, String)] {
        &self.prefixes
    }

    /// The prefix, namespace and local part of an IRI that Turtle can write with no escapes.
    pub fn split<'a>(&self, iri: &'a str) -> Option<(&str, &str, &'a str)> {
        let is_plain = |local: &str| {
            local.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
                && !local.starts_with('-')
        };
        self.prefixes
            .iter()
            .filter_map(|(prefix, namespace)| {
                let local = iri.strip_prefix(namespace.as_str()).filter(|local| is_plain(local))?;
                Some((prefix.as_str(), namespace.as_str(), local))
            })
            .min_by_key(|(_, _, local)| local.len())
    }

    /// The term in Turtle, under [`prefixes`](Self::prefixes).
    pub fn turtle(&self, term: &Term) -> String {
        match (term.kind(), term.datatype().and_then(|datatype| self.split(datatype))) {
            (TermKind::Iri, _) => self
                .split(term.text())
                .map_or_else(|| term.to_string(), |(prefix, _, local)| format!("{prefix}:{local}")),
            (_, Some((prefix, _, local))) if term.as_ref().key().ends_with('>') => {
                format!("{}^^{prefix}:{local}", quoted(term.text()))
            }
            _ => term.to_string(),
        }
    }

    /// A property in a sentence: its column or local name, where no other property has it.
    pub fn property(&self, property: &Term) -> String {
        let name = short_name(property.text());
        let is_ambiguous =
            self.properties_by_short_name.get(&name).is_some_and(|ids| ids.len() > 1);
        match table::column_of(property.text()) {
            Some((table, _)) if is_ambiguous => printable(&format!("{table}.{name}")),
            None if is_ambiguous
                && let Some(column) = property.text().strip_prefix(table::DATABASE) =>
            {
                printable(&column.replace('#', "."))
            }
            None if is_ambiguous => self.turtle(property),
            None if is_opaque(&name) => self.label(property),
            _ => printable(&name),
        }
    }

    /// A property's own words: its label if its name is a code, and never a prefix.
    pub fn bare_name(&self, property: &Term) -> String {
        let name = short_name(property.text());
        self.stated_label(property).filter(|_| is_opaque(&name)).map_or(name, str::to_owned)
    }

    /// An entity or a value in a sentence. Two terms can get the same words.
    pub fn label(&self, term: &Term) -> String {
        match term.kind() {
            TermKind::Literal => match Value::of(term.as_ref()) {
                Value::Number(_) | Value::Time(_) | Value::Boolean(_) => term.text().to_owned(),
                _ => quoted(&shortened(term.text())),
            },
            TermKind::Iri | TermKind::Blank => self.node_label(term),
            _ => term.to_string(),
        }
    }

    /// A value that takes the place of `old`. A new datatype or language alone would read as no change.
    pub fn replacement(&self, old: Option<&Term>, new: &Term) -> String {
        let (label, old) = (self.label(new), old.filter(|it| it.datatype().is_some()));
        match (new.language(), new.datatype()) {
            (Some(tag), _) if old.is_some_and(|it| it.language() != Some(tag)) => {
                format!("{label}@{}", printable(tag))
            }
            (_, Some(datatype)) if old.is_some_and(|it| it.datatype() != Some(datatype)) => {
                format!("{label} as {}", local_name(datatype))
            }
            _ => label,
        }
    }

    fn node_label(&self, term: &Term) -> String {
        match table::row_of(term.text()) {
            Some((table, row)) if table == table::LONE => return format!("row {row}"),
            Some((table, row)) => return printable(&format!("{table} row {row}")),
            None => {}
        }
        let local = local_name(term.text());
        let name = match self.split(term.text()) {
            _ if term.kind() == TermKind::Blank => term.to_string(),
            Some((prefix, _, local)) if !prefix.is_empty() => format!("{prefix}:{local}"),
            _ => {
                let whole = self.whole_of(term.text());
                let name = Some(local_name(whole)).filter(|name| !is_opaque(name));
                let part = &term.text()[whole.len()..];
                format!("{}{part}", name.unwrap_or_else(|| last_two_segments(whole)))
            }
        };
        let name = percent_encoding::percent_decode_str(&name)
            .decode_utf8()
            .map_or(name.clone(), Into::into);
        let says_more = |label: &str| {
            is_opaque(local) || term.kind() == TermKind::Blank || !restates(label, &name)
        };
        printable(&match self.stated_label(term).filter(|label| says_more(label)) {
            Some(label) => format!("{} ({name})", shortened(label)),
            None => name,
        })
    }

    /// The entity of which `iri` names a part, as in `work/7/date` or `rome#this`, or else `iri`.
    fn whole_of<'a>(&self, iri: &'a str) -> &'a str {
        let store = self.graph.store();
        let is_whole = |&at: &usize| {
            store.iri_id(&iri[..at]).is_some_and(|id| !store.properties_of(id).is_empty())
                && store.ids_starting_with(&format!("<{}", &iri[..=at])).len() <= MOST_PARTS
        };
        let cut = iri.match_indices(['/', '#']).map(|(at, _)| at).skip(2).find(is_whole);
        // A capital marks a class under its ontology.
        let cut = cut.filter(|_| !local_name(iri).starts_with(char::is_uppercase));
        cut.map_or(iri, |at| &iri[..at])
    }

    /// The label that the data gives a node, in English if there is a choice.
    fn stated_label(&self, term: &Term) -> Option<&str> {
        let store = self.graph.store();
        self.labelling(store.id(term)?).map(|[.., label]| store.term(label).text())
    }

    /// The triple that gives a node its label.
    pub fn labelling(&self, node: TermId) -> Option<[TermId; 3]> {
        let store = self.graph.store();
        self.label_properties.iter().find_map(|&property| {
            let labels = store.objects(node, property).iter().copied();
            let mut literals = labels.filter(|&label| store.kind(label) == TermKind::Literal);
            let is_english =
                |&it: &TermId| store.term(it).language().unwrap_or("en").starts_with("en");
            let label = literals.clone().find(is_english).or_else(|| literals.next())?;
            Some([node, property, label])
        })
    }

    /// The property that a person means by an IRI, a prefixed name, a local name or a column.
    pub fn find_property(&self, name: &str) -> Result<Term, String> {
        let store = self.graph.store();
        let bare = name.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).unwrap_or(name);
        let expanded = bare.split_once(':').and_then(|(prefix, local)| {
            let (_, namespace) = self.prefixes.iter().find(|(known, _)| known == prefix)?;
            Some(format!("{namespace}{local}"))
        });
        let in_table = bare.split_once('.').map(|(table, column)| table::column_iri(table, column));
        for iri in [Some(bare.to_owned()), expanded, in_table].into_iter().flatten() {
            if store.iri_id(&iri).is_some_and(|id| store.property(id).is_some()) {
                return Ok(Term::iri(&iri));
            }
        }
        match self.properties_by_short_name.get(bare).map(Vec::as_slice) {
            Some(&[only]) => Ok(store.term(only).to_term()),
            Some(several) => {
                let options = several.iter().map(|&id| self.property(&store.term(id).to_term()));
                Err(format!("{name} could be {}", crate::prose::list(options, "or")))
            }
            None => Err(self.unknown_property(bare)),
        }
    }

    /// As [`find_property`](Self::find_property), or else the one empty column of that name.
    pub fn find_property_or_column(&self, name: &str) -> Result<Term, String> {
        self.find_property(name).or_else(|cause| self.empty_column(name).ok_or(cause))
    }

    fn empty_column(&self, name: &str) -> Option<Term> {
        let bare = name.trim_start_matches('<').trim_end_matches('>');
        let mut named = self.graph.store().provenance().tables.iter().flat_map(|table| {
            table.columns.iter().filter(move |column| {
                [&column.name, column.property.text(), &format!("{}.{}", table.name, column.name)]
                    .contains(&bare)
            })
        });
        named.next().filter(|_| named.next().is_none()).map(|column| column.property.clone())
    }

    /// Says that the data lacks a property, and suggests the nearest one.
    pub fn unknown_property(&self, name: &str) -> String {
        let store = self.graph.store();
        let mut known: Vec<&str> =
            self.properties_by_short_name.keys().map(String::as_str).collect();
        known.sort_unstable();
        let shown = table::column_of(name).map_or_else(|| name.to_owned(), |(_, column)| column);
        let Some(near) = nearest(&short_name(name), known) else {
            return format!("the data has no property {shown}");
        };
        let near = store.term(self.properties_by_short_name[near][0]).to_term();
        let near = if shown.contains(':') { self.turtle(&near) } else { self.property(&near) };
        format!("the data has no property {shown}; the nearest is {near}")
    }

    /// A property in JSON: a plain IRI or a column's name.
    pub fn json_property(&self, property: &Term) -> Json {
        json!(
            table::column_of(property.text())
                .map_or_else(|| property.text().to_owned(), |(_, column)| column)
        )
    }

    /// A value of `property` in JSON: an N-Triples term or a cell's text.
    pub fn json_value(&self, property: Option<&Term>, value: &Term) -> Json {
        match property.filter(|property| table::column_of(property.text()).is_some()) {
            Some(column) => json!(self.graph.store().provenance().spelling(column, value)),
            None => json!(value.to_string()),
        }
    }

    /// An entity in JSON: an N-Triples term, or a row's number and the name of its table.
    pub fn json_entity(&self, entity: &Term) -> (Json, Option<String>) {
        match table::row_of(entity.text()) {
            Some((table, row)) => (json!(row), Some(table)),
            None => (json!(entity.to_string()), None),
        }
    }
}

/// Whether a local name is a code, such as `Q42`, that tells a reader nothing.
fn is_opaque(name: &str) -> bool {
    let digits = name.bytes().filter(u8::is_ascii_digit).count();
    digits > 0 && 2 * digits >= name.len()
}

/// Whether a name already has the first word of a label, as `dbr:Ada_Lovelace` has of "Ada King".
fn restates(label: &str, name: &str) -> bool {
    let word = label.split(|c: char| !c.is_ascii_alphabetic()).find(|word| word.len() > 2);
    word.is_none_or(|word| name.to_lowercase().contains(&word.to_lowercase()))
}

fn last_two_segments(iri: &str) -> &str {
    iri.trim_end_matches('/').rmatch_indices('/').nth(1).map_or(iri, |(at, _)| &iri[at + 1..])
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(LONGEST_LABEL) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

fn quoted(text: &str) -> String {
    let mut quoted = String::new();
    write_quoted(&mut quoted, text).expect("writing to a string cannot fail");
    quoted
}

/// Control characters from the data must not reach a terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_named_with_its_whole() {
        let graph = Graph::from_turtle(
            "<http://e.org/work/7> <urn:p> <http://e.org/work/7/making/date> .
             <http://e.org/rome> <urn:p> <http://e.org/rome#this>, <http://e.org/oslo/map> .",
        );
        let names = Names::new(&graph.unwrap());
        let label = |path: &str| names.label(&Term::iri(&format!("http://e.org/{path}")));
        assert_eq!(label("work/7/making/date"), "work/7/making/date");
        assert_eq!(label("rome#this"), "rome#this");
        assert_eq!(label("oslo/map"), "map");
        assert_eq!(label("id/&#352;iauliai"), "&#352;iauliai");
    }
}
