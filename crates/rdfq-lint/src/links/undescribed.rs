//! Links into the data's own namespaces that lead to nothing.

use crate::Check;
use crate::data::{Data, split};
use crate::fault::{Fault, Site};
use crate::namespaces::TABLES;
use crate::text::visible;
use rdfq_check::Node;
use rdfq_check::Spellings;
use rdfq_check::prose::thousands;
use rustc_hash::FxHashMap;

/// A namespace is the data's own if it describes at least this many of its IRIs,
const FEWEST_DESCRIBED: usize = 10;
/// this share of them,
const OWN_SHARE: f64 = 0.9;
/// and says this much of each. A label and a type are what one notes of other people's entities.
const FEWEST_PROPERTIES: usize = 3;

#[derive(Default)]
struct Namespace {
    described: Vec<Node>,
    undescribed: Vec<Node>,
    properties: usize,
}

impl Namespace {
    fn is_own(&self) -> bool {
        let described = self.described.len();
        described >= FEWEST_DESCRIBED
            && described as f64 >= OWN_SHARE * (described + self.undescribed.len()) as f64
            && self.properties >= FEWEST_PROPERTIES * described
    }
}

pub(crate) fn faults(data: &Data<'_>) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut dangling = FxHashMap::default();
    for (name, namespace) in namespaces_with_gaps(data).into_iter().filter(|(_, n)| n.is_own()) {
        let all = thousands(namespace.described.len() + namespace.undescribed.len());
        let reason = format!(
            "the data describes {} of the {all} IRIs in this namespace",
            thousands(namespace.described.len())
        );
        for (&id, meant) in namespace.undescribed.iter().zip(near_matches(data, &namespace)) {
            let name = visible(name);
            if let Some(meant) = meant.filter(|_| data.runs(Check::MisspeltLink)) {
                let group = format!("Links into <{name}> miss a described entity by one slip");
                let [written, right] = [id, meant].map(|id| visible(split(data.text(id)).1));
                let reason = format!("nothing is said of {written}, but {right} is described");
                let fault = Fault::new(Check::MisspeltLink, Site::Term(id), group).because(reason);
                faults.push(fault.replaced_by(Some(data.term(meant))));
            } else {
                dangling
                    .insert(id, (format!("Links into <{name}> lead to nothing"), reason.clone()));
            }
        }
    }
    for property in data.properties().filter(|_| !dangling.is_empty()) {
        let values = || property.by_object().groups();
        let lost: Vec<_> = values().filter(|(value, _)| dangling.contains_key(value)).collect();
        // The values of some properties, such as genders, are bare names by design.
        let described = values().filter(|&(value, _)| data.is_described(value)).count();
        for &(value, entities) in lost.iter().filter(|_| described >= 4 * lost.len()) {
            let (group, reason) = &dangling[&value];
            faults.extend(entities.iter().map(|&entity| {
                let site = Site::Triple([entity, property.node(), value]);
                Fault::new(Check::DanglingLink, site, group).because(reason)
            }));
        }
    }
    faults
}

/// The namespaces that have an undescribed entity, in order.
fn namespaces_with_gaps<'a>(data: &'a Data<'_>) -> Vec<(&'a str, Namespace)> {
    let mut namespaces = FxHashMap::<_, Namespace>::default();
    let ids = || data.iris_in("");
    for id in ids()
        .filter(|&id| !data.is_described(id) && data.property(id).is_none() && !data.is_class(id))
    {
        let (namespace, name) = split(data.text(id));
        if !name.is_empty() && !namespace.starts_with(TABLES) {
            namespaces.entry(namespace).or_default().undescribed.push(id);
        }
    }
    for id in ids().filter(|&id| data.is_described(id)) {
        if let Some(namespace) = namespaces.get_mut(split(data.text(id)).0) {
            namespace.described.push(id);
            namespace.properties += data.properties_of(id).len();
        }
    }
    let mut namespaces: Vec<_> =
        namespaces.into_iter().filter(|(_, n)| !n.described.is_empty()).collect();
    namespaces.sort_unstable_by_key(|&(name, _)| name);
    namespaces
}

/// For each undescribed IRI, the described one that is a slip away, if just one is.
fn near_matches(data: &Data<'_>, namespace: &Namespace) -> Vec<Option<Node>> {
    let name = |id: Node| split(data.text(id)).1;
    let slips = Spellings::new(namespace.undescribed.iter().map(|&id| name(id)));
    let mut near = vec![Vec::new(); namespace.undescribed.len()];
    for &id in &namespace.described {
        slips.near(name(id)).into_iter().for_each(|position| near[position].push(id));
    }
    // A property is often named after its class, as geometry is after Geometry.
    let is_namesake =
        |id, other| data.is_class(other) && name(id).eq_ignore_ascii_case(name(other));
    // Nothing means to link to itself, so what it links to is only named after it.
    let is_own = |id, other| data.links_between(other, id).next().is_some();
    let sole = |(&id, near): (&Node, Vec<Node>)| {
        let sole = near.first().copied().filter(|_| near.len() == 1);
        sole.filter(|&other| !is_namesake(id, other) && !is_own(id, other))
    };
    namespace.undescribed.iter().zip(near).map(sole).collect()
}
