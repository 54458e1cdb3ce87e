//! The engine's interface in a build without it. No [`Query`] can exist, so none is ever run.
#![allow(dead_code, reason = "it mirrors the engine")]

use rdfq_core::internal::Stop;
use rdfq_core::{Control, Graph, Term, Triple, overlay::Overlay};
use std::collections::BTreeMap;

pub const SHAPES_GRAPH: &str = "";
const MISSING: &str = "SPARQL needs the `sparql` feature";

pub type Functions = BTreeMap<String, (Query, Vec<String>)>;
type Bindings<'a> = &'a [(&'a str, Term)];

pub enum Failure {
    Stopped(Stop),
    Invalid(String),
}

pub struct Rows {
    pub variables: Vec<String>,
    pub rows: Vec<Vec<Option<Term>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Select,
    Ask,
    Construct,
}

#[derive(Clone, Debug)]
pub struct Query(std::convert::Infallible);

impl Query {
    pub fn parse(_: &str, _: &[(String, String)], _: &[&str]) -> Result<Self, String> {
        Err(MISSING.into())
    }

    pub fn form(&self) -> Form {
        match self.0 {}
    }

    pub fn functions(&self) -> std::iter::Empty<&str> {
        match self.0 {}
    }

    pub fn is_volatile(&self) -> bool {
        match self.0 {}
    }

    pub fn uses(&self, _: &str) -> bool {
        match self.0 {}
    }
}

pub struct Solver<'a>(&'a Overlay);

impl<'a> Solver<'a> {
    pub fn new(data: &'a Overlay, _: Option<&Graph>, _: &Functions, _: &Control) -> Self {
        Self(data)
    }

    pub fn run(&self, query: &Query, _: Bindings<'_>) -> Result<Rows, Failure> {
        match query.0 {}
    }

    pub fn construct(
        &self,
        query: &Query,
        _: Bindings<'_>,
        _: &str,
    ) -> Result<Vec<Triple>, Failure> {
        match query.0 {}
    }

    pub fn call(&self, _: &str, _: &[Option<Term>]) -> Result<Option<Term>, Failure> {
        Err(Failure::Invalid(MISSING.into()))
    }
}
