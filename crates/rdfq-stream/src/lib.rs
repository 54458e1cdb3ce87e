//! What are the top answers now?
//!
//! A [`Query`] joins a sliding window of [`Event`]s with a remote service. An [`Engine`] answers it
//! at each step from a local replica, of which it can afford to refresh only a few entries. A
//! [`Policy`] chooses which.
//!
//! ```
//! use rdfq_core::{BoxError, Endpoint, Term};
//! use rdfq_stream::{Engine, Event, Query};
//! use std::{collections::BTreeMap, time::Duration};
//!
//! struct Profiles;
//! impl Endpoint for Profiles {
//!     fn select(&self, _: &str, _: Duration) -> Result<Vec<BTreeMap<String, Term>>, BoxError> {
//!         let followers = Term::typed("40", "http://www.w3.org/2001/XMLSchema#integer");
//!         Ok(vec![[("user".into(), Term::iri("urn:ada")), ("followers".into(), followers)].into()])
//!     }
//! }
//!
//! let query = Query::parse(
//!     "top.rq",
//!     "SELECT ?user (COUNT(?post) * ?followers AS ?score)
//!      FROM NAMED WINDOW W ON S [RANGE 10m STEP 1m]
//!      WHERE { WINDOW W { ?post <urn:mentions> ?user } SERVICE B { ?user <urn:followers> ?followers } }
//!      GROUP BY ?user ?followers ORDER BY DESC(?score) LIMIT 3",
//! )?;
//! let mut run = Engine::new().with_budget(3).start(&query, Profiles)?;
//! run.push(Event::from_json(
//!     r#"{"time": "2030-01-01T09:00:30Z", "triples": "<urn:post> <urn:mentions> <urn:ada> ."}"#,
//! )?);
//! run.close();
//! assert_eq!(run.next_answer().unwrap().results()[0].score(), Some(40.0));
//! # Ok::<_, rdfq_core::Error>(())
//! ```

mod answer;
mod dictionary;
mod engine;
mod event;
mod expression;
#[cfg(feature = "sparql")]
mod general;
mod join;
mod json;
mod maintainer;
mod policy;
mod query;
mod replica;
mod run;
mod window;
mod workload;

pub use answer::{Answer, Solution};
pub use engine::{Clock, Engine};
pub use event::Event;
pub use policy::Policy;
pub use query::{Query, QueryBuilder};
pub use run::Run;

/// The made-up workload on which the policies are compared. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::workload::{Losses, Trend, Workload};
}
