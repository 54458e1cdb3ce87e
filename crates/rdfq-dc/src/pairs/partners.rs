//! How many partners each profile has: by dominance for points, and one by one for the rest.

use super::dominance::{Axis, Points};
use super::{Link, Pairs, Profile};
use crate::rule::{Entity, Operator};
use rdfq_core::internal::Stop;
use rdfq_views::internal::relation::{Code, Family};
use rustc_hash::FxHashMap;

/// With no more pairs than this, or no more profiles on one side, sorting costs more than it saves.
const FEW_PAIRS: usize = 1024;
const FEW_PROFILES: usize = 8;

/// The values among which a link has a simple order: one family, all with a zone or all without.
type Domain = (Family, bool);

/// A profile, with its position in the list of results.
type Query = (usize, Profile);

/// One of the cases whose counts, with their signs, add up to a link's.
#[derive(Clone, Copy)]
enum Case {
    Any,
    Equal,
    Below { or_equal: bool },
    Above { or_equal: bool },
}

impl Pairs<'_> {
    /// Adds to each count the entities of `others` with which the predicates hold, that profile
    /// being `entity`.
    pub(super) fn add_partners(
        &self,
        entity: Entity,
        profiles: &[Profile],
        others: &[Profile],
        counts: &mut [i64],
    ) -> Result<(), Stop> {
        let links = &self.links[entity as usize];
        let pair_count = profiles.len() * others.len();
        let case_count =
            1usize << links.iter().filter(|link| link.operator != Operator::Equal).count().min(32);
        if pair_count <= FEW_PAIRS || profiles.len().min(others.len()) <= FEW_PROFILES * case_count
        {
            for (count, &profile) in counts.iter_mut().zip(profiles) {
                self.meter.spend(others.len())?;
                *count += others
                    .iter()
                    .filter(|&&other| self.holds(entity, profile, other))
                    .map(|&other| self.weight(other))
                    .sum::<i64>();
            }
            return Ok(());
        }
        let queries = profiles
            .iter()
            .copied()
            .enumerate()
            .filter(|&(_, profile)| self.roles[profile as usize][entity as usize]);
        let others: Vec<_> = others
            .iter()
            .copied()
            .filter(|&other| self.roles[other as usize][entity.other() as usize])
            .collect();
        let domains: Vec<_> =
            links.iter().map(|link| self.commonest_domain(link.right, &others)).collect();
        let is_point = |profile, side: fn(&Link) -> usize| {
            links.iter().zip(&domains).all(|(link, &domain)| {
                self.cell(profile, side(link))
                    .single()
                    .is_some_and(|value| self.fits(value, link.operator, domain))
            })
        };
        let (point_queries, odd_queries): (Vec<_>, Vec<_>) =
            queries.partition(|&(_, profile)| is_point(profile, |link| link.left));
        let (points, odd_others): (Vec<_>, Vec<_>) =
            others.iter().partition(|&&other| is_point(other, |link| link.right));
        self.add_by_dominance(links, &domains, &point_queries, &points, counts)?;
        self.add_one_by_one(entity, &point_queries, &odd_others, counts)?;
        self.add_one_by_one(entity, &odd_queries, &others, counts)
    }

    fn domain(&self, value: Code) -> Domain {
        let scale = self.relation.scale();
        (scale.family(value), scale.has_zone(value))
    }

    fn commonest_domain(&self, position: usize, profiles: &[Profile]) -> Domain {
        let mut tally = FxHashMap::<Domain, usize>::default();
        for &profile in profiles.iter().step_by(profiles.len() / 256 + 1) {
            if let Some(value) = self.cell(profile, position).single() {
                *tally.entry(self.domain(value)).or_default() += 1;
            }
        }
        tally
            .into_iter()
            .max_by_key(|&(domain, count)| (count, domain))
            .map_or((Family::Unordered, false), |(domain, _)| domain)
    }

    /// Whether the link's [`cases`] are right for this value.
    fn fits(&self, value: Code, operator: Operator, domain: Domain) -> bool {
        match operator {
            Operator::Equal => true,
            Operator::NotEqual if !is_time(domain.0) => !is_time(self.domain(value).0),
            _ => self.domain(value) == domain,
        }
    }

    fn add_by_dominance(
        &self,
        links: &[Link],
        domains: &[Domain],
        queries: &[Query],
        points: &[Profile],
        counts: &mut [i64],
    ) -> Result<(), Stop> {
        let mut combinations = vec![(1, Vec::new())];
        for (link, domain) in links.iter().zip(domains) {
            let extended = |(sign, chosen): &(i64, Vec<Case>)| {
                let extend = |&(its_sign, case): &(i64, Case)| {
                    (sign * its_sign, [&chosen[..], &[case]].concat())
                };
                cases(link.operator, domain.0).iter().map(extend).collect::<Vec<_>>()
            };
            combinations = combinations.iter().flat_map(extended).collect();
        }
        let value = |profile, position| self.cell(profile, position).to_bits();
        for (sign, cases) in combinations {
            let mut axes = Vec::new();
            for ((link, &(_, has_zone)), case) in links.iter().zip(domains).zip(cases) {
                let above = |value, or_equal| {
                    if or_equal {
                        value
                    } else {
                        self.relation.scale().first_above(value, has_zone)
                    }
                };
                let lefts = queries.iter().map(|&(_, profile)| value(profile, link.left));
                let rights = points.iter().map(|&profile| value(profile, link.right));
                axes.extend(match case {
                    Case::Any => None,
                    Case::Equal => Some(Axis::Same(lefts.chain(rights).collect())),
                    Case::Below { or_equal } => Some(Axis::AtMost(
                        lefts.map(|left| above(left, or_equal)).chain(rights).collect(),
                    )),
                    Case::Above { or_equal } => Some(Axis::AtMost(
                        lefts
                            .chain(rights.map(|right| above(right, or_equal)))
                            .map(|bound| !bound)
                            .collect(),
                    )),
                });
            }
            let weights: Vec<_> = points.iter().map(|&profile| self.weight(profile)).collect();
            let totals = Points::count(queries.len(), &weights, axes, &self.meter)?;
            queries
                .iter()
                .zip(totals)
                .for_each(|(&(position, _), total)| counts[position] += sign * total);
        }
        Ok(())
    }

    /// Where a rule nearly holds, most share one value of what must differ, and need not be compared.
    fn add_one_by_one(
        &self,
        entity: Entity,
        queries: &[Query],
        others: &[Profile],
        counts: &mut [i64],
    ) -> Result<(), Stop> {
        let unequal =
            self.links[entity as usize].iter().find(|it| it.operator == Operator::NotEqual);
        let usual = unequal.and_then(|link| Some((link, self.usual_value(link.right, others)?)));
        let Some((link, usual)) = usual else {
            return self.add_by_keys(entity, queries, others, counts);
        };
        let has_usual = |profile, position| {
            self.relation.values(&self.cell(profile, position)).binary_search(&usual).is_ok()
        };
        let (having, lacking): (Vec<_>, Vec<_>) =
            queries.iter().partition(|it| has_usual(it.1, link.left));
        let unusual =
            Vec::from_iter(others.iter().copied().filter(|&it| !has_usual(it, link.right)));
        self.add_by_keys(entity, &having, &unusual, counts)?;
        self.add_by_keys(entity, &lacking, others, counts)
    }

    fn usual_value(&self, position: usize, profiles: &[Profile]) -> Option<Code> {
        let mut values = Vec::new();
        for &profile in profiles.iter().step_by(profiles.len() / 32 + 1) {
            values.extend(self.relation.values(&self.cell(profile, position)));
        }
        values.sort_unstable();
        values.chunk_by(PartialEq::eq).max_by_key(|same| same.len()).map(|same| same[0])
    }

    /// A few profiles with many values must not make all the others meet by a single equality.
    fn add_by_keys(
        &self,
        entity: Entity,
        queries: &[Query],
        others: &[Profile],
        counts: &mut [i64],
    ) -> Result<(), Stop> {
        let (narrow, wide): (Vec<_>, Vec<_>) = queries.iter().partition(|it| self.is_narrow(it.1));
        let (narrow_others, wide_others): (Vec<_>, Vec<_>) =
            others.iter().partition(|&&it| self.is_narrow(it));
        self.add_by_shared_keys(entity, &narrow, &narrow_others, counts)?;
        self.add_by_shared_keys(entity, &narrow, &wide_others, counts)?;
        self.add_by_shared_keys(entity, &wide, others, counts)
    }

    fn add_by_shared_keys(
        &self,
        entity: Entity,
        queries: &[Query],
        others: &[Profile],
        counts: &mut [i64],
    ) -> Result<(), Stop> {
        if queries.is_empty() || others.is_empty() {
            return Ok(());
        }
        let length = self
            .key_length(queries.iter().map(|&(_, profile)| profile).chain(others.iter().copied()));
        let mut by_key = FxHashMap::<u32, Vec<usize>>::default();
        for (index, &other) in others.iter().enumerate() {
            self.keys(other, entity.other(), length)
                .into_iter()
                .for_each(|key| by_key.entry(key).or_default().push(index));
        }
        // Two profiles can share several keys, and must still count as one pair.
        let mut last_met_by = vec![usize::MAX; others.len()];
        for &(position, profile) in queries {
            for sharing in
                self.keys(profile, entity, length).iter().filter_map(|key| by_key.get(key))
            {
                self.meter.spend(sharing.len())?;
                for &index in sharing {
                    if std::mem::replace(&mut last_met_by[index], position) != position
                        && self.holds(entity, profile, others[index])
                    {
                        counts[position] += self.weight(others[index]);
                    }
                }
            }
        }
        Ok(())
    }
}

fn is_time(family: Family) -> bool {
    matches!(family, Family::Date | Family::TimeOfDay)
}

/// Times can overlap, so among them "not equal" is not "any, less the equal ones", and "at most"
/// is no single range of codes.
fn cases(operator: Operator, family: Family) -> &'static [(i64, Case)] {
    const BELOW: (i64, Case) = (1, Case::Below { or_equal: false });
    const ABOVE: (i64, Case) = (1, Case::Above { or_equal: false });
    const EQUAL: (i64, Case) = (1, Case::Equal);
    match (operator, family) {
        (Operator::NotEqual, Family::Date | Family::TimeOfDay) => &[BELOW, ABOVE],
        (Operator::NotEqual, _) => &[(1, Case::Any), (-1, Case::Equal)],
        (Operator::Less | Operator::Greater, Family::Unordered) => &[],
        (Operator::Equal, _) | (_, Family::Unordered) => &[EQUAL],
        (Operator::Less, _) => &[BELOW],
        (Operator::Greater, _) => &[ABOVE],
        (Operator::LessOrEqual, Family::Number) => &[(1, Case::Below { or_equal: true })],
        (Operator::GreaterOrEqual, Family::Number) => &[(1, Case::Above { or_equal: true })],
        (Operator::LessOrEqual, _) => &[BELOW, EQUAL],
        (Operator::GreaterOrEqual, _) => &[ABOVE, EQUAL],
        _ => unreachable!("these compare no two entities"),
    }
}
