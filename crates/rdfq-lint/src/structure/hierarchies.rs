//! Entities that are above themselves.

use crate::Check;
use crate::data::{Data, split, words};
use crate::fault::{Fault, Site};
use crate::namespaces::OWL;
use petgraph::Incoming;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rdfq_check::prose::{count, list};
use rdfq_check::{Node, Property};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, VecDeque};

/// The names of the properties that lead up each kind of hierarchy, and of those that lead down,
/// without a leading "is" or "has".
const HIERARCHIES: &[[&[&str]; 2]] = &[
    [
        &["broader", "broadertransitive", "broadmatch", "p127hasbroaderterm"],
        &["narrower", "narrowertransitive", "narrowmatch"],
    ],
    [&["subclassof", "p279"], &[]],
    [&["subpropertyof", "p1647"], &[]],
    [&["partof", "p361", "p46iformspartof"], &["part", "p527", "p46iscomposedof"]],
    [&["suborganizationof", "parentorganization"], &["suborganization"]],
    [&["containedinplace", "parentfeature", "p131", "p89fallswithin"], &["containsplace"]],
    [
        &["parent", "parents", "father", "mother", "childof", "p22", "p25"],
        &["child", "children", "parentof", "p40"],
    ],
    [&["replacedby", "supersededby"], &["replaces"]],
];

/// A property, and whether it leads up.
type Step<'a> = (Property<'a>, bool);

pub(crate) fn faults(data: &Data<'_>) -> Vec<Fault> {
    let mut hierarchies = BTreeMap::<_, Vec<Step<'_>>>::new();
    let mut faults = Vec::new();
    for property in data.properties() {
        let id = property.node();
        let step = step_of(data.text(id));
        if let Some((kind, leads_up)) = step {
            hierarchies.entry(kind).or_default().push((property, leads_up));
        }
        if step.is_some()
            || ["IrreflexiveProperty", "AsymmetricProperty"]
                .iter()
                .any(|class| data.is_declared(id, class))
        {
            faults.extend(self_loops(data, property));
        }
    }
    faults.extend(hierarchies.values().flat_map(|steps| cycles(data, steps)));
    faults
}

fn step_of(iri: &str) -> Option<(usize, bool)> {
    let words = words(split(iri).1);
    let name = words
        [usize::from(words.first().is_some_and(|word| word == "is" || word == "has"))..]
        .concat();
    // Only Wikidata's P40 is its child.
    if name.get(1..).is_some_and(|rest| rest.parse::<u32>().is_ok())
        && !iri.contains("wikidata.org/")
    {
        return None;
    }
    HIERARCHIES.iter().enumerate().find_map(|(kind, ways)| {
        Some((kind, ways.iter().position(|names| names.contains(&name.as_str()))? == 0))
    })
}

fn self_loops(data: &Data<'_>, property: Property<'_>) -> Vec<Fault> {
    // A reasoner makes every class a subclass of itself, or at least OWL's own.
    let is_loop = |&(from, to): &(Node, Node)| from == to && !data.text(from).starts_with(OWL);
    let loops: Vec<_> = property.by_subject().pairs().filter(is_loop).collect();
    if loops.is_empty()
        || (loops.len() > 2 && 2 * loops.len() > property.by_subject().groups().count())
    {
        return Vec::new();
    }
    let group = format!("{} leads from an entity to itself", data.name(property.node()));
    let fault =
        |(id, _)| Fault::new(Check::SelfLoop, Site::Triple([id, property.node(), id]), &group);
    loops.into_iter().map(|pair| fault(pair).removed()).collect()
}

type Upward = DiGraph<Node, [Node; 3]>;

/// One fault for each tangle of cycles, at the link that is likeliest to be wrong.
fn cycles(data: &Data<'_>, steps: &[Step<'_>]) -> Vec<Fault> {
    let mut upward = Upward::new();
    let mut nodes = FxHashMap::default();
    for &(property, leads_up) in steps {
        for (from, to) in property.by_subject().pairs().filter(|(from, to)| from != to) {
            let [low, high] = if leads_up { [from, to] } else { [to, from] }
                .map(|id| *nodes.entry(id).or_insert_with(|| upward.add_node(id)));
            upward.add_edge(low, high, [from, property.node(), to]);
        }
    }
    let names = steps.iter().map(|(property, _)| data.name(property.node()));
    let group = format!("Following {} leads round in a circle", list(names, "or"));
    let fault = |members: Vec<NodeIndex>| {
        let below = |node| (node, upward.edges_directed(node, Incoming).count());
        let below: FxHashMap<_, _> = members.iter().copied().map(below).collect();
        // What has much below it is seldom below what has little.
        let links = members.iter().flat_map(|&node| upward.edges(node));
        let link = links.filter(|link| below.contains_key(&link.target())).max_by_key(|link| {
            (below[&link.source()] as i64 - below[&link.target()] as i64, link.weight())
        })?;
        let way_back = shortest_path(&upward, link.target(), link.source(), &below);
        let reason =
            circle(data, way_back.iter().map(|&node| upward[node]).collect(), members.len());
        Some(Fault::new(Check::Cycle, Site::Triple(*link.weight()), &group).because(reason))
    };
    kosaraju_scc(&upward)
        .into_iter()
        .filter(|members| members.len() > 1)
        .filter_map(fault)
        .collect()
}

/// The nodes on a shortest way through a strongly connected component, both ends included.
fn shortest_path(
    upward: &Upward,
    start: NodeIndex,
    end: NodeIndex,
    component: &FxHashMap<NodeIndex, usize>,
) -> Vec<NodeIndex> {
    let (mut next_of, mut queue) = (FxHashMap::default(), VecDeque::from([end]));
    while let Some(node) = queue.pop_front() {
        for lower in upward.neighbors_directed(node, Incoming) {
            if lower != end && component.contains_key(&lower) && !next_of.contains_key(&lower) {
                next_of.insert(lower, node);
                queue.push_back(lower);
            }
        }
    }
    std::iter::successors(Some(start), |node| next_of.get(node).copied()).collect()
}

/// "a is below b, which is below a".
fn circle(data: &Data<'_>, upwards: Vec<Node>, tangled: usize) -> String {
    const SHOWN: usize = 4;
    let first = data.label(upwards[upwards.len() - 1]);
    let mut above: Vec<_> =
        upwards[..upwards.len() - 1].iter().take(SHOWN).map(|&id| data.label(id)).collect();
    let hidden = upwards.len() - 1 - above.len();
    above.push(match hidden {
        0 => first.clone(),
        _ => format!("{first} by way of {}", count(hidden, "other", "others")),
    });
    let more = (tangled > upwards.len()).then(|| format!("; circles join {tangled} entities here"));
    format!("{first} is below {}{}", above.join(", which is below "), more.unwrap_or_default())
}
