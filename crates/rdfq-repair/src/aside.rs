//! A case against one cell that is made outside the factor graph.

use crate::Repair;
use crate::assessment::Assessment;
use crate::data::{Cell, Data};
use rdfq_check::{Evidence, Origin, Severity};
use rdfq_core::Term;
use rdfq_core::internal::TermId;

pub struct Aside {
    pub cell: Cell,
    /// The value that it doubts, or none for a blank.
    pub old: Option<TermId>,
    /// What is right if that is wrong, and the chance of this.
    pub new: Option<(Term, f64)>,
    pub kind: &'static str,
    pub claim: String,
    pub reason: String,
    pub assessment: Assessment,
}

impl Aside {
    fn change(&self, data: &Data) -> Repair {
        Repair {
            entity: data.term(self.cell.entity),
            property: data.property_term(self.cell.property),
            old: self.old.map(|it| data.term(it)),
            new: self.new.as_ref().map(|it| it.0.clone()),
            confidence: self.new.as_ref().map_or(0.0, |it| it.1 * self.assessment.score()),
            alternatives: Vec::new(),
            reasons: vec![self.reason.clone()],
        }
    }

    pub fn repair(&self, data: &Data, min_confidence: f64) -> Option<Repair> {
        Some(self.change(data)).filter(|it| it.new.is_some() && it.confidence >= min_confidence)
    }

    /// It has the fix if that `is_proposed` in the end.
    pub fn evidence(&self, data: &Data, is_proposed: impl Fn(&Repair) -> bool) -> Evidence {
        let change = self.change(data);
        let evidence = match change.new.is_some() && is_proposed(&change) {
            true => change.evidence(self.kind, &self.claim),
            false => change.doubt(self.kind, &self.claim),
        };
        self.assessment.added_to(match self.assessment.is_stated() {
            true => evidence.with_origin(Origin::Stated).with_severity(Severity::Error),
            false => evidence.with_origin(Origin::Discovered),
        })
    }
}
