//! The commands, run as their users run them. One binary, because linking is slow.
#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "tests use files and print figures"
)]

mod apply;
mod audit;
mod check;
#[cfg(feature = "sqlite")]
mod databases;
mod duplicates;
mod estimate;
mod extract;
mod fix;
mod formulas;
mod gate;
mod interface;
mod judgement;
mod lake;
mod laws;
mod limits;
mod lint;
mod messages;
mod monitor;
mod page;
mod planted;
mod profile;
mod repair;
mod restraint;
mod rules;
mod serialised;
#[allow(dead_code, reason = "each feature's tests use a part")]
mod servers;
mod shapes;
mod stats;
mod stored;
#[cfg(feature = "endpoint")]
mod stream;
mod support;
mod validate;
mod values;
mod views;
mod vocabularies;
mod weekly;
