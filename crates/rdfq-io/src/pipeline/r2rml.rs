//! The triples that an R2RML mapping makes of a database.

use super::Limits;
use crate::database::{self, Mapping};
use rdfq_core::internal::reworded;
use rdfq_core::pipeline::{Intake, Schema, Source, Type, Value};
use rdfq_core::read::internal::NamedTriple;
use rdfq_core::{BoxError, Error, Graph};

/// A source with the columns `subject`, `predicate`, `object` and `graph`. It needs the feature of its database.
#[derive(Clone)]
#[must_use]
pub struct R2rml {
    database: String,
    mapping: Mapping,
    base: String,
    limits: Limits,
}

impl R2rml {
    /// `database` is a SQLite file, or the address of a PostgreSQL or MySQL database.
    pub fn new(database: &str, mapping: &Graph) -> Result<Self, Error> {
        Ok(Self {
            database: database.into(),
            mapping: Mapping::parse(mapping)?,
            base: database::BASE.into(),
            limits: Limits::new(),
        })
    }

    /// What stands before a value that is no absolute IRI. The default is `urn:rdfq:database/`.
    pub fn with_base(self, iri: impl Into<String>) -> Self {
        Self { base: iri.into(), ..self }
    }

    /// The time-out, and the retries of connecting.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }
}

opaque_debug!(R2rml);

impl Source for R2rml {
    fn produces(&self) -> Result<Schema, BoxError> {
        Ok(Schema::triples().with("graph", Type::Term))
    }

    fn read(&self, intake: &mut Intake<'_>) -> Result<(), BoxError> {
        let session = database::open(&self.database, self.limits, intake.control());
        let statements = session
            .and_then(|mut it| self.mapping.statements(&mut *it, &self.base, intake.control()));
        let statements = statements.map_err(|cause| {
            reworded(format!("{}: {cause}", database::shown(&self.database)), cause)
        })?;
        for NamedTriple(triple, graph) in statements {
            intake.push(
                triple
                    .terms()
                    .map(|it| Value::from(it.clone()))
                    .into_iter()
                    .chain([graph.map_or(Value::Null, Value::from)]),
            )?;
        }
        Ok(())
    }
}
