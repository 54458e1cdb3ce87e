//! A checked set of shapes.

use crate::dish::{FORMAT_VERSION, VERSION_PROPERTY};
use crate::doubts::{Note, Remedy};
use crate::infer::Inference;
use crate::model::{Constraint, Rule, Shape, sh};
use crate::read::{Contents, Flaw};
use crate::sparql::Functions;
use crate::words::abridged;
use petgraph::graph::DiGraph;
use rdfq_core::internal::{Names, count, list};
use rdfq_core::{Error, Graph, Term, TermKind};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::sync::Arc;

/// Validation recurses once for each shape that is nested in another, outside a cycle.
const DEEPEST_NESTING: usize = 100;

const RDFS_ENTAILMENT: &str = "http://www.w3.org/ns/entailment/RDFS";

/// SHACL shapes, checked once and usable on any graph from any thread. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Shapes {
    pub(crate) shapes: Arc<[Shape]>,
    pub(crate) graph: Graph,
    pub(crate) rules: Arc<[Rule]>,
    pub(crate) functions: Arc<Functions>,
    /// What `sh:entailment` asks for.
    pub(crate) entailment: Inference,
    /// What is asked for and will not be evaluated.
    pub(crate) gaps: Arc<[Note]>,
    /// The texts of the gaps, then the other warnings.
    warnings: Arc<[String]>,
}

impl Shapes {
    /// Reads a [shapes graph](https://www.w3.org/TR/shacl/#shapes-graph). If it is ill-formed, the
    /// error lists every fault.
    pub fn from_graph(graph: &Graph) -> Result<Self, Error> {
        let (shapes, faults) = Self::read(graph);
        if faults.is_empty() {
            return Ok(shapes);
        }
        let total = count(faults.len(), "fault", "faults");
        Err(Error::invalid_input("shapes", format!("{total}:\n  {}", faults.join("\n  "))))
    }

    /// Like [`from_graph`](Self::from_graph), but what is ill-formed is left out, with a warning.
    /// No data is then known to conform.
    pub fn from_graph_skipping_invalid(graph: &Graph) -> Self {
        Self::read(graph).0
    }

    /// What the shapes graph asks for that will not be checked, and what else is odd in it. Each
    /// [`Report`](crate::Report) repeats these.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Writes the shapes graph as Turtle.
    pub fn write_turtle(&self, out: impl Write) -> io::Result<()> {
        crate::turtle::write(out, &Names::new(&self.graph), self.graph.triples())
    }

    /// Each fault as [`from_graph`](Self::from_graph) words it, with the node of its shape.
    #[doc(hidden)]
    pub fn faults(graph: &Graph) -> Vec<(String, Term)> {
        let (Contents { mut shapes, mut flaws, .. }, names) =
            (crate::read::read(graph), Names::new(graph));
        find_cycles(&mut shapes, &mut flaws);
        let worded = |(at, flaw)| match flaw {
            Flaw::IllFormed(cause) => {
                Some((format!("{}: {cause}", name_of(&shapes, at, &names)), shapes[at].id.clone()))
            }
            Flaw::Unsupported(_) => None,
        };
        flaws.into_iter().filter_map(worded).collect()
    }

    /// The shapes without what is ill-formed, and the faults.
    fn read(graph: &Graph) -> (Self, Vec<String>) {
        let Contents { mut shapes, mut flaws, mut rules, functions, unknown } =
            crate::read::read(graph);
        find_cycles(&mut shapes, &mut flaws);
        let flawed = flaws.iter().map(|&(at, _)| at).collect();
        rules.sort_by(|one, other| {
            let [first, second] = [0, 1].map(|at| one.order[at].total_cmp(&other.order[at]));
            first.then(second)
        });
        let names = Names::new(graph);
        let (mut faults, mut unsupported) = (Vec::new(), BTreeMap::<_, BTreeSet<_>>::new());
        for (at, flaw) in flaws {
            let name = name_of(&shapes, at, &names);
            match flaw {
                Flaw::IllFormed(cause) => faults.push(format!("{name}: {cause}")),
                Flaw::Unsupported(cause) => {
                    unsupported.entry(cause).or_default().insert(name);
                }
            }
        }
        leave_out_negations(flawed, &mut shapes);
        let entailment = entailment(graph, &mut faults);
        faults.dedup();
        let mut gaps: Vec<_> = faults.iter().map(|fault| format!("skipped in {fault}")).collect();
        gaps.extend(unsupported.into_iter().map(|(cause, names)| {
            format!("skipped in {}: {cause}", abridged(names.iter().cloned(), names.len(), "and"))
        }));
        if !unknown.is_empty() {
            gaps.push(format!("not supported, and so skipped: sh:{}", unknown.join(", sh:")));
        }
        let mut gaps: Vec<_> = gaps.into_iter().map(Note::from).collect();
        let missing = crate::imports::missing(graph);
        if !missing.is_empty() {
            let verb = if missing.len() == 1 { "is" } else { "are" };
            let missing = list(missing.iter().map(Term::to_string), "and");
            let text = format!("{missing} {verb} not imported, and may hold more shapes");
            gaps.push(Note { text, remedy: Some(Remedy::Imports) });
        }
        let warnings = gaps.iter().map(|gap| gap.text.clone()).chain(oddities(&shapes, &names));
        let read = Self {
            warnings: warnings.collect(),
            shapes: shapes.into(),
            graph: graph.clone(),
            rules: rules.into(),
            functions: functions.into(),
            entailment,
            gaps: gaps.into(),
        };
        (read, faults)
    }
}

/// A blank node's label is in no file, so its shape is named after the one that uses it.
pub(crate) fn name_of(shapes: &[Shape], at: usize, names: &Names) -> String {
    let user = |&inner: &usize| {
        let uses = |shape: &Shape| shape.constraints.iter().any(|it| it.shapes().contains(&inner));
        shapes[..inner].iter().position(uses)
    };
    let mut users = std::iter::successors(Some(at), user).map(|at| &shapes[at].id);
    let name = match users.find(|id| id.kind() != TermKind::Blank) {
        Some(id) if *id != shapes[at].id => format!("a shape within {}", names.turtle(id)),
        _ => names.turtle(&shapes[at].id),
    };
    match &shapes[at].path {
        Some(path) => format!("{name} (on {})", path.written(&|it| names.turtle(it))),
        None => name,
    }
}

fn entailment(graph: &Graph, faults: &mut Vec<String>) -> Inference {
    let (store, mut inference) = (graph.store(), Inference::default());
    let stated = store.property_named(sh("entailment").text()).into_iter();
    for (regime, _) in stated.flat_map(|index| index.by_object().groups()) {
        match store.term(regime).to_term() {
            regime if regime.text() == RDFS_ENTAILMENT => inference.rdfs = true,
            regime if regime == sh("Rules") => inference.rules = true,
            regime => faults.push(format!("the graph: sh:entailment {regime} is not supported")),
        }
    }
    inference
}

fn find_cycles(shapes: &mut [Shape], faults: &mut Vec<(usize, Flaw)>) {
    let nested = |shape: &Shape| -> Vec<usize> {
        shape.constraints.iter().flat_map(|constraint| constraint.shapes()).copied().collect()
    };
    let mut references = DiGraph::<(), (), usize>::default();
    let nodes: Vec<_> = shapes.iter().map(|_| references.add_node(())).collect();
    for (shape, &node) in shapes.iter().zip(&nodes) {
        references.extend_with_edges(nested(shape).into_iter().map(|other| (node, nodes[other])));
    }
    let mut depths = vec![0; shapes.len()];
    // Each component comes after all that it refers to.
    for (members, cycle) in petgraph::algo::kosaraju_scc(&references).into_iter().zip(1..) {
        let members: Vec<_> = members.into_iter().map(|node| node.index()).collect();
        members.iter().for_each(|&at| shapes[at].cycle = cycle);
        let inner = members.iter().flat_map(|&at| nested(&shapes[at]));
        let depth = inner.map(|other| depths[other] + 1).max().unwrap_or(0);
        for at in members {
            let in_cycle = |&other: &usize| shapes[other].cycle == cycle;
            let is_recursive = nested(&shapes[at]).iter().any(in_cycle);
            if shapes[at].constraints.iter().flat_map(|c| c.negated_shapes()).any(in_cycle) {
                faults.push((at, "recursion through negation has no single meaning".into()));
            }
            if depth > DEEPEST_NESTING {
                faults.push((
                    at,
                    format!("shapes are nested more than {DEEPEST_NESTING} deep").into(),
                ));
                shapes[at].constraints.fill(Constraint::LeftOut);
            } else {
                depths[at] = depth;
            }
            shapes[at].is_recursive = is_recursive;
            shapes[at].reaches_cycle =
                is_recursive || nested(&shapes[at]).iter().any(|&s| shapes[s].reaches_cycle);
        }
    }
}

/// A shape with a part left out accepts too much, so its negation would reject too much.
fn leave_out_negations(mut found: Vec<usize>, shapes: &mut [Shape]) {
    let mut is_partial = vec![false; shapes.len()];
    while !found.is_empty() {
        found.iter().for_each(|&at| is_partial[at] = true);
        let uses_partial = |at: usize| {
            shapes[at].constraints.iter().flat_map(|c| c.shapes()).any(|&s| is_partial[s])
        };
        found = (0..shapes.len()).filter(|&at| !is_partial[at] && uses_partial(at)).collect();
    }
    for (shape, &is_own_partial) in shapes.iter_mut().zip(&is_partial) {
        shape.is_partial = is_own_partial;
        for constraint in &mut shape.constraints {
            if constraint.negated_shapes().iter().any(|&negated| is_partial[negated]) {
                *constraint = Constraint::LeftOut;
            }
        }
        // Without some of its values, the rest would be judged wrongly.
        if shape.computed.is_some_and(|at| matches!(shape.constraints[at], Constraint::LeftOut)) {
            shape.constraints.fill(Constraint::LeftOut);
        }
    }
}

fn oddities(shapes: &[Shape], names: &Names) -> Vec<String> {
    let (store, mut warnings) = (names.graph().store(), Vec::new());
    let is_undefined = |id: &&Term| {
        id.kind() == TermKind::Iri
            && store.id(id).is_some_and(|id| store.properties_of(id).is_empty())
    };
    let undefined: Vec<_> = shapes.iter().map(|shape| &shape.id).filter(is_undefined).collect();
    if !undefined.is_empty() {
        let listed = abridged(undefined.iter().map(|id| names.turtle(id)), undefined.len(), "and");
        warnings.push(format!("used as a shape but not defined, so anything conforms: {listed}"));
    }
    let versions = store.property_named(VERSION_PROPERTY).into_iter();
    for version in versions.flat_map(|index| index.by_subject().values()) {
        let version = store.term(*version).text();
        if !version.parse().is_ok_and(|version: u64| version <= FORMAT_VERSION) {
            warnings
                .push(format!("format {version} is from a later rdfq; it is read as plain SHACL"));
        }
    }
    warnings
}
