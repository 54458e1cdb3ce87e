//! A checked set of shapes.

use crate::dish::{FORMAT_VERSION, VERSION_PROPERTY};
use crate::model::{Constraint, SH, Shape, sh};
use petgraph::graph::DiGraph;
use rdfq_core::internal::{Names, count};
use rdfq_core::{Error, Graph, TermKind};
use std::io::{self, Write};
use std::sync::Arc;

/// Validation recurses once for each shape that is nested in another, outside a cycle.
const DEEPEST_NESTING: usize = 100;

/// SHACL's properties that are checked, or that ask for no check.
const UNDERSTOOD: &str = "alternativePath and ask class closed datatype deactivated declare \
    defaultValue description disjoint equals flags group hasValue ignoredProperties in inversePath \
    labelTemplate languageIn lessThan lessThanOrEquals maxCount maxExclusive maxInclusive \
    maxLength message minCount minExclusive minInclusive minLength name namespace node nodeKind \
    nodeValidator not oneOrMorePath optional or order parameter path pattern prefix prefixes \
    property propertyValidator qualifiedMaxCount qualifiedMinCount qualifiedValueShape \
    qualifiedValueShapesDisjoint select severity sparql targetClass targetNode targetObjectsOf \
    targetSubjectsOf uniqueLang validator xone zeroOrMorePath zeroOrOnePath";

/// SHACL shapes, checked once and usable on any graph from any thread. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Shapes {
    pub(crate) shapes: Arc<[Shape]>,
    pub(crate) graph: Graph,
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
    pub fn from_graph_skipping_invalid(graph: &Graph) -> Self {
        let (shapes, faults) = Self::read(graph);
        let skipped = faults.iter().map(|fault| format!("skipped in {fault}"));
        Self { warnings: skipped.chain(shapes.warnings.iter().cloned()).collect(), ..shapes }
    }

    /// What the shapes graph asks for that will not be checked.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Writes the shapes graph as Turtle.
    pub fn write_turtle(&self, out: impl Write) -> io::Result<()> {
        crate::turtle::write(out, &Names::new(&self.graph), self.graph.triples())
    }

    fn read(graph: &Graph) -> (Self, Vec<String>) {
        let (mut shapes, mut faults) = crate::read::read(graph);
        find_cycles(&mut shapes, &mut faults);
        let is_runnable =
            |c: &Constraint| cfg!(feature = "sparql") || !matches!(c, Constraint::Sparql(_));
        let partial =
            (0..shapes.len()).filter(|&at| !shapes[at].constraints.iter().all(is_runnable));
        let partial = partial.chain(faults.iter().map(|&(at, _)| at)).collect();
        drop_negations_of(partial, &mut shapes);
        let names = Names::new(graph);
        let name = |shape: &Shape| match &shape.path {
            Some(path) => {
                format!("{} (on {})", names.turtle(&shape.id), path.written(&|p| names.turtle(p)))
            }
            None => names.turtle(&shape.id),
        };
        let mut faults: Vec<_> =
            faults.iter().map(|(at, fault)| format!("{}: {fault}", name(&shapes[*at]))).collect();
        faults.dedup();
        if graph.properties().any(|property| property == sh("entailment")) {
            faults.push("the graph: sh:entailment is not supported".into());
        }
        let warnings = unchecked(graph).into();
        (Self { shapes: shapes.into(), graph: graph.clone(), warnings }, faults)
    }
}

fn find_cycles(shapes: &mut [Shape], faults: &mut Vec<(usize, String)>) {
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
                faults.push((at, format!("shapes are nested more than {DEEPEST_NESTING} deep")));
                shapes[at].constraints.clear();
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
fn drop_negations_of(mut found: Vec<usize>, shapes: &mut [Shape]) {
    let mut is_partial = vec![false; shapes.len()];
    while !found.is_empty() {
        found.iter().for_each(|&at| is_partial[at] = true);
        let uses_partial = |at: usize| {
            shapes[at].constraints.iter().flat_map(|c| c.shapes()).any(|&s| is_partial[s])
        };
        found = (0..shapes.len()).filter(|&at| !is_partial[at] && uses_partial(at)).collect();
    }
    for shape in shapes {
        let before = shape.constraints.len();
        shape.constraints.retain(|c| !c.negated_shapes().iter().any(|&s| is_partial[s]));
        shape.is_cut = shape.constraints.len() < before;
    }
}

fn unchecked(graph: &Graph) -> Vec<String> {
    let store = graph.store();
    let is_unknown = |name: &&str| !UNDERSTOOD.split(' ').any(|known| known == *name);
    let used = store.properties().iter().map(|index| store.term(index.id()).text());
    let unknown: Vec<_> = used.filter_map(|iri| iri.strip_prefix(SH)).filter(is_unknown).collect();
    let mut warnings = Vec::new();
    if !unknown.is_empty() {
        warnings.push(format!("not supported, and so ignored: sh:{}", unknown.join(", sh:")));
    }
    for name in ["targetSubjectsOf", "targetObjectsOf"] {
        let targets = store.property_named(sh(name).text()).into_iter();
        let properties = targets.flat_map(|index| index.by_subject().values());
        let blank = properties.filter(|&&id| store.kind(id) == TermKind::Blank).count();
        if blank > 0 {
            let values = count(blank, "blank node", "blank nodes");
            warnings.push(format!("sh:{name} takes a property, not a path: {values} ignored"));
        }
    }
    let versions = store.property_named(VERSION_PROPERTY).into_iter();
    for version in versions.flat_map(|index| index.by_subject().values()) {
        let version = store.term(*version).text();
        if !version.parse().is_ok_and(|version: u64| version <= FORMAT_VERSION) {
            warnings
                .push(format!("format {version} is from a later rdfq; it is read as plain SHACL"));
        }
    }
    let imports = store.property_named(crate::sparql::IMPORTS).into_iter();
    for (import, _) in imports.flat_map(|index| index.by_object().groups()) {
        if store.properties_of(import).is_empty() {
            let import = store.term(import);
            warnings.push(format!("{import} is not imported: give it as an input if it is needed"));
        }
    }
    warnings
}
