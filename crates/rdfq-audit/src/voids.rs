//! What stands in the data and says nothing: disguised missing values, and rows that are no data.

use rdfq_check::{Context, Evidence, Node, Site};
use rdfq_core::{Action, Edit, Term, Triple};
use rdfq_values::Check;
use rustc_hash::FxHashSet;

pub(crate) struct Voids {
    facts: FxHashSet<Triple>,
    cells: FxHashSet<[Term; 2]>,
    rows: FxHashSet<Term>,
}

impl Voids {
    pub fn new(evidence: &[Evidence]) -> Self {
        let of = |check: Check| evidence.iter().filter(move |it| it.code() == check.name());
        let fact = |edit: &Edit| {
            if let Action::Remove(it) = edit.action() { Some(it.clone()) } else { None }
        };
        let row = |site: &Site| if let Site::Entity(it) = site { Some(it.clone()) } else { None };
        let facts: FxHashSet<_> =
            of(Check::DisguisedMissing).flat_map(Evidence::edits).filter_map(fact).collect();
        let cells = facts.iter().map(|it| [it.subject().clone(), it.property().clone()]).collect();
        Self {
            facts,
            cells,
            rows: of(Check::NotData).flat_map(Evidence::sites).filter_map(row).collect(),
        }
    }

    /// The data without them, unless that is all of it.
    pub fn left_out_of(&self, context: &Context) -> Option<Context> {
        let store = context.graph().store();
        let facts: FxHashSet<_> = self.facts.iter().filter_map(|it| store.ids_of(it)).collect();
        let rows: FxHashSet<_> = self.rows.iter().filter_map(|it| context.node(it)).collect();
        let is_left = |fact: [Node; 3]| !facts.contains(&fact) && !rows.contains(&fact[0]);
        (facts.len() + rows.len() > 0).then(|| context.narrowed(&context.graph().filtered(is_left)))
    }

    /// Whether it only says in other words that one of them is there.
    pub fn explain(&self, evidence: &Evidence) -> bool {
        match evidence.sites().first() {
            Some(Site::Value(fact)) => self.rows.contains(fact.subject()),
            Some(Site::Cell(entity, property)) => {
                self.rows.contains(entity)
                    || self.cells.contains(&[entity.clone(), property.clone()])
            }
            _ => false,
        }
    }
}
