//! What a graph holds, in numbers.

mod json;

use crate::graph::{PropertyIndex, Store, TermId};
use crate::names::{Names, local_name};
use crate::prose::{count, percent, thousands};
use crate::vocabulary::rdf;
use crate::{Graph, Term, TermKind};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

/// Counts for a graph, its classes and its properties.
///
/// ```
/// use rdfq_core::{Graph, read::Stats};
///
/// let stats = Stats::of(&Graph::from_turtle(r#"<urn:ada> a <urn:Person> ; <urn:name> "Ada"@en ."#)?);
/// assert_eq!((stats.triples(), stats.subjects(), stats.classes().len()), (2, 1, 1));
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stats {
    subjects: usize,
    signatures: usize,
    properties: Vec<PropertyStats>,
    classes: Vec<ClassStats>,
}

/// How one property is used, in a graph or by the instances of one class.
#[derive(Clone, Debug)]
pub struct PropertyStats {
    property: Term,
    name: String,
    triples: usize,
    subjects: usize,
    distinct: usize,
    iris: usize,
    blank_nodes: usize,
    datatypes: Vec<(String, usize)>,
    languages: Vec<(String, usize)>,
}

/// A class, and the properties of the subjects that have it as an `rdf:type`.
#[derive(Clone, Debug)]
pub struct ClassStats {
    class: Term,
    name: String,
    instances: usize,
    properties: Vec<PropertyStats>,
}

impl Stats {
    /// Counts everything.
    pub fn of(graph: &Graph) -> Self {
        let (store, names) = (graph.store(), Names::new(graph));
        let whole = |index: &PropertyIndex| {
            let (subjects, values) =
                (index.by_subject().groups().count(), index.by_object().keys());
            PropertyStats::new(store, &names, index.id(), subjects, values)
        };
        let mut properties: Vec<_> = store.properties().par_iter().map(whole).collect();
        properties
            .sort_by_cached_key(|it| (store.provenance().place(&it.property), Reverse(it.triples)));
        let typed = store.property_named(rdf::TYPE).map(|index| index.by_object().groups());
        let typed: Vec<_> = typed.into_iter().flatten().collect();
        let class = |&(class, instances): &_| ClassStats::new(store, &names, class, instances);
        let mut classes: Vec<_> = typed.par_iter().map(class).collect();
        classes.sort_by_key(|stats| Reverse(stats.instances));
        let (subjects, signatures) = (store.all_subjects().count(), store.signatures().len());
        Self { subjects, signatures, properties, classes }
    }

    /// The number of distinct triples.
    pub fn triples(&self) -> usize {
        self.properties.iter().map(PropertyStats::triples).sum()
    }

    /// The number of distinct subjects.
    pub fn subjects(&self) -> usize {
        self.subjects
    }

    /// The number of distinct sets of properties that subjects have.
    pub fn signatures(&self) -> usize {
        self.signatures
    }

    /// The properties, most used first, and then any columns in their table's order.
    pub fn properties(&self) -> &[PropertyStats] {
        &self.properties
    }

    /// The classes that have instances, largest first.
    pub fn classes(&self) -> &[ClassStats] {
        &self.classes
    }

    /// Writes the totals, and the `top` properties and classes.
    pub fn write_text(&self, mut out: impl Write, top: usize) -> io::Result<()> {
        let totals = [
            count(self.triples(), "triple", "triples"),
            count(self.subjects, "subject", "subjects"),
            count(self.properties.len(), "property", "properties"),
            count(self.classes.len(), "class", "classes"),
            count(self.signatures, "signature", "signatures"),
        ];
        writeln!(out, "{}", totals.join(", "))?;
        writeln!(
            out,
            "\n{:>11} {:>11} {:>11}  property: values",
            "triples", "subjects", "distinct"
        )?;
        for stats in self.properties.iter().take(top) {
            let [triples, subjects, distinct] =
                [stats.triples, stats.subjects, stats.distinct].map(thousands);
            writeln!(
                out,
                "{triples:>11} {subjects:>11} {distinct:>11}  {}: {}",
                stats.name,
                stats.values()
            )?;
        }
        write_rest(&mut out, self.properties.len(), top)?;
        if !self.classes.is_empty() {
            writeln!(out, "\n{:>11}  class: share of instances with each property", "instances")?;
        }
        for class in self.classes.iter().take(top) {
            let others = class.properties.iter().filter(|stats| stats.property.text() != rdf::TYPE);
            let shares = others.map(|stats| (stats.name.clone(), stats.subjects)).collect();
            let shares = summary(shares, 5, class.instances);
            writeln!(out, "{:>11}  {}: {shares}", thousands(class.instances), class.name)?;
        }
        write_rest(&mut out, self.classes.len(), top)
    }
}

fn write_rest(out: &mut impl Write, all: usize, shown: usize) -> io::Result<()> {
    if all > shown {
        writeln!(out, "{:>11}  and {} more", "…", thousands(all - shown))
    } else {
        Ok(())
    }
}

/// The largest counts, as shares of `whole`.
fn summary(mut counts: Vec<(String, usize)>, most: usize, whole: usize) -> String {
    counts.retain(|&(_, count)| count > 0);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let share = |(name, count): &(String, usize)| {
        format!(
            "{} {}",
            name.replace(char::is_control, "\u{fffd}"),
            percent(*count as f64 / whole as f64)
        )
    };
    let mut shown: Vec<_> = counts.iter().take(most).map(share).collect();
    if counts.len() > most {
        shown.push(format!("and {} more", counts.len() - most));
    }
    if shown.is_empty() { "none".into() } else { shown.join(", ") }
}

impl PropertyStats {
    /// `values` is sorted, with one entry for each triple.
    fn new(store: &Store, names: &Names, id: TermId, subjects: usize, values: &[TermId]) -> Self {
        let (mut datatypes, mut languages) = (BTreeMap::new(), BTreeMap::new());
        let (mut distinct, mut iris, mut blank_nodes) = (0, 0, 0);
        for same in values.chunk_by(PartialEq::eq) {
            distinct += 1;
            match store.kind(same[0]) {
                TermKind::Iri => iris += same.len(),
                TermKind::Blank => blank_nodes += same.len(),
                _ => {
                    let term = store.term(same[0]);
                    for (counts, key) in
                        [(&mut datatypes, term.datatype()), (&mut languages, term.language())]
                    {
                        key.into_iter()
                            .for_each(|key| *counts.entry(key).or_default() += same.len());
                    }
                }
            }
        }
        let [datatypes, languages] = [datatypes, languages].map(|counts: BTreeMap<&str, usize>| {
            let mut counts = Vec::from_iter(counts.into_iter().map(|(key, n)| (key.to_owned(), n)));
            counts.sort_by_key(|&(_, count)| Reverse(count));
            counts
        });
        let property = store.term(id).to_term();
        let name = names.property(&property);
        let triples = values.len();
        Self {
            property,
            name,
            triples,
            subjects,
            distinct,
            iris,
            blank_nodes,
            datatypes,
            languages,
        }
    }

    /// The property or column.
    pub fn property(&self) -> &Term {
        &self.property
    }

    /// The number of its triples.
    pub fn triples(&self) -> usize {
        self.triples
    }

    /// The number of subjects that have it.
    pub fn subjects(&self) -> usize {
        self.subjects
    }

    /// The number of its distinct values.
    pub fn distinct_values(&self) -> usize {
        self.distinct
    }

    /// Each datatype IRI with its number of triples, commonest first.
    pub fn datatypes(&self) -> impl Iterator<Item = (&str, usize)> {
        self.datatypes.iter().map(|(datatype, count)| (&**datatype, *count))
    }

    /// Each language tag with its number of triples, commonest first.
    pub fn languages(&self) -> impl Iterator<Item = (&str, usize)> {
        self.languages.iter().map(|(language, count)| (&**language, *count))
    }

    fn values(&self) -> String {
        let literals: usize = self.datatypes().map(|(_, count)| count).sum();
        let triple_terms = self.triples - literals - self.iris - self.blank_nodes;
        let nodes =
            [("IRI", self.iris), ("blank node", self.blank_nodes), ("triple", triple_terms)];
        let kinds = self.datatypes().map(|(iri, count)| (local_name(iri), count)).chain(nodes);
        let kinds =
            summary(kinds.map(|(kind, count)| (kind.into(), count)).collect(), 4, self.triples);
        if self.languages.is_empty() {
            return kinds;
        }
        format!("{kinds} ({})", summary(self.languages.clone(), 3, self.triples))
    }
}

impl ClassStats {
    fn new(store: &Store, names: &Names, class: TermId, instances: &[TermId]) -> Self {
        let mut usage = BTreeMap::new();
        for &instance in instances {
            for &property in store.properties_of(instance) {
                let (index, cursor, subjects, values) = usage
                    .entry(property)
                    .or_insert_with(|| (store.property(property), 0, 0, Vec::new()));
                *subjects += 1;
                values.extend(
                    index.map_or(&[][..], |index| index.by_subject().get_next(instance, cursor)),
                );
            }
        }
        let mut properties = Vec::new();
        for (property, (_, _, subjects, mut values)) in usage {
            values.sort_unstable();
            properties.push(PropertyStats::new(store, names, property, subjects, &values));
        }
        properties.sort_by_key(|stats| Reverse(stats.subjects));
        let class = store.term(class).to_term();
        Self { name: names.label(&class), class, instances: instances.len(), properties }
    }

    /// The class.
    pub fn class(&self) -> &Term {
        &self.class
    }

    /// The number of its direct instances.
    pub fn instances(&self) -> usize {
        self.instances
    }

    /// The properties of its instances, the most widespread first.
    pub fn properties(&self) -> &[PropertyStats] {
        &self.properties
    }
}
