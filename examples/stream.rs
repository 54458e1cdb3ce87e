//! Scores every refresh policy on one made-up workload.
//!
//! The workloads are our own harness and no part of the public API. The documentation of
//! `rdfq::stream` shows how to run a query.
#![allow(clippy::disallowed_macros, reason = "an example prints")]

use rdfq::stream::internal::{Trend, Workload};
use rdfq::stream::{Engine, Policy};

fn main() -> Result<(), rdfq::Error> {
    let workload = Workload::new(Trend::Mixed, 0.7, 0)?;
    println!("400 users for 3 hours, with 3 refreshes a minute. Lower is better.\n");
    println!("policy   Jaccard distance   nDCG lost");
    for policy in Policy::all() {
        let losses = workload.evaluate(&Engine::new().with_policy(policy).with_budget(3))?;
        println!("{policy:8} {:16.2} {:11.4}", losses.jaccard(), losses.ndcg());
    }
    Ok(())
}
