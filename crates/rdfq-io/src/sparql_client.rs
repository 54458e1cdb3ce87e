//! The [SPARQL protocol](https://www.w3.org/TR/sparql11-protocol/), for SELECT queries.

use crate::loader::without_secrets;
use rdfq_core::{BoxError, Endpoint, Error, Term, Triple};
use serde_json::Value as Json;
use std::collections::BTreeMap;
use std::time::Duration;

const LARGEST_ANSWER: u64 = 2 << 30;
/// Servers refuse long addresses, so a longer query is posted.
const LONGEST_IN_ADDRESS: usize = 1500;
const RESULTS: &str = "application/sparql-results+json";

/// A SPARQL service over HTTP. Messages leave out its address's password and query.
#[derive(Clone)]
pub struct HttpEndpoint {
    address: String,
    pub(crate) name: String,
    agent: ureq::Agent,
}

impl HttpEndpoint {
    /// The service at this address. Nothing is sent yet.
    pub fn new(address: &str) -> Self {
        let agent = crate::http::config().build().into();
        Self { address: address.into(), name: without_secrets(address), agent }
    }

    pub(crate) fn error(&self, cause: impl Into<String>) -> Error {
        Error::invalid_input(&self.name, cause)
    }

    pub(crate) fn rows(&self, timeout: Duration, query: &str) -> Result<Vec<Json>, Error> {
        let answer = if query.len() <= LONGEST_IN_ADDRESS {
            let request =
                self.agent.get(&self.address).query("query", query).header("Accept", RESULTS);
            request.config().timeout_global(Some(timeout)).build().call()
        } else {
            let request = self.agent.post(&self.address).header("Accept", RESULTS);
            request.config().timeout_global(Some(timeout)).build().send_form([("query", query)])
        };
        let bytes = answer.and_then(|answer| {
            answer.into_body().into_with_config().limit(LARGEST_ANSWER).read_to_vec()
        });
        let bytes = bytes.map_err(|cause| Error::io(&self.name, cause.into_io()))?;
        let mut json: Json = serde_json::from_slice(&bytes).map_err(|cause| {
            self.error(format!("its answer is cut short or is not JSON: {cause}"))
        })?;
        match json.pointer_mut("/results/bindings").map(Json::take) {
            Some(Json::Array(rows)) => Ok(rows),
            _ => Err(self.error("its answer is not a table of SPARQL results")),
        }
    }
}

impl Endpoint for HttpEndpoint {
    fn select(
        &self,
        query: &str,
        timeout: Duration,
    ) -> Result<Vec<BTreeMap<String, Term>>, BoxError> {
        let solution = |row: &Json| -> Option<_> {
            row.as_object()?
                .iter()
                .map(|(name, value)| Some((name.clone(), term(value)?)))
                .collect()
        };
        let solutions: Option<_> = self.rows(timeout, query)?.iter().map(solution).collect();
        Ok(solutions.ok_or_else(|| self.error("its answer holds something that is no term"))?)
    }
}

impl std::fmt::Debug for HttpEndpoint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("HttpEndpoint").field(&self.name).finish()
    }
}

pub(crate) fn triple([subject, property, object]: [&Json; 3]) -> Option<Triple> {
    Some(Triple::new(term(subject)?, term(property)?, term(object)?))
}

/// A term of the [JSON results format](https://www.w3.org/TR/sparql12-results-json/). An invalid
/// IRI has to get through, so this is not left to a library that refuses one.
pub(crate) fn term(json: &Json) -> Option<Term> {
    let value = &json["value"];
    Some(match (json["type"].as_str()?, json["xml:lang"].as_str(), json["datatype"].as_str()) {
        ("uri", ..) => Term::iri(value.as_str()?),
        ("bnode", ..) => Term::blank(value.as_str()?),
        ("triple", ..) => {
            Term::triple(&triple([&value["subject"], &value["predicate"], &value["object"]])?)
        }
        (_, Some(tag), _) if !tag.is_empty() => match json["its:dir"].as_str() {
            Some(direction) => Term::tagged(value.as_str()?, &format!("{tag}--{direction}")),
            None => Term::tagged(value.as_str()?, tag),
        },
        (_, _, Some(datatype)) => Term::typed(value.as_str()?, datatype),
        _ => Term::string(value.as_str()?),
    })
}
