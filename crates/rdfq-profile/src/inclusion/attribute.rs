//! The sets of values that may include one another: columns, properties and classes.

use rdfq_core::internal::{Extent, Names, Store, TermId, Value, rdf};
use rdfq_core::{Term, TermKind};
use rdfq_views::internal::relation::Scale;
use std::io::Write;

/// Digits that a double holds exactly, with a sign and a point.
const EXACT_LENGTH: usize = 15;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Owner {
    Table(String),
    /// The values of a property, wherever it is used.
    Graph,
    /// The instances of a class or of its subclasses.
    Class,
}

pub(super) struct Attribute {
    pub part: usize,
    pub owner: Owner,
    /// The property or the class.
    pub term: Term,
    pub name: String,
    /// How many cells or triples there are, with repeats.
    pub uses: usize,
    pub is_single_valued: bool,
    pub is_numeric: bool,
    pub has_literals: bool,
}

/// Each attribute of a part with its distinct values, placeholders apart. None is empty.
pub(super) fn all<'a>(
    part: usize,
    names: &'a Names,
    scale: &'a Scale,
    classes: Vec<Extent>,
) -> impl Iterator<Item = (Attribute, Vec<TermId>)> + 'a {
    let store = names.graph().store();
    let types = store.property_named(rdf::TYPE);
    let tables = store.provenance().tables.iter();
    let columns = tables.flat_map(move |table| {
        let index = |column: &rdfq_core::read::internal::Column| {
            store.property(store.id(&column.property)?)
        };
        table
            .columns
            .iter()
            .filter_map(index)
            .map(|index| (Owner::Table(table.name.clone()), index))
    });
    let others = store.properties().iter().filter(move |index| {
        Some(index.id()) != types.map(|types| types.id())
            && store.provenance().column(&store.term(index.id()).to_term()).is_none()
    });
    let properties =
        columns.chain(others.map(|index| (Owner::Graph, index))).map(move |(owner, index)| {
            let term = store.term(index.id()).to_term();
            let known =
                index.by_object().groups().filter(|&(value, _)| scale.code(value).is_some());
            let (values, uses): (Vec<_>, Vec<_>) =
                known.map(|(value, users)| (value, users.len())).unzip();
            let attribute = Attribute {
                part,
                name: if owner == Owner::Graph {
                    names.property(&term)
                } else {
                    names.bare_name(&term)
                },
                owner,
                term,
                uses: uses.iter().sum(),
                is_single_valued: index.by_subject().keys().is_sorted_by(|a, b| a < b),
                is_numeric: values
                    .iter()
                    .all(|&value| store.term(value).text().parse::<f64>().is_ok()),
                has_literals: values
                    .first()
                    .is_some_and(|&first| store.kind(first) == TermKind::Literal),
            };
            (attribute, values)
        });
    let classes = classes.into_iter().map(move |extent| class(part, names, extent));
    properties.chain(classes).filter(|(_, values)| !values.is_empty())
}

fn class(part: usize, names: &Names, extent: Extent) -> (Attribute, Vec<TermId>) {
    let term = names.graph().store().term(extent.class).to_term();
    let attribute = Attribute {
        part,
        owner: Owner::Class,
        name: names.label(&term),
        term,
        uses: extent.instances.len(),
        is_single_valued: true,
        is_numeric: false,
        has_literals: false,
    };
    (attribute, extent.instances)
}

/// Writes a value in a form that does not depend on its part. Literals go by their text, so that a
/// column of numbers can lie within one that has a few other codes, and 1.0 is 1.
pub fn write_value(store: &Store, id: TermId, out: &mut Vec<u8>) {
    let term = store.term(id);
    let text = term.text();
    let is_plain = || !text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit());
    out.push(term.key().as_bytes()[0]);
    match store.value(id) {
        Value::Number(number) if text.len() <= EXACT_LENGTH && !is_plain() => {
            write!(out, "{}", number.to_f64() + 0.0).expect("writing to a vector cannot fail");
        }
        _ => out.extend(text.as_bytes()),
    }
}
