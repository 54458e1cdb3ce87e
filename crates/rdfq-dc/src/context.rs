//! Contexts that are SPARQL queries.

use crate::rule::Rule;
use rdfq_core::{Control, Error, Graph, Term};

/// The entities in the first column of a rule's query.
#[cfg(feature = "sparql")]
pub(crate) fn members(
    query: &str,
    rule: &Rule,
    graph: &Graph,
    control: &Control,
) -> Result<Vec<Term>, Error> {
    use rdfq_core::internal::Stop;
    use rdfq_core::sparql::internal::{Failure, select};
    match select(graph, query, &[], control) {
        Ok(answer) => {
            Ok(answer.rows.into_iter().filter_map(|row| row.into_iter().next()?).collect())
        }
        Err(Failure::Invalid(cause)) => Err(Error::invalid_input(rule.place(), cause)),
        // The control stops the check of this rule too, so it never passes for want of members.
        Err(Failure::Stopped(Stop::TimeLimit | Stop::MemoryLimit)) => Ok(Vec::new()),
        Err(Failure::Stopped(stop)) => {
            Err(Error::invalid_input(rule.place(), stop.into_incomplete()?.to_string()))
        }
    }
}

/// A query's first variable, and the query with its prefixes written out, to go inside another.
#[cfg(feature = "sparql")]
pub(crate) fn without_prologue(query: &str, rule: &Rule) -> Result<(String, String), Error> {
    use spargebra::{Query, SparqlParser};
    let invalid = |cause: String| Error::invalid_input(rule.place(), cause);
    let Query::Select { pattern, .. } =
        SparqlParser::new().parse_query(query).map_err(|error| invalid(error.to_string()))?
    else {
        return Err(invalid("a context must be a SELECT query".into()));
    };
    let mut first = None;
    pattern.on_in_scope_variable(|variable| {
        first.get_or_insert_with(|| variable.to_string());
    });
    let select = Query::Select { pattern, dataset: None, base_iri: None }.to_string();
    Ok((first.ok_or_else(|| invalid("its context selects no variable".into()))?, select))
}

#[cfg(not(feature = "sparql"))]
pub(crate) fn members(_: &str, rule: &Rule, _: &Graph, _: &Control) -> Result<Vec<Term>, Error> {
    Err(feature_is_off(rule))
}

#[cfg(not(feature = "sparql"))]
pub(crate) fn feature_is_off(rule: &Rule) -> Error {
    Error::invalid_input(
        rule.place(),
        "a SPARQL context needs rdfq built with the feature `sparql`",
    )
}
