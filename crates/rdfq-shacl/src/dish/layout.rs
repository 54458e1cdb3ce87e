//! One node shape for each target and one property shape for each of its paths, with stable IRIs.

use super::columns::Step;
use super::document::{Document, Object, Statement};
use super::miner::Miner;
use super::outline::Placed;
use super::targets::Selector;
use crate::model::sh;
use rdfq_core::Term;
use rdfq_core::internal::{TermId, local_name, rdf};
use rustc_hash::FxHashMap;

pub(super) const NAMESPACE: &str = "urn:rdfq:shape:";

/// Within a shape, counts come first, then the kind of value, then its form.
const ORDER: [&str; 9] = [
    "minCount",
    "maxCount",
    "uniqueLang",
    "datatype",
    "class",
    "nodeKind",
    "minInclusive",
    "minLength",
    "pattern",
];

/// Lays out constraints, which statements refer to by position. Also gives each one's node shape.
pub(super) fn lay_out(miner: &Miner<'_>, placed: &[Placed]) -> (Document, Vec<Option<Term>>) {
    let (graph, targets) = (&miner.data.graph, &miner.targets.all);
    let plain = |id: TermId| {
        local_name(graph.term(id).text()).replace(|c: char| !c.is_ascii_alphanumeric(), "_")
    };
    let mut uses = FxHashMap::<String, usize>::default();
    let mut name = |iri: String| match *uses.entry(iri.clone()).and_modify(|n| *n += 1).or_insert(1)
    {
        1 => Term::iri(&iri),
        number => Term::iri(&format!("{iri}--{number}")),
    };
    let about = |property, object| Statement { property, object, constraint: None };
    let typed = |class| about(Term::iri(rdf::TYPE), Object::Term(sh(class)));

    let mut order: Vec<_> = (0..placed.len()).collect();
    order.sort_by_cached_key(|&at| {
        let (target, found) = (&targets[placed[at].0], &placed[at].1);
        let rank = ORDER.iter().position(|&it| it == found.parameter).unwrap_or(ORDER.len());
        (target.selector, target.term, &found.route, rank, found.parameter, found.argument.terms())
    });
    let (mut document, mut roots) = (Document::new(), vec![None; placed.len()]);
    for same_target in order.chunk_by(|&a, &b| placed[a].0 == placed[b].0) {
        let target = &targets[placed[same_target[0]].0];
        let (start, parameter) = match target.selector {
            Selector::Class => ("", "targetClass"),
            Selector::SubjectsOf => ("with--", "targetSubjectsOf"),
            Selector::ObjectsOf => ("valueOf--", "targetObjectsOf"),
        };
        let root = name(format!("{NAMESPACE}{start}{}", plain(target.term)));
        let selection = about(sh(parameter), Object::Term(graph.term(target.term).to_term()));
        let (mut own, mut nested) = (vec![typed("NodeShape"), selection], Vec::new());
        let routes = || same_target.iter().map(|&at| Object::path(&placed[at].1.route, miner.data));
        for same_route in same_target.chunk_by(|&a, &b| placed[a].1.route == placed[b].1.route) {
            let mut statements = Vec::new();
            for &at in same_route {
                roots[at] = Some(root.clone());
                let (found, constraint) = (&placed[at].1, Some(at));
                let (property, mut object) = (sh(found.parameter), found.argument.clone());
                let mut ignored = None;
                if let ("closed", Object::List(allowed)) = (found.parameter, &mut object) {
                    let paths: Vec<_> = routes().collect();
                    allowed.retain(|property| !paths.contains(property));
                    let allowed = std::mem::replace(&mut object, Object::yes());
                    ignored = Some(about(sh("ignoredProperties"), allowed));
                }
                statements.push(Statement { property, object, constraint });
                statements.extend(ignored);
            }
            let route = &placed[same_route[0]].1.route;
            if route.is_empty() {
                own.extend(statements);
                continue;
            }
            let steps = route.iter().map(|step| match *step {
                Step::Forward(property) => format!("-{}", plain(property)),
                Step::Backward(property) => format!("-inverse--{}", plain(property)),
            });
            let shape = name(format!("{}{}", root.text(), steps.collect::<String>()));
            own.push(about(sh("property"), Object::Term(shape.clone())));
            let head = [typed("PropertyShape"), about(sh("path"), Object::path(route, miner.data))];
            nested.push((shape, head.into_iter().chain(statements).collect()));
        }
        document.0.push((root, own));
        document.0.extend(nested);
    }
    (document, roots)
}
