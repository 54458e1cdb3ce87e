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
mod estimate;
mod extract;
mod interface;
mod lake;
mod lint;
mod planted;
mod profile;
mod repair;
mod rules;
#[allow(dead_code, reason = "each feature's tests use a part")]
mod servers;
mod shapes;
mod stats;
mod stored;
#[cfg(feature = "endpoint")]
mod stream;
mod support;
mod validate;
mod views;
