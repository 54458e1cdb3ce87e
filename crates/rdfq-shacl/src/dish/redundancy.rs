//! Which shape gets a constraint that several could have.

use super::columns::Step;
use super::document::Object;
use super::miner::Found;
use super::outline::Placed;
use super::targets::{Selector, Targets};
use crate::plan::Data;
use rustc_hash::{FxHashMap, FxHashSet};

/// A constraint that more classes than this have is a habit of the graph...
const HABITUAL: usize = 30;
/// ...and is stated for this many of them, the largest.
const MOST_REPEATS: usize = 5;

/// What two constraints share if one makes the other needless. A target needs no bound or list of
/// its own beside that of a wider one.
fn topic(found: &Found) -> (&[Step], &'static str, Option<&Object>) {
    let is_fitted = ["minInclusive", "maxInclusive", "in"].contains(&found.parameter);
    let parameter = found.parameter.trim_end_matches("OrEquals");
    (&found.route, parameter, (!is_fitted).then_some(&found.argument))
}

/// Drops each constraint that a more general target has.
pub(super) fn most_general(data: &Data, targets: &Targets, placed: Vec<Placed>) -> Vec<Placed> {
    let mut holders = FxHashMap::<_, Vec<usize>>::default();
    placed.iter().for_each(|(at, found)| holders.entry(topic(found)).or_default().push(*at));
    let is_more_general = |other_at: usize, (at, found): &Placed| {
        use Selector::{Class, SubjectsOf};
        let (other, target, is_earlier) =
            (&targets.all[other_at], &targets.all[*at], other_at < *at);
        let is_above = |a, b| targets.lineage(b).binary_search(&a).is_ok();
        match (other.selector, target.selector) {
            _ if other_at == *at => false,
            // A shape lists all that it allows, and a property's own shape is where one looks for
            // the class of its subjects or the number of its owners.
            _ if found.parameter == "closed" => false,
            (_, SubjectsOf) if found.parameter == "class" && found.route.is_empty() => false,
            (Class, Class) if is_above(other.term, target.term) => {
                is_earlier || !is_above(target.term, other.term)
            }
            (Class, Class) if is_above(target.term, other.term) => false,
            (SubjectsOf, Class) if other.term == data.rdf_type => true,
            (SubjectsOf, Class) if found.route.first() == Some(&Step::Forward(other.term)) => {
                !["minCount", "hasValue"].contains(&found.parameter)
            }
            // Nearly every property would otherwise repeat that its subjects have a name.
            (_, SubjectsOf | Selector::ObjectsOf) if found.parameter == "minCount" => is_earlier,
            // Between unrelated classes it stays, unless its exceptions would be reported twice.
            (_, Class) if found.exceptions == 0 && other.nodes.len() > target.nodes.len() => {
                found.size > 1 && other.includes(target)
            }
            _ => is_earlier && other.includes(target),
        }
    };
    let mut seen = FxHashSet::default();
    let mut kept: Vec<_> = placed
        .iter()
        .filter(|it| !holders[&topic(&it.1)].iter().any(|&other| is_more_general(other, it)))
        .filter(|(at, found)| seen.insert((*at, topic(found))))
        .collect();
    // A list of one adds little to saying that each entity has that value.
    kept.retain(|(at, found)| match (found.parameter, &found.argument) {
        ("in", Object::List(members)) if members.len() == 1 => !holders
            .get(&(&found.route[..], "hasValue", members.first()))
            .is_some_and(|it| it.contains(at)),
        _ => true,
    });
    let mut classes = FxHashMap::<_, Vec<usize>>::default();
    for (at, found) in kept.iter().filter(|it| targets.all[it.0].selector == Selector::Class) {
        classes.entry(topic(found)).or_default().push(*at);
    }
    classes.retain(|topic, holders| holders.len() > HABITUAL && topic.1 != "closed");
    classes.values_mut().for_each(|holders| holders.sort_unstable());
    kept.retain(|(at, found)| {
        classes.get(&topic(found)).is_none_or(|all| !all[MOST_REPEATS..].contains(at))
    });
    kept.into_iter().cloned().collect()
}
