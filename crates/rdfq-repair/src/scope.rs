//! The options that name properties and cells, bound to one part of the data.

use crate::Repairer;
use crate::constraints::{Breach, Constraint, Detail, Family, Fault, Suspicions};
use crate::data::{Cell, Data, Property};
use crate::sources::Attribution;
use rdfq_check::Severity;
use rdfq_core::internal::{Names, check_share};
use rdfq_core::{Error, Term};

pub struct Scope {
    pub filled: Vec<Property>,
    pub protected: Vec<Property>,
    pub attribution: Attribution,
    suspects: Vec<Cell>,
    pub confirmed: Vec<Cell>,
}

/// Refuses options that make no sense, or name what the whole of the data lacks.
pub fn check(options: &Repairer, names: &Names) -> Result<(), Error> {
    check_share("minimum confidence", options.min_confidence)?;
    let store = names.graph().store();
    let property = |option: &str, term: &Term| match store.property_named(term.text()) {
        Some(_) => Ok(()),
        None => Err(Error::invalid_option(option, names.unknown_property(term.text()))),
    };
    let cell = |option, entity: &Term, term| match store.id(entity) {
        Some(_) => property(option, term),
        None => Err(Error::invalid_option(option, format!("the data has no entity {entity}"))),
    };
    options.source.iter().try_for_each(|it| property("source", it))?;
    options.filled.iter().try_for_each(|it| property("property to fill", it))?;
    options.protected.iter().try_for_each(|it| property("protected property", it))?;
    options.suspects.iter().try_for_each(|(entity, term)| cell("suspect", entity, term))?;
    options.labels.iter().try_for_each(|it| cell("confirmed fact", it.subject(), it.property()))?;
    match options.protected.iter().chain(&options.source).find(|it| options.filled.contains(it)) {
        Some(both) => {
            let cause = format!("{} is protected from change", names.property(both));
            Err(Error::invalid_option("property to fill", cause))
        }
        None => Ok(()),
    }
}

impl Scope {
    pub fn new(options: &Repairer, data: &Data) -> Self {
        let properties =
            |terms: &[Term]| Vec::from_iter(terms.iter().filter_map(|it| data.property(it)));
        let cell = |(entity, term): (&Term, &Term)| {
            Some(Cell { property: data.property(term)?, entity: data.store().id(entity)? })
        };
        let source = options.source.as_ref().and_then(|it| data.property(it));
        let has_named_graphs =
            data.store().provenance().origins.iter().any(|it| it.graph.is_some());
        let unasked = if has_named_graphs { Attribution::NamedGraphs } else { Attribution::None };
        let facts = options.labels.iter().map(|it| (it.subject(), it.property()));
        let blanks = options.blanks.iter().map(|(entity, term)| (entity, term));
        let mut confirmed: Vec<_> = facts.chain(blanks).filter_map(cell).collect();
        confirmed.sort_unstable();
        Self {
            filled: properties(&options.filled),
            protected: properties(&options.protected).into_iter().chain(source).collect(),
            attribution: source.map_or(unasked, Attribution::Property),
            suspects: options
                .suspects
                .iter()
                .filter_map(|(entity, term)| cell((entity, term)))
                .collect(),
            confirmed,
        }
    }

    pub fn add_suspects(&self, suspicions: &mut Suspicions) {
        let constraint = suspicions.add(Constraint {
            kind: "suspect",
            family: Family::Stated,
            dissent: None,
            text: "The caller doubts the value".to_owned(),
            record: None,
            trust: 3.0,
            is_stated: true,
            severity: Severity::Warning,
            is_seen_by_context: false,
        });
        let breach = |&cell| {
            Breach::at(
                constraint,
                cell,
                Fault::Together,
                Detail::Message("the caller doubts it".into()),
            )
        };
        suspicions.breaches.extend(self.suspects.iter().map(breach));
    }
}
