//! Faults that lie between several triples.

pub(crate) mod hierarchies;
pub(crate) mod identifiers;
pub(crate) mod inverses;
