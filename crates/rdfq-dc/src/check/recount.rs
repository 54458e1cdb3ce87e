//! All the violations that a patch would leave.
//!
//! A copy of the patched graph would be the peak of an audit's memory. So the cells that the patch
//! reaches are laid over the graph's own, wherever a rule allows it.

use super::evaluate;
use crate::binding::Binding;
use crate::rule::{Operator, Rule};
use crate::rules::Rules;
use rayon::prelude::*;
use rdfq_core::internal::TermRef;
use rdfq_core::overlay::Overlay;
use rdfq_core::patch::Patch;
use rdfq_core::{Control, Error, Graph, Term};
use std::collections::BTreeSet;

/// What one rule finds.
#[derive(Debug, Default, PartialEq)]
pub struct Recount {
    /// Entities, or ordered pairs.
    pub violations: u64,
    /// The entities that take part, in order. They are listed only if there are more violations than before.
    pub violators: Vec<Term>,
}

impl Rule {
    /// Whether it reads nothing but its cells. Formulas, queries and `ABSENT` ask the graph itself.
    pub(crate) fn sees_changes(&self) -> bool {
        let asks_absence = self.predicates.iter().any(|it| it.operator == Operator::Absent);
        !(self.is_computed() || self.query.is_some() || asks_absence)
    }
}

/// For each rule, given its violations `before`. `None` if the control cut that short.
pub fn recount(
    graph: &Graph,
    patch: &Patch,
    rules: &Rules,
    before: &[u64],
    control: &Control,
) -> Result<Option<Vec<Recount>>, Error> {
    let mut recounts = Vec::from_iter(rules.iter().map(|_| Recount::default()));
    let mut count = |binding: Binding, is_bound: &dyn Fn(&Rule) -> bool, terms: &Overlay| {
        let positions = rules.iter().enumerate().filter(|it| is_bound(it.1)).map(|it| it.0);
        let of_rule = |(at, rule): (usize, _)| {
            let outcome = evaluate(&binding.relation, rule, control).ok()?;
            let rows = outcome.groups.iter().flatten().filter(|_| outcome.violations > before[at]);
            let entities = rows.map(|&row| terms.term(binding.relation.entities()[row as usize]));
            let violators = Vec::from_iter(BTreeSet::from_iter(entities.map(TermRef::to_term)));
            Some((at, Recount { violations: outcome.violations, violators }))
        };
        let bound = Vec::from_iter(positions.zip(&binding.rules));
        let found: Option<Vec<_>> = bound.into_par_iter().map(of_rule).collect();
        found.map(|all| all.into_iter().for_each(|(at, it)| recounts[at] = it)).is_some()
    };
    let (laid_over, others) =
        (rules.filtered(Rule::sees_changes), rules.filtered(|it| !it.sees_changes()));
    let mut is_whole = true;
    if !laid_over.is_empty() {
        let mut change = Overlay::new(graph);
        patch.removed().for_each(|quad| _ = change.remove(quad.triple()));
        patch.added().for_each(|quad| _ = change.insert(quad.triple()));
        is_whole &=
            count(Binding::after(&change, &laid_over, control)?, &Rule::sees_changes, &change);
    }
    if !others.is_empty() {
        let needs_all = others.iter().any(Rule::reaches_any_entity);
        let needed: BTreeSet<_> = others.iter().flat_map(Rule::properties).collect();
        let copy = patch.apply_within(graph, |it| needs_all || needed.contains(it))?;
        // A patch may remove a property's last value, and the rules on it then test nothing.
        let applies = |rule: &Rule| !rule.sees_changes() && rule.lacking_in(&copy).next().is_none();
        let binding = Binding::whole(&copy, &rules.filtered(applies), control)?;
        is_whole &= count(binding, &applies, &Overlay::new(&copy));
    }
    if control.is_cancelled() { Err(Error::Cancelled) } else { Ok(is_whole.then_some(recounts)) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Check;
    use crate::random::random_graph;
    use rdfq_core::Triple;
    use rdfq_core::patch::Quad;

    const RULES: &str = "
        DENY a.p0 = b.p0 AND a.p1 != b.p1
        WITHIN p2 DENY a.p0 ABSENT
        DENY a.p1 < b.p1 AND a.p2 > b.p2
        DENY a.p0/p1 = b.p1 AND a.p2 > 1000
        DENY a.^p2/p0 != a.p1";

    #[test]
    fn it_counts_what_a_check_of_the_patched_graph_does() {
        let (mut random, mut in_all) = (fastrand::Rng::with_seed(3), 0);
        for _ in 0..150 {
            let graph = random_graph(&mut random, 25, 3);
            let Ok(rules) = Rules::parse("rules.dc", RULES, &graph) else { continue };
            let (triples, mut patch) = (Vec::from_iter(graph.triples()), Patch::new());
            for round in 0..4 {
                let [gone, subject, like] = [0; 3].map(|_| &triples[random.usize(..triples.len())]);
                let new =
                    Term::typed(&(998 + 2 * round).to_string(), rdfq_core::internal::xsd::INTEGER);
                let value = if random.bool() { new } else { like.object().clone() };
                let added = Triple::new(subject.subject().clone(), like.property().clone(), value);
                patch.remove(Quad::new(gone.clone(), None));
                if !graph.contains(&added) {
                    patch.add(Quad::new(added, None));
                }
            }
            let naive = Check::new().run(&patch.apply(&graph).unwrap(), &rules).unwrap();
            let naive = Vec::from_iter(naive.rules().iter().map(|it| Recount {
                violations: it.count(),
                violators: Vec::from_iter(BTreeSet::from_iter(it.entities())),
            }));
            in_all += naive.iter().map(|it| it.violations).sum::<u64>();
            assert_eq!(
                recount(&graph, &patch, &rules, &[0; 5], &Control::new()).unwrap(),
                Some(naive)
            );
        }
        assert!(in_all > 1000);
    }
}
