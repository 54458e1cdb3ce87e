//! What a check sees, before it is worded for each triple.

use crate::Check;
use rdfq_core::Term;
use rdfq_core::internal::TermId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Site {
    /// A term that is wrong wherever it stands.
    Term(TermId),
    Triple([TermId; 3]),
    /// A triple that should be there.
    Absent([TermId; 3]),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Mend {
    /// Takes the place of the term, or of the triple's value.
    Replace(Term),
    /// Drops the triple, or each one that has the term as its value.
    Remove,
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub check: Check,
    pub site: Site,
    /// One sentence for all faults with this cause.
    pub group: String,
    /// What is particular to this one.
    pub reason: Option<String>,
    pub mend: Option<Mend>,
}

impl Fault {
    pub fn new(check: Check, site: Site, group: impl Into<String>) -> Self {
        Self { check, site, group: group.into(), reason: None, mend: None }
    }

    pub fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }

    pub fn replaced_by(self, term: Option<Term>) -> Self {
        Self { mend: term.map(Mend::Replace), ..self }
    }

    pub fn removed(self) -> Self {
        Self { mend: Some(Mend::Remove), ..self }
    }
}
