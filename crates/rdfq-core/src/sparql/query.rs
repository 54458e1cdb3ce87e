//! Parsing and running SELECT and ASK queries.
#![allow(missing_docs, reason = "internal")]

use super::dataset::{Dataset, from_oxrdf, to_oxrdf};
use super::prebinding::{Prebinding, stand_in};
use crate::control::Stop;
use crate::overlay::Overlay;
use crate::{Control, Graph, Term};
use spareval::{QueryEvaluationError, QueryEvaluator, QueryResults};
use spargebra::SparqlParser;

/// The parser and the evaluator recurse once for each of these, so many would overflow the stack.
const MOST_BRACKETS_OPEN: usize = 64;

/// Why a query gave no answer.
#[derive(Debug)]
pub enum Failure {
    Stopped(Stop),
    /// What is wrong with the query.
    Invalid(String),
}

/// The answer to a SELECT. An ASK gives no variables, and one row for yes.
#[derive(Debug, Default)]
pub struct Rows {
    pub variables: Vec<String>,
    pub rows: Vec<Vec<Option<Term>>>,
}

/// Runs a SELECT over a graph. `prefixes` are `(prefix, namespace)`.
pub fn select(
    graph: &Graph,
    text: &str,
    prefixes: &[(String, String)],
    control: &Control,
) -> Result<Rows, Failure> {
    let query = Query::parse(text, prefixes).map_err(Failure::Invalid)?;
    if query.is_ask() {
        return Err(Failure::Invalid("expected a SELECT query".into()));
    }
    query.run(&Overlay::new(graph), None, &[], control)
}

/// A SELECT or an ASK.
#[derive(Clone, Debug)]
pub struct Query(spargebra::Query);

impl Query {
    pub fn parse(text: &str, prefixes: &[(String, String)]) -> Result<Self, String> {
        let mut open = 0_usize;
        for c in text.chars() {
            open = (open + usize::from("({[".contains(c))).saturating_sub(")}]".contains(c).into());
            if open > MOST_BRACKETS_OPEN {
                return Err(format!("brackets are nested more than {MOST_BRACKETS_OPEN} deep"));
            }
        }
        let mut parser = SparqlParser::new();
        for (prefix, namespace) in prefixes {
            parser = parser
                .with_prefix(prefix, namespace)
                .map_err(|error| format!("the namespace of {prefix}: is invalid: {error}"))?;
        }
        let query = parser.parse_query(text).map_err(|error| error.to_string())?;
        match query {
            _ if query.dataset().is_some() => Err("FROM is not supported".into()),
            spargebra::Query::Select { .. } | spargebra::Query::Ask { .. } => Ok(Self(query)),
            _ => Err("expected a SELECT or an ASK query".into()),
        }
    }

    pub fn is_ask(&self) -> bool {
        matches!(self.0, spargebra::Query::Ask { .. })
    }

    /// Prepares for these variables to be given to [`run`](Self::run), under SHACL's restrictions.
    /// They are unbound in its rows.
    pub fn with_prebound(mut self, variables: &[&str]) -> Result<Self, String> {
        if let spargebra::Query::Select { pattern, .. } | spargebra::Query::Ask { pattern, .. } =
            &mut self.0
        {
            Prebinding(variables).query(pattern)?;
        }
        Ok(self)
    }

    /// `named` is the graph that the query knows as [`NAMED_GRAPH`](super::dataset::NAMED_GRAPH).
    pub fn run(
        &self,
        default: &Overlay,
        named: Option<&Overlay>,
        bindings: &[(&str, Term)],
        control: &Control,
    ) -> Result<Rows, Failure> {
        let mut evaluator = QueryEvaluator::new();
        for (variable, value) in bindings {
            let value = to_oxrdf(value);
            evaluator =
                evaluator.with_custom_function(stand_in(variable), move |_| Some(value.clone()));
        }
        let dataset = Dataset { default, named, bindings, control };
        let results = evaluator.prepare(&self.0).execute(dataset);
        let rows = results.and_then(|results| collect(results, control));
        // A stop inside EXISTS or an aggregate can pass for an answer.
        control.check().map_err(Failure::Stopped)?;
        rows.map_err(|error| Failure::Invalid(error.to_string()))
    }
}

fn collect(results: QueryResults<'_>, control: &Control) -> Result<Rows, QueryEvaluationError> {
    let QueryResults::Solutions(solutions) = results else {
        let is_yes = matches!(results, QueryResults::Boolean(true));
        return Ok(Rows { variables: Vec::new(), rows: vec![Vec::new(); is_yes.into()] });
    };
    let variables = solutions.variables().iter().map(|name| name.as_str().to_owned()).collect();
    let mut rows = Vec::new();
    for solution in solutions.take_while(|_| control.check().is_ok()) {
        rows.push(solution?.values().iter().map(|term| term.as_ref().map(from_oxrdf)).collect());
    }
    Ok(Rows { variables, rows })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn graph() -> Graph {
        Graph::from_turtle("_:a <t:age> 3 ; <t:knows> <t:b> . <t:b> <t:age> 40 .").unwrap()
    }

    #[test]
    fn a_select_gives_rows_of_terms() {
        let text = "SELECT ?s ?friend { ?s t:age ?n OPTIONAL { ?s t:knows ?friend } } ORDER BY ?n";
        let found = select(&graph(), text, &[("t".into(), "t:".into())], &Control::new()).unwrap();
        assert_eq!(found.variables, ["s", "friend"]);
        let b = Some(Term::iri("t:b"));
        assert_eq!(found.rows, [[Some(Term::blank("a")), b.clone()], [b, None]]);
    }

    #[test]
    fn a_blank_node_can_be_prebound() {
        let text = "ASK { $this <t:knows>/<t:age> 40 FILTER (isBlank($this) && bound($this)) }";
        let query = Query::parse(text, &[]).unwrap().with_prebound(&["this"]).unwrap();
        let ask = |this| {
            let found =
                query.run(&Overlay::new(&graph()), None, &[("this", this)], &Control::new());
            found.unwrap().rows.len()
        };
        assert_eq!((ask(Term::blank("a")), ask(Term::blank("other"))), (1, 0));
    }

    #[test]
    fn a_cancelled_query_gives_no_rows() {
        let control = Control::new();
        control.cancel();
        let found = select(&graph(), "SELECT * { ?s ?p ?o }", &[], &control);
        assert!(matches!(found, Err(Failure::Stopped(Stop::Cancelled))));
    }
}
