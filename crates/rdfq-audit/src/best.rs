//! The few rules that a person would keep, of all that the data follows.

use crate::news::{Claim, News};
use rdfq_core::Term;
use rdfq_core::internal::Names;
use rdfq_dc::{Entity, Operand, Operator, Rule, Rules};
use rdfq_shacl::Discovered;
use std::collections::BTreeSet;

/// A sentence, the entities that it tests, and its exceptions.
pub(crate) type Line = (String, usize, usize);

/// The rules, best first, and then the constraints of shapes that say more than the type or the
/// range of a value. Nothing is said twice of the same properties.
pub(crate) fn lines(
    names: &Names,
    news: &News<'_>,
    rules: Option<&Rules>,
    shapes: Option<&Discovered>,
) -> Vec<Line> {
    let is_news = |rule: &&Rule| {
        let claim = if rule.is_about_pairs() { Claim::Between } else { Claim::Within };
        rule.support().is_some_and(|it| news.has(claim, &rule.properties().collect(), it))
    };
    let rules: Vec<_> = rules.into_iter().flatten().filter(is_news).collect();
    let (mut lines, mut said) = (Vec::new(), BTreeSet::<BTreeSet<&Term>>::new());
    for &rule in &rules {
        if said.insert(rule.properties().collect()) {
            let chain = chain(rule, &rules, &said);
            said.extend(chain.iter().map(|it| it.properties().collect()));
            lines.push(line(names, &chain));
        }
    }
    for constraint in shapes.iter().flat_map(|it| it.constraints()).filter(|it| it.is_telling()) {
        let (claim, properties) =
            (Claim::Shape(constraint.parameter_name()), constraint.properties().collect());
        if news.has(claim, &properties, constraint.support()) && said.insert(properties) {
            lines.push((
                constraint.text().to_owned(),
                constraint.support(),
                constraint.exception_count(),
            ));
        }
    }
    lines
}

/// For "low is never above high", the two properties.
fn bound(rule: &Rule) -> Option<[&Term; 2]> {
    let [only] = rule.predicates() else { return None };
    match (only.left(), only.operator(), only.right()?) {
        (Operand::Cell(Entity::A, low), Operator::Greater, Operand::Cell(Entity::A, high))
            if rule.context().is_empty() =>
        {
            Some([low.as_property()?, high.as_property()?])
        }
        _ => None,
    }
}

/// `rule`, with the bounds that go on from it at either end and are not yet `said`.
fn chain<'a>(
    rule: &'a Rule,
    rules: &[&'a Rule],
    said: &BTreeSet<BTreeSet<&Term>>,
) -> Vec<&'a Rule> {
    let mut chain = vec![rule];
    for end in [1, 0] {
        while let Some(tip) = bound(chain[end * (chain.len() - 1)]).map(|it| it[end]) {
            let is_new = |term: &Term| chain.iter().all(|it| it.properties().all(|it| it != term));
            let goes_on = |it: &&&Rule| {
                bound(it).is_some_and(|pair| {
                    pair[1 - end] == tip && is_new(pair[end]) && !said.contains(&pair.into())
                })
            };
            let Some(next) = rules.iter().find(goes_on) else { break };
            chain.insert(end * chain.len(), next);
        }
    }
    chain
}

fn line(names: &Names, chain: &[&Rule]) -> Line {
    let support = chain.iter().filter_map(|it| it.support()).max().unwrap_or(0);
    let exceptions = chain.iter().filter_map(|it| it.exception_count()).sum();
    let links: Vec<_> = chain.iter().filter_map(|it| bound(it)).collect();
    match links[..] {
        [[first, _], _, ..] => {
            let properties = [first].into_iter().chain(links.iter().map(|it| it[1]));
            (
                Vec::from_iter(properties.map(|it| names.property(it))).join(" ≤ "),
                support,
                exceptions,
            )
        }
        _ => (chain[0].text().to_owned(), support, exceptions),
    }
}
