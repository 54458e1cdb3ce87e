//! Which properties the facts of the data also state, through subproperties, equivalents and
//! inverses.

use super::sources::{Name, Sources};
use super::words::{EQUIVALENT_PROPERTY, INVERSE_OF, SUB_PROPERTY_OF, SYMMETRIC};
use crate::Node;
use rustc_hash::{FxHashMap, FxHashSet};

/// A fact, read as a statement of a property that it implies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Statement {
    pub subject: Node,
    pub value: Node,
    pub fact: [Node; 3],
}

/// A property, and whether it is read from value to subject.
type Directed = (Name, bool);

#[derive(Clone, Copy, Debug)]
struct Step {
    to: Name,
    inverts: bool,
    verb: &'static str,
}

#[derive(Debug, Default)]
pub(super) struct Properties {
    steps: FxHashMap<Name, Vec<Step>>,
    /// For each property, those of the data that imply it, and whether backwards.
    stated_by: FxHashMap<Name, Vec<(Node, bool)>>,
}

impl Properties {
    pub fn new(sources: &Sources) -> Self {
        let mut this = Self::default();
        let mut add = |from, to, inverts, verb| {
            this.steps.entry(from).or_default().push(Step { to, inverts, verb });
        };
        for (lower, upper) in sources.pairs(SUB_PROPERTY_OF) {
            add(lower, upper, false, "is a subproperty of");
        }
        for (axiom, inverts, verb) in [
            (EQUIVALENT_PROPERTY, false, "is equivalent to"),
            (INVERSE_OF, true, "is the inverse of"),
        ] {
            for (a, b) in sources.pairs(axiom) {
                add(a, b, inverts, verb);
                add(b, a, inverts, verb);
            }
        }
        for property in sources.instances(SYMMETRIC) {
            add(property, property, true, "is symmetric");
        }
        for property in sources.data().properties().map(|it| it.node()) {
            for (implied, is_inverted) in this.implied_by(property) {
                this.stated_by.entry(implied).or_default().push((property, is_inverted));
            }
        }
        this
    }

    /// `property` itself and all that it implies, the nearest first.
    pub fn implied_by(&self, property: Node) -> Vec<Directed> {
        self.walk(property).into_iter().map(|it| it.0).collect()
    }

    pub fn stated_by(&self, property: Name) -> &[(Node, bool)] {
        self.stated_by.get(&property).map_or(&[], Vec::as_slice)
    }

    /// The axioms by which `property` implies `goal`, as clauses.
    pub fn chain(&self, sources: &Sources, property: Node, goal: Directed) -> Vec<String> {
        let walk = self.walk(property);
        let mut at = walk.iter().position(|it| it.0 == goal).unwrap_or(0);
        let mut clauses = Vec::new();
        while let ((to, _), Some((before, verb))) = walk[at] {
            let from = walk[before].0.0;
            let called =
                |it| if sources.is_iri(it) { sources.called(it) } else { "a property".into() };
            let object = if from == to { String::new() } else { format!(" {}", called(to)) };
            clauses.push(format!("{} {verb}{object}", called(from)));
            at = before;
        }
        clauses.reverse();
        clauses
    }

    /// Each property reached, with the index of the one before and the step from there.
    fn walk(&self, start: Node) -> Vec<(Directed, Option<(usize, &'static str)>)> {
        let mut walk = vec![((start.into(), false), None)];
        let mut seen = FxHashSet::from_iter([walk[0].0]);
        let mut at = 0;
        while let Some(&((from, is_inverted), _)) = walk.get(at) {
            for step in self.steps.get(&from).into_iter().flatten() {
                let next = (step.to, is_inverted != step.inverts);
                if seen.insert(next) {
                    walk.push((next, Some((at, step.verb))));
                }
            }
            at += 1;
        }
        walk
    }
}
