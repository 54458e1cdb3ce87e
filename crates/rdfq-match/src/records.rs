//! The entities that may be compared with each other, and their fields.

use rdfq_check::{Context, Links, Meaning, Node, Role, TermKind};
use rdfq_core::internal::{local_name, rdf, table};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// They say how entities stand to each other, and nothing of what they are.
const STANDINGS: [&str; 8] = [
    "sameAs",
    "exactMatch",
    "differentFrom",
    "isReplacedBy",
    "replacedBy",
    "closeMatch",
    "equivalentClass",
    "equivalentProperty",
];
const SAMPLE: usize = 2000;

/// The rows of a table, or the entities of a class.
pub(crate) struct Records<'a> {
    pub context: &'a Context,
    pub entities: Vec<Node>,
    pub fields: Vec<Field<'a>>,
    /// Those of the first fields, in order. The fields after them are backward.
    properties: Vec<Node>,
    pub is_table: bool,
    /// Whether they have a class in common, and are not just all that have none.
    pub is_class: bool,
    /// Whether they are the terms of a vocabulary, whose authors set like things side by side.
    pub are_terms: bool,
}

pub(crate) struct Field<'a> {
    pub name: String,
    pub role: Role,
    /// From an entity to its values, and back.
    pub values: Links<'a>,
    pub holders: Links<'a>,
    /// The share of the records that have it.
    pub filled: f64,
    /// The chance that two of those have the same value: Fellegi and Sunter's u.
    pub chance_of_agreeing: f64,
    /// Whether nearly each has one value, so that two with different ones disagree.
    pub is_single: bool,
    /// Whether hardly any two have the same value.
    pub is_a_key: bool,
    /// Whether each record has a value of its own, which tells nothing of what it is.
    pub is_serial: bool,
    /// Whether its values are the entities that link to the record.
    pub is_backward: bool,
}

impl Field<'_> {
    pub fn is_text(&self) -> bool {
        matches!(self.role, Role::Name | Role::Prose)
    }

    /// In bits, what it says on average.
    pub fn information(&self) -> f64 {
        -self.chance_of_agreeing.log2()
    }
}

impl<'a> Records<'a> {
    /// Blank nodes are parts of what has them, and are not compared.
    pub fn all(context: &'a Context) -> Vec<Self> {
        let store = context.graph().store();
        let types = context.property_named(rdf::TYPE);
        let mut sorts = BTreeMap::<_, Vec<Node>>::new();
        for entity in store.all_subjects().filter(|&it| context.kind(it) == TermKind::Iri) {
            let iri = context.text(entity);
            let table =
                table::row_of(iri).map(|_| iri.trim_end_matches(|c: char| c.is_ascii_digit()));
            let classes = types.map_or(&[][..], |it| it.by_subject().get(entity));
            // One of two copies often lacks a narrow class, so each goes by its widest.
            let class = classes
                .iter()
                .copied()
                .max_by_key(|&it| types.map(|types| types.by_object().get(it).len()));
            sorts.entry((table, class)).or_default().push(entity);
        }
        let mut roles = FxHashMap::default();
        let sorts = sorts.into_iter().filter(|it| it.1.len() > 1);
        sorts
            .map(|((table, class), entities)| Self {
                is_class: class.is_some(),
                are_terms: class
                    .is_some_and(|it| matches!(local_name(context.text(it)), "Concept" | "Class")),
                ..Self::new(context, entities, table.is_some(), &mut roles)
            })
            .collect()
    }

    fn new(
        context: &'a Context,
        entities: Vec<Node>,
        is_table: bool,
        roles: &mut FxHashMap<Node, Role>,
    ) -> Self {
        let store = context.graph().store();
        let signatures =
            FxHashSet::from_iter(entities.iter().filter_map(|&it| store.signature_of(it)));
        let used = signatures.into_iter().flat_map(|it| &store.signatures()[it].properties);
        let mut used = Vec::from_iter(FxHashSet::from_iter(used.copied()));
        used.sort_unstable();
        let sample: Vec<_> =
            entities.iter().copied().step_by(entities.len() / SAMPLE + 1).collect();
        let field = |name: String, role, [values, holders]: [Links<'a>; 2], is_backward: bool| {
            let cells: Vec<_> =
                sample.iter().map(|&it| values.get(it)).filter(|it| !it.is_empty()).collect();
            let mut firsts: Vec<_> = cells.iter().map(|it| it[0]).collect();
            firsts.sort_unstable();
            let agreeing: usize =
                firsts.chunk_by(PartialEq::eq).map(|it| it.len() * (it.len() - 1)).sum();
            let is_unique = holders.keys().windows(2).all(|it| it[0] != it[1]);
            let is_counter = || {
                role == Role::Count && firsts.iter().all(|&it| matches!(context.meaning(it), Meaning::Number(number) if number <= 2.0 * entities.len() as f64))
            };
            Field {
                name,
                role,
                values,
                holders,
                filled: cells.len() as f64 / sample.len() as f64,
                chance_of_agreeing: (agreeing + 1) as f64
                    / (firsts.len() * firsts.len().saturating_sub(1) + 2) as f64,
                is_single: 10 * cells.iter().filter(|it| it.len() > 1).count() <= cells.len(),
                is_a_key: 10 * agreeing <= firsts.len(),
                is_serial: is_unique && !is_backward && (role == Role::Identifier || is_counter()),
                is_backward,
            }
        };
        let (mut fields, mut properties) = (Vec::new(), Vec::new());
        for property in used
            .into_iter()
            .filter(|&it| !is_standing(context, it))
            .filter_map(|it| context.property(it))
        {
            let node = property.node();
            properties.push(node);
            let role =
                *roles.entry(node).or_insert_with(|| context.role(node).unwrap_or(Role::Link));
            fields.push(field(
                context.name(node),
                role,
                [property.by_subject(), property.by_object()],
                false,
            ));
        }
        let is_linked = |it: &rdfq_check::Property<'_>| {
            !is_table
                && sample
                    .iter()
                    .step_by(sample.len() / 50 + 1)
                    .any(|&entity| !it.by_object().get(entity).is_empty())
        };
        for property in
            context.properties().filter(is_linked).filter(|it| !is_standing(context, it.node()))
        {
            let name = format!("what has it as {}", context.name(property.node()));
            fields.push(field(
                name,
                Role::Link,
                [property.by_object(), property.by_subject()],
                true,
            ));
        }
        Self { context, entities, fields, properties, is_table, is_class: false, are_terms: false }
    }

    pub fn len(&self) -> usize {
        self.entities.len()
    }

    /// The fields that may tell something of a record, with their numbers: its own and the backward ones.
    pub fn fields_of(&self, record: u32) -> impl Iterator<Item = (usize, &Field<'a>)> {
        let own = self.context.properties_of(self.entities[record as usize]).iter();
        let own = own.filter_map(|it| self.properties.binary_search(it).ok());
        let all = own.chain(self.properties.len()..self.fields.len());
        all.map(|number| (number, &self.fields[number])).filter(|it| !it.1.is_serial)
    }

    /// Without placeholders.
    pub fn values(&self, field: &Field<'a>, record: u32) -> &'a [Node] {
        match field.values.get(self.entities[record as usize]) {
            &[only] if self.context.is_placeholder(only) => &[],
            values => values,
        }
    }

    /// Whether the data already says how the two stand to each other: one links to the other.
    pub fn are_linked(&self, pair: [u32; 2]) -> bool {
        let [one, other] = pair.map(|it| self.entities[it as usize]);
        let links = |from, to| {
            self.context
                .properties_of(from)
                .iter()
                .any(|&it| self.context.values(from, it).binary_search(&to).is_ok())
        };
        !self.is_table && (links(one, other) || links(other, one))
    }
}

fn is_standing(context: &Context, property: Node) -> bool {
    STANDINGS.contains(&local_name(context.text(property)))
}
