//! Shapes bound to the ids of one graph.

use crate::Shapes;
use crate::evaluate::Evaluator;
use crate::model::{Constraint, Target, sh};
use crate::shortcuts::Datatypes;
use rdfq_core::internal::{Stop, TermId, rdf, rdfs};
use rdfq_core::path::{Path, internal::Walk};
use rdfq_core::{Control, Term, overlay::Overlay};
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
        match constraint {
            Constraint::Class(_) | Constraint::ClassIn(_) | Constraint::RootClass(_) => {
                sorted(ids.into_iter().flat_map(|class| self.subclasses(class)).collect())
            }
            _ => ids,
        }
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
    /// The shape's own, then the nodes that the data names or that are computed.
    pub targets: Vec<Target<Vec<TermId>>>,
    pub walk: Walk,
    /// By constraint.
    pub operands: Vec<Vec<TermId>>,
    /// Where a shape asks only whether its path leads to one value: that value, and the nodes from
    /// which it does, in order. Worth finding only for a run over the whole graph.
    pub reaching: Option<(TermId, Vec<TermId>)>,
}

#[derive(Clone)]
pub(crate) struct Plan {
    pub shapes: Shapes,
    pub data: Data,
    pub bound: Arc<[BoundShape]>,
    /// What could not be computed for a shape, and why.
    pub failures: Vec<(usize, String)>,
    /// Why the plan is unfinished, and must not be checked.
    pub halt: Option<Stop>,
}

impl Plan {
    pub fn new(shapes: &Shapes, graph: Overlay, control: &Control) -> Self {
        let mut plan = Self::bind(shapes, graph);
        plan.halt = plan.select(control).and_then(|()| plan.name_computed_values(control)).err();
        plan
    }

    /// Walks once back from each value that a long path must reach, rather than from every node.
    pub fn index_long_paths(&mut self) {
        for (shape, bound) in self.shapes.shapes.iter().zip(Arc::make_mut(&mut self.bound)) {
            if let [Constraint::HasValue(_)] = shape.constraints[..]
                && shape.path.is_some()
                && !matches!(bound.walk, Walk::Forward(_) | Walk::Backward(_))
            {
                let value = bound.operands[0][0];
                bound.reaching = Some((value, bound.walk.back().ends(&[value], &self.data.graph)));
            }
        }
    }

    fn bind(shapes: &Shapes, graph: Overlay) -> Self {
        let mut data = Data::new(graph);
        let declares = data.graph.id(&sh("shape"));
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
            let mut targets: Vec<_> = targets.collect();
            let declared =
                declares.and_then(|p| Some(data.graph.subjects(p, data.graph.id(&shape.id)?)));
            targets.extend(declared.filter(|it| !it.is_empty()).map(|it| Target::Node(it.into())));
            let stay = Path::Sequence(Vec::new());
            BoundShape {
                targets,
                reaching: None,
                walk: Walk::new(shape.path.as_ref().unwrap_or(&stay), &data.graph),
                operands: shape.constraints.iter().map(|c| data.operands(c)).collect(),
            }
        });
        Self {
            shapes: shapes.clone(),
            bound: bound.collect(),
            data,
            failures: Vec::new(),
            halt: None,
        }
    }

    /// Adds the targets that must be computed.
    fn select(&mut self, control: &Control) -> Result<(), Stop> {
        for (at, shape) in self.shapes.shapes.clone().iter().enumerate() {
            for selector in &shape.selectors {
                let found = Evaluator::new(self, control).nodes(selector, &shape.id);
                let nodes = match found {
                    Err(Stop::Budget(cause)) => {
                        self.failures.push((at, format!("a target was not computed: {cause}")));
                        continue;
                    }
                    found => found?,
                };
                let ids = sorted(nodes.iter().map(|node| self.data.graph.intern(node)).collect());
                Arc::make_mut(&mut self.bound)[at].targets.push(Target::Node(ids));
            }
        }
        Ok(())
    }

    /// Gives ids to what `sh:values` computes for the focus nodes, since a check cannot add terms.
    fn name_computed_values(&mut self, control: &Control) -> Result<(), Stop> {
        let shapes = self.shapes.shapes.clone();
        for (at, shape) in shapes.iter().enumerate() {
            let Some(Constraint::Values(values)) = shape.computed.map(|it| &shape.constraints[it])
            else {
                continue;
            };
            let uses = |user: usize| shapes[user].constraints.iter().any(|it| it.shapes() == [at]);
            let users = (0..shapes.len()).filter(|&user| user == at || uses(user));
            let (mut evaluator, mut terms) = (Evaluator::new(self, control), Vec::new());
            for node in users.flat_map(|user| self.focus_nodes(user)) {
                match evaluator.nodes(&values.expression, &self.data.graph.term(node).to_term()) {
                    // The check meets the same failure, and reports it.
                    Err(Stop::Budget(_)) => break,
                    found => terms.extend(found?),
                }
            }
            drop(evaluator);
            for term in &terms {
                self.data.graph.intern(term);
            }
        }
        Ok(())
    }

    pub fn focus_nodes(&self, shape: usize) -> Vec<TermId> {
        let nodes = self.bound[shape].targets.iter().flat_map(|t| self.data.nodes_of(t));
        sorted(nodes.filter(|&it| !self.data.graph.graph().store().is_guest(it)).collect())
    }

    /// Another focus node of the shape with the same values for all these properties.
    pub fn twin(&self, shape: usize, node: TermId, properties: &[TermId]) -> Option<TermId> {
        let graph = &self.data.graph;
        let sharing = properties.iter().flat_map(|&property| {
            graph.objects(node, property).iter().map(move |&value| graph.subjects(property, value))
        });
        sharing.min_by_key(|nodes| nodes.len())?.iter().copied().find(|&other| {
            other != node
                && properties.iter().all(|&p| graph.objects(other, p) == graph.objects(node, p))
                && self.is_focus(shape, other)
        })
    }

    pub fn is_focus(&self, shape: usize, node: TermId) -> bool {
        !self.data.graph.graph().store().is_guest(node)
            && self.bound[shape].targets.iter().any(|target| match target {
                Target::Node(own) => own.binary_search(&node).is_ok(),
                Target::Class(classes) => self.data.has_type_among(node, classes),
                Target::SubjectsOf(p) => !self.data.graph.objects(node, p[0]).is_empty(),
                Target::ObjectsOf(p) => !self.data.graph.subjects(p[0], node).is_empty(),
            })
    }
}
