//! Any SELECT or CONSTRUCT, by spareval.
//!
//! The policies must ask what a row would score if a remote number were another, many times in a
//! step, so a plain top-k or filter query has a plan of its own. Every other comes here.

mod translate;

pub(crate) use translate::{is_in_dialect, translate};

use crate::answer::Solution;
use crate::event::{Millis, duration};
use crate::expression::Cell;
use crate::join::Keyed;
use crate::query::Query;
use crate::replica::Replica;
use crate::window::{LocalRow, Terms};
use rdfq_core::oxrdf::{self, Dataset, GraphName, NamedNode, Variable};
use rdfq_core::{BoxError, Term, Triple};
use spareval::{DefaultServiceHandler, QueryEvaluator, QueryResults, QuerySolutionIter};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What stands for the service's name, which only has to match itself.
const SERVICE: &str = "SERVICE<s:>";
/// A name that no query can write.
const SCORE: &str = "rdfq-score";

#[derive(Debug)]
pub(crate) struct Algebra {
    whole: spargebra::Query,
    /// For the entries that a window needs, if there is a service.
    keys: Option<spargebra::Query>,
}

/// The replica's rows for one window.
struct Copy {
    variables: Arc<[Variable]>,
    rows: Vec<Vec<Option<oxrdf::Term>>>,
}

impl DefaultServiceHandler for Copy {
    type Error = std::convert::Infallible;

    fn handle(
        &self,
        _: &NamedNode,
        _: &spargebra::algebra::GraphPattern,
        _: Option<&oxiri::Iri<String>>,
    ) -> Result<QuerySolutionIter<'static>, Self::Error> {
        Ok(QuerySolutionIter::from_tuples(
            self.variables.clone(),
            self.rows.clone().into_iter().map(Ok),
        ))
    }
}

/// The rows are those of the pattern `?s ?p ?o`.
pub(crate) fn dataset(rows: &[LocalRow]) -> Result<Dataset, BoxError> {
    let quad = |row: &LocalRow| {
        let [subject, property, object] = [0, 1, 2].map(|it| row.terms(&[it]).remove(0));
        Ok(oxrdf::Triple::try_from(&Triple::new(subject, property, object))?
            .in_graph(GraphName::DefaultGraph))
    };
    rows.iter().map(quad).collect()
}

impl Algebra {
    pub fn keys(&self, window: &Dataset) -> Result<Keyed, BoxError> {
        let (evaluator, mut keys) = (QueryEvaluator::new(), BTreeMap::<Terms, _>::new());
        let results =
            self.keys.as_ref().map(|it| evaluator.prepare(it).execute(window)).transpose()?;
        if let Some(QueryResults::Solutions(solutions)) = results {
            for solution in solutions {
                let key = solution?
                    .values()
                    .iter()
                    .map(|it| it.as_ref().map(Term::from))
                    .collect::<Option<_>>();
                keys.insert(
                    key.ok_or("a variable that the SERVICE shares has no value")?,
                    Vec::new(),
                );
            }
        }
        Ok(keys.into_iter().collect())
    }

    pub fn solutions(
        &self,
        query: &Query,
        window: &Dataset,
        keyed: &Keyed,
        replica: &Replica,
        now: Millis,
    ) -> Result<Vec<Solution>, BoxError> {
        let entries = || keyed.iter().filter_map(|(key, _)| Some((key, replica.get(key)?)));
        let mut rows = Vec::new();
        for (key, entry) in entries() {
            for row in &entry.rows {
                let terms =
                    key.iter().map(Some).chain(row.iter().map(|it| Some(&it.as_ref()?.term)));
                rows.push(
                    terms
                        .map(|it| it.map(oxrdf::Term::try_from).transpose())
                        .collect::<Result<_, _>>()?,
                );
            }
        }
        let variables = query.variables[3..].iter().map(Variable::new_unchecked).collect();
        let evaluator =
            QueryEvaluator::new().with_default_service_handler(Copy { variables, rows });
        let age = duration(entries().map(|it| now - it.1.fetched).max().unwrap_or(0));
        let solution = |mut bindings: Vec<(String, Term)>| {
            let score = bindings.pop_if(|it| it.0 == SCORE).and_then(|it| Cell::from(it.1).number);
            Solution { bindings, score, age }
        };
        match evaluator.prepare(&self.whole).execute(window)? {
            QueryResults::Solutions(solutions) => {
                let bound =
                    |(name, term): (&Variable, &oxrdf::Term)| (name.as_str().into(), term.into());
                solutions.map(|it| Ok(solution(it?.iter().map(bound).collect()))).collect()
            }
            QueryResults::Graph(triples) => {
                let triples = triples.map(|it| it.map(Triple::from));
                let bindings = |triple: Triple| {
                    let names = ["subject", "predicate", "object"].map(String::from);
                    names.into_iter().zip(triple.terms().map(Term::clone)).collect()
                };
                let distinct = triples.collect::<Result<std::collections::BTreeSet<_>, _>>()?;
                Ok(distinct.into_iter().map(bindings).map(solution).collect())
            }
            QueryResults::Boolean(_) => unreachable!("ASK is refused when it is read"),
        }
    }
}
