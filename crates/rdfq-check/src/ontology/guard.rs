//! Whether an edit would break an axiom that the data now keeps.

use super::axiom::{Axiom, Demand};
use super::axioms::Axioms;
use super::fit::Misfit;
use super::sources::Name;
use crate::Node;
use rdfq_core::Term;
use rdfq_core::internal::rdf;

const BROADER: &str = "http://www.w3.org/2004/02/skos/core#broader";
const TOP_CONCEPT_OF: &str = "http://www.w3.org/2004/02/skos/core#topConceptOf";

impl Axioms {
    /// What would be broken if `entity` had the value `new` for `property`, in place of `old`.
    pub(crate) fn broken_by(
        &self,
        [entity, property]: [&Term; 2],
        old: Option<&Term>,
        new: &Term,
    ) -> Option<String> {
        let data = self.data();
        let (subject, by) = (data.node(entity)?, data.node(property)?);
        if property.text() == rdf::TYPE
            && let Some(clause) = self.class_clash(subject, old, new)
        {
            return Some(clause);
        }
        for (implied, is_inverted) in self.properties.implied_by(by) {
            let breaks = |axiom: &Axiom, value: &Term| {
                let [subject, value] = if is_inverted { [value, entity] } else { [entity, value] };
                let gains_a_value = is_inverted || old.is_none();
                data.node(subject).is_some_and(|it| self.breaks(axiom, it, value, gains_a_value))
            };
            // A count or a key would be broken at another entity than before, which is no excuse.
            let was_broken = |it: &Axiom| {
                !matches!(it.demand, Demand::AtMost(..) | Demand::Key(_))
                    && old.is_some_and(|old| breaks(it, old))
            };
            let is_new = |it: &&Axiom| breaks(it, new) && !was_broken(it);
            if let Some(axiom) = self.about(implied).iter().find(is_new) {
                return Some(self.stated(axiom));
            }
            let holder =
                if is_inverted { data.node(new) } else { old.is_none().then_some(subject) };
            if holder.is_some_and(|it| self.puts_top_concept_below(it, implied)) {
                return Some("a top concept has no broader concept".into());
            }
        }
        None
    }

    fn breaks(&self, axiom: &Axiom, subject: Node, value: &Term, gains_a_value: bool) -> bool {
        if axiom.within.is_some_and(|class| !self.is_in(subject, class)) {
            return false;
        }
        let node = self.data().node(value);
        let is_disjoint = |entity: Option<Node>, wanted| {
            let misfit = entity.and_then(|it| self.misfit(self.sort(it)?, wanted));
            matches!(misfit, Some(Misfit::Disjoint(_)))
        };
        let values = |of, property| self.statements_on(of, property).map(|it| it.value);
        match &axiom.demand {
            Demand::Domain(wanted) => is_disjoint(Some(subject), wanted),
            Demand::Range(wanted) => is_disjoint(node, wanted),
            Demand::AtMost(most, of) if gains_a_value => {
                let counts =
                    |it: Option<Node>| of.is_none_or(|of| it.is_some_and(|it| self.is_of(it, of)));
                let mut others: Vec<_> = values(subject, axiom.property).collect();
                others.retain(|&it| Some(it) != node && counts(Some(it)));
                others.sort_unstable();
                others.dedup();
                counts(node) && others.len() >= *most
            }
            Demand::Key(others) => self.holders(axiom.property, node).any(|rival| {
                let shares =
                    |&it: &Name| values(rival, it).any(|a| values(subject, it).any(|b| a == b));
                rival != subject
                    && axiom.within.is_none_or(|class| self.is_in(rival, class))
                    && others.iter().all(shares)
            }),
            Demand::Apart(other) => values(subject, *other).any(|it| Some(it) == node),
            demand => self.refuses(demand, value.as_ref()),
        }
    }

    /// Whether `value` is in this class, or has this datatype.
    pub fn is_of(&self, value: Node, class: Name) -> bool {
        self.is_in(value, class) || self.data().datatype(value) == Some(self.text(class))
    }

    fn holders(&self, property: Name, value: Option<Node>) -> impl Iterator<Item = Node> {
        self.stated_by(property).iter().flat_map(move |&(by, is_inverted)| {
            let links = self.data().property(by).zip(value).into_iter();
            links.flat_map(move |(it, value)| {
                if is_inverted { it.by_subject() } else { it.by_object() }
                    .get(value)
                    .iter()
                    .copied()
            })
        })
    }

    fn class_clash(&self, entity: Node, old: Option<&Term>, new: &Term) -> Option<String> {
        let old = old.and_then(|it| self.data().node(it)).map(Name::from);
        let kept = self.sort(entity)?.classes.iter().copied().filter(|&it| Some(it) != old);
        let added = self.classes.marks(self.named(new.as_ref().as_iri()?));
        let clash = self.classes.clash_between(&self.classes.marks(kept), &added)?;
        self.clash_chain(&[], &[], clash).pop()
    }

    fn puts_top_concept_below(&self, concept: Node, gained: Name) -> bool {
        let other = match self.text(gained) {
            BROADER => TOP_CONCEPT_OF,
            TOP_CONCEPT_OF => BROADER,
            _ => return false,
        };
        self.named(other).is_some_and(|it| self.statements_on(concept, it).next().is_some())
    }
}
