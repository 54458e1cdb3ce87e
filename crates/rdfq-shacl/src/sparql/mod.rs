//! Queries, with what their shapes bind in them.

#[cfg(not(feature = "sparql"))]
mod absent;
mod check;

#[cfg(not(feature = "sparql"))]
use absent as engine;
#[cfg(feature = "sparql")]
use rdfq_core::sparql::internal as engine;

pub(crate) use check::Check;
pub(crate) use engine::{Form, Functions, Query, SHAPES_GRAPH, Solver};

use rdfq_core::Term;
use rdfq_core::internal::Stop;

/// A query, with all that is bound for it but the focus node and the value.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub query: Query,
    pub bindings: Vec<(String, Term)>,
}

impl Call {
    pub fn bindings_for(&self, this: &Term) -> Vec<(&str, Term)> {
        let own = self.bindings.iter().map(|(name, value)| (name.as_str(), value.clone()));
        own.chain([("this", this.clone())]).collect()
    }
}

pub(crate) fn stop_of(failure: engine::Failure) -> Stop {
    match failure {
        engine::Failure::Stopped(stop) => stop,
        engine::Failure::Invalid(cause) => Stop::Budget(format!("its query failed: {cause}")),
    }
}
