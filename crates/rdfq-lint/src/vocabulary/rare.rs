//! A rare property or class that is one slip away from a common one.

use super::known::essence;
use crate::Check;
use crate::data::{Data, split};
use crate::fault::{Fault, Site};
use crate::namespaces::TABLES;
use rdfq_check::Spellings;
use rdfq_check::prose::count;
use rdfq_check::{Node, TermKind};
use rustc_hash::FxHashSet;

/// How many times as common the right spelling must be.
const TIMES_AS_COMMON: usize = 10;

/// A term, and the entities that use it, in order.
type Usage<'a> = (Node, &'a [Node]);

pub(super) fn faults(data: &Data<'_>) -> Vec<Fault> {
    let properties = data.properties().map(|p| (p.node(), p.by_subject().keys()));
    let mut faults = among(data, properties.collect());
    faults.extend(among(data, data.classes().collect()));
    faults
}

fn among(data: &Data<'_>, mut terms: Vec<Usage<'_>>) -> Vec<Fault> {
    terms.retain(|&(id, _)| data.kind(id) == TermKind::Iri && !data.text(id).starts_with(TABLES));
    let common: Vec<_> = terms.iter().filter(|(_, users)| users.len() >= TIMES_AS_COMMON).collect();
    let slips = Spellings::new(common.iter().map(|(id, _)| split(data.text(*id)).1));
    let vocabularies = data.vocabularies();
    let fault = |&(id, users): &Usage<'_>| {
        let iri = data.text(id);
        if data.is_described(id) || vocabularies.has(iri) {
            return None;
        }
        let is_meant = |&&(other, its_users): &&Usage<'_>| {
            // Entities that have both mean two things by them.
            let has_both = || users.iter().filter(|user| its_users.binary_search(user).is_ok());
            its_users.len() >= TIMES_AS_COMMON * users.len()
                && essence(split(iri).0) == essence(split(data.text(other)).0)
                && 2 * has_both().count() <= users.len()
                && starts_alike(split(iri).1, split(data.text(other)).1)
                && are_alike(data, id, users, its_users)
        };
        let near = slips.near(split(iri).1).into_iter().map(|position| common[position]);
        let &(meant, its_users) = near.filter(is_meant).max_by_key(|(_, users)| users.len())?;
        let (rare, usual) = (data.spelt(iri), data.spelt(data.text(meant)));
        let group = format!("{rare} is likely a slip for {usual}");
        let [few, many] = [users, its_users].map(|users| count(users.len(), "time", "times"));
        let fault = Fault::new(Check::MisspeltTerm, Site::Term(id), group);
        Some(
            fault
                .because(format!("{rare} is used {few}, and {usual} {many}"))
                .replaced_by(Some(data.term(meant))),
        )
    };
    terms.iter().filter_map(fault).collect()
}

/// A name with another first letter is another word, as `aSide` is to `bSide`.
fn starts_alike(a: &str, b: &str) -> bool {
    let (a, b) = (a.to_lowercase(), b.to_lowercase());
    a.len() != b.len() || a.get(1..) != b.get(1..) || a == b
}

/// Whether the users of a rare term have few other properties that those of the common one lack.
fn are_alike(data: &Data<'_>, rare: Node, users: &[Node], others: &[Node]) -> bool {
    let usual: FxHashSet<_> = others.iter().flat_map(|&id| data.properties_of(id)).collect();
    let theirs =
        || users.iter().flat_map(|&user| data.properties_of(user)).filter(|&&id| id != rare);
    4 * theirs().filter(|property| !usual.contains(property)).count() <= theirs().count()
}
