//! A fault against an axiom, before it is known whether the axiom is in doubt.

use crate::ontology::{Axioms, Name};
use crate::{Edit, Evidence, Node, Severity, Term};

/// The codes of what the open world of OWL allows.
const HINTS: [&str; 2] = ["too-few-values", "unexpected-class"];
const WARNINGS: [&str; 4] = ["doubtful-axiom", "link-for-literal", "shared-key", "wrong-datatype"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Site {
    Triple([Node; 3]),
    Cell(Node, Name),
    Entity(Node),
}

impl Site {
    pub fn entity(self) -> Node {
        match self {
            Self::Triple([entity, ..]) | Self::Cell(entity, _) | Self::Entity(entity) => entity,
        }
    }
}

#[derive(Clone)]
pub(super) struct Breach {
    pub code: &'static str,
    pub site: Site,
    /// The triples that are wrong together with that of `site`.
    pub others: Vec<[Node; 3]>,
    pub claim: String,
    pub reason: String,
    /// The value that the triple should have.
    pub meant: Option<Term>,
}

impl Breach {
    pub fn new(code: &'static str, site: Site, claim: impl Into<String>) -> Self {
        Self {
            code,
            site,
            others: Vec::new(),
            claim: claim.into(),
            reason: String::new(),
            meant: None,
        }
    }

    pub fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), ..self }
    }

    pub fn with(self, facts: impl IntoIterator<Item = [Node; 3]>) -> Self {
        let others = facts.into_iter().filter(|&it| Site::Triple(it) != self.site);
        Self { others: others.collect(), ..self }
    }

    pub fn severity(&self) -> Severity {
        match self.code {
            code if HINTS.contains(&code) => Severity::Hint,
            code if WARNINGS.contains(&code) => Severity::Warning,
            _ => Severity::Error,
        }
    }

    pub fn into_evidence(self, axioms: &Axioms) -> Evidence {
        let data = axioms.data();
        let seen = Evidence::new(self.code, &self.claim).with_severity(self.severity());
        let seen = match self.site {
            Site::Triple(fact) => {
                let edit = self.meant.map(|it| Edit::replace(data.triple(fact), it));
                edit.into_iter()
                    .fold(seen.at(crate::Site::Value(data.triple(fact))), Evidence::with_edit)
            }
            Site::Cell(entity, property) => {
                seen.at(crate::Site::Cell(data.term(entity), axioms.term(property)))
            }
            Site::Entity(entity) => seen.at(crate::Site::Entity(data.term(entity))),
        };
        let others = self.others.into_iter().map(|it| crate::Site::Value(data.triple(it)));
        others.fold(seen, Evidence::at).with_reason(self.reason)
    }
}
