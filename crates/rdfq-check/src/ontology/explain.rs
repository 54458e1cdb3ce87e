//! Axioms, and the chains that lead to them, in words.

use super::axiom::{Axiom, Demand};
use super::axioms::Axioms;
use super::sources::Name;
use crate::Node;
use rdfq_core::internal::count;

impl Axioms {
    /// A clause that states `axiom`.
    pub fn stated(&self, axiom: &Axiom) -> String {
        let property = self.called(axiom.property);
        let joined = |names: &[Name], by: &str| {
            Vec::from_iter(names.iter().map(|&it| self.class_called(it))).join(by)
        };
        let values = |number: usize, of: &Option<Name>| {
            let of = of.map(|it| format!(" of {}", self.class_called(it)));
            count(number, "value", "values") + &of.unwrap_or_default()
        };
        let demand = match &axiom.demand {
            Demand::Link => "takes links".into(),
            Demand::Literal => "takes literals".into(),
            Demand::Domain(classes) => format!("has the domain {}", joined(classes, " or ")),
            Demand::Datatype(range) | Demand::Range(range) => {
                format!("has the range {}", joined(range, " or "))
            }
            Demand::AtMost(1, None) if axiom.within.is_none() => "is functional".into(),
            Demand::AtMost(number, of) => format!("has at most {}", values(*number, of)),
            Demand::AtLeast(number, of) => format!("has at least {}", values(*number, of)),
            Demand::Key(_) if axiom.within.is_none() => "is inverse-functional".into(),
            Demand::Key(others) if others.is_empty() => "is a key".into(),
            Demand::Key(others) => format!("with {} is a key", joined(others, " and ")),
            Demand::Apart(other) => format!("is disjoint with {}", self.called(*other)),
        };
        let within = axiom.within.and_then(|it| self.owner(it));
        let within = within.map(|it| format!(" on {}", self.called(it))).unwrap_or_default();
        format!("{property} {demand}{within}")
    }

    /// The clauses by which a fact of the property `by` is one of `implied`.
    pub fn property_chain(&self, by: Node, implied: Name, is_inverted: bool) -> Vec<String> {
        self.properties.chain(self, by, (implied, is_inverted))
    }

    /// The clauses by which a member of `classes` is one of `goal`.
    pub fn class_chain(&self, classes: &[Name], goal: Name) -> Vec<String> {
        let mut way = self.classes.way_up(classes.iter().copied(), goal).unwrap_or_default();
        way.retain(|&it| self.is_iri(it));
        let step = |pair: &[Name]| {
            let is_mutual = self.classes.parents(pair[1]).contains(&pair[0]);
            let verb = if is_mutual { "is equivalent to" } else { "is a subclass of" };
            format!("{} {verb} {}", self.called(pair[0]), self.called(pair[1]))
        };
        way.windows(2).map(step).collect()
    }

    /// The clauses by which `ours` and `theirs` lie below the two disjoint classes of `clash`.
    pub fn clash_chain(&self, ours: &[Name], theirs: &[Name], clash: [Name; 2]) -> Vec<String> {
        let mut clauses = self.class_chain(ours, clash[0]);
        let [a, b] = clash.map(|it| self.class_called(it));
        if clash[0] == clash[1] {
            clauses.push(format!("{a} has no members"));
        } else {
            clauses.extend(self.class_chain(theirs, clash[1]));
            clauses.push(format!("{a} is disjoint with {b}"));
        }
        clauses
    }

    pub fn class_called(&self, class: Name) -> String {
        match self.owner(class) {
            Some(owner) if owner == class => self.called(class),
            Some(owner) => format!("the expression above {}", self.called(owner)),
            None => "a class expression".into(),
        }
    }

    /// `class` if it has a name, or else the named class that is stated to lie below it.
    pub fn owner(&self, class: Name) -> Option<Name> {
        let mut level = vec![class];
        // A restriction in an intersection that is a superclass lies two steps up.
        for _ in 0..4 {
            if let Some(&named) = level.iter().find(|&&it| self.is_iri(it)) {
                return Some(named);
            }
            level = level.iter().flat_map(|&it| self.classes.children(it)).copied().collect();
        }
        None
    }
}
