//! Shapes bound to the ids of one graph.

use crate::Shapes;
use crate::model::{Constraint, Target};
use crate::shortcuts::Datatypes;
use rdfq_core::internal::{TermId, rdf, rdfs};
use rdfq_core::path::{Path, internal::Walk};
use rdfq_core::{Term, overlay::Overlay};
use std::sync::Arc;

/// From a node to every class that it is an instance of.
pub(crate) fn path_to_classes() -> Path {
    let [typed, subclass] = [rdf::TYPE, rdfs::SUB_CLASS_OF].map(|iri| Path::from(Term::iri(iri)));
    Path::Sequence(vec![typed, Path::ZeroOrMore(subclass.into())])
}

/// The graph that is checked.
#[derive(Clone)]
pub(crate) struct Data {
    pub graph: Overlay,
    pub rdf_type: TermId,
    to_subclasses: Walk,
    /// Worth building only for a run over the whole graph.
    pub datatypes: Option<Arc<Datatypes>>,
}

impl Data {
    pub fn new(mut graph: Overlay) -> Self {
        let [rdf_type, subclass] =
            [rdf::TYPE, rdfs::SUB_CLASS_OF].map(|p| graph.intern(&Term::iri(p)));
        Self {
            graph,
            rdf_type,
            datatypes: None,
            to_subclasses: Walk::Repeat(Walk::Backward(subclass).into()),
        }
    }

    pub fn index_datatypes<'a>(&mut self, wanted: impl Iterator<Item = &'a str>) {
        self.datatypes = Some(Arc::new(Datatypes::new(self.graph.graph().store(), wanted)));
    }

    /// The class and all below it, in order.
    pub fn subclasses(&self, class: TermId) -> Vec<TermId> {
        sorted([self.to_subclasses.ends(&[class], &self.graph), vec![class]].concat())
    }

    pub fn has_type_among(&self, node: TermId, classes: &[TermId]) -> bool {
        self.graph.objects(node, self.rdf_type).iter().any(|own| classes.binary_search(own).is_ok())
    }

    /// The constraint's terms as sorted ids. A class brings its subclasses.
    pub fn operands(&self, constraint: &Constraint) -> Vec<TermId> {
        let ids =
            sorted(constraint.terms().iter().filter_map(|term| self.graph.id(term)).collect());
        if let Constraint::Class(_) = constraint { self.subclasses(ids[0]) } else { ids }
    }

    pub fn nodes_of(&self, target: &Target<Vec<TermId>>) -> Vec<TermId> {
        match target {
            Target::Node(node) => node.clone(),
            Target::Class(classes) => Walk::Backward(self.rdf_type).ends(classes, &self.graph),
            Target::SubjectsOf(p) => self.graph.pairs(p[0]).map(|pair| pair.0).collect(),
            Target::ObjectsOf(p) => self.graph.pairs(p[0]).map(|pair| pair.1).collect(),
        }
    }
}

pub(crate) fn sorted(mut ids: Vec<TermId>) -> Vec<TermId> {
    ids.sort_unstable();
    ids.dedup();
    ids
}

#[derive(Clone)]
pub(crate) struct BoundShape {
    pub targets: Vec<Target<Vec<TermId>>>,
    pub walk: Walk,
    /// By constraint.
    pub operands: Vec<Vec<TermId>>,
}

#[derive(Clone)]
pub(crate) struct Plan {
    pub shapes: Shapes,
    pub data: Data,
    pub bound: Arc<[BoundShape]>,
}

impl Plan {
    pub fn new(shapes: &Shapes, graph: Overlay) -> Self {
        let mut data = Data::new(graph);
        let bound = shapes.shapes.iter().map(|shape| {
            let constants = shape.constraints.iter().flat_map(Constraint::terms);
            for term in constants.chain(shape.path.iter().flat_map(Path::properties)) {
                data.graph.intern(term);
            }
            let targets = shape.targets.iter().map(|target| match target {
                Target::Node(node) => Target::Node(vec![data.graph.intern(node)]),
                Target::SubjectsOf(p) => Target::SubjectsOf(vec![data.graph.intern(p)]),
                Target::ObjectsOf(p) => Target::ObjectsOf(vec![data.graph.intern(p)]),
                Target::Class(class) => {
                    let class = data.graph.intern(class);
                    Target::Class(data.subclasses(class))
                }
            });
            let stay = Path::Sequence(Vec::new());
            BoundShape {
                targets: targets.collect(),
                walk: Walk::new(shape.path.as_ref().unwrap_or(&stay), &data.graph),
                operands: shape.constraints.iter().map(|c| data.operands(c)).collect(),
            }
        });
        Self { shapes: shapes.clone(), bound: bound.collect(), data }
    }

    pub fn focus_nodes(&self, shape: usize) -> Vec<TermId> {
        sorted(self.bound[shape].targets.iter().flat_map(|t| self.data.nodes_of(t)).collect())
    }

    pub fn is_focus(&self, shape: usize, node: TermId) -> bool {
        self.bound[shape].targets.iter().any(|target| match target {
            Target::Node(own) => own[0] == node,
            Target::Class(classes) => self.data.has_type_among(node, classes),
            Target::SubjectsOf(p) => !self.data.graph.objects(node, p[0]).is_empty(),
            Target::ObjectsOf(p) => !self.data.graph.subjects(p[0], node).is_empty(),
        })
    }
}
