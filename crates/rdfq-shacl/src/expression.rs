//! [Node expressions](https://www.w3.org/TR/shacl-af/#node-expressions). Each gives a set of terms.

use crate::evaluate::Evaluator;
use crate::plan::sorted;
use crate::sparql::{Call, Form, stop_of};
use rdfq_core::Term;
use rdfq_core::internal::{Stop, TermId, xsd};
use rdfq_core::path::{Path, internal::Walk};
use std::collections::BTreeSet;

#[derive(Clone, Debug)]
pub(crate) enum Expression {
    Focus,
    Constant(Term),
    /// Every subject and object of the graph.
    EveryNode,
    Path(Path, Box<Expression>),
    /// The nodes that conform to the shape at this position.
    Filter(usize, Box<Expression>),
    Union(Vec<Expression>),
    Intersection(Vec<Expression>),
    Minus(Box<Expression>, Box<Expression>),
    Count(Box<Expression>),
    Exists(Box<Expression>),
    If(Box<[Expression; 3]>),
    /// A function's IRI, and each argument with whether it is optional.
    Call(String, Vec<(Expression, bool)>),
    /// A query's first column, or its truth, with each of the nodes as `$this`.
    Query(Call, Box<Expression>),
    /// A query's column `?this`.
    Target(Call),
}

pub(crate) type Nodes = BTreeSet<Term>;

pub(crate) fn truth(holds: bool) -> Nodes {
    [Term::typed(&holds.to_string(), xsd::BOOLEAN)].into()
}

impl Evaluator<'_> {
    pub fn nodes(&mut self, expression: &Expression, focus: &Term) -> Result<Nodes, Stop> {
        use Expression as E;
        self.step()?;
        let graph = &self.plan.data.graph;
        let terms = |ids: Vec<TermId>| ids.into_iter().map(|id| graph.term(id).to_term()).collect();
        let mut each = |list: &[E]| -> Result<Vec<_>, Stop> {
            list.iter().map(|it| self.nodes(it, focus)).collect()
        };
        Ok(match expression {
            E::Focus => [focus.clone()].into(),
            E::Constant(term) => [term.clone()].into(),
            E::EveryNode => {
                let pairs = graph.all_properties().into_iter().flat_map(|p| graph.pairs(p));
                terms(sorted(pairs.flat_map(<[_; 2]>::from).collect()))
            }
            E::Union(list) => each(list)?.into_iter().flatten().collect(),
            E::Intersection(list) => {
                each(list)?.into_iter().reduce(|all, one| &all & &one).unwrap_or_default()
            }
            E::Path(path, from) => {
                let starts = self.nodes(from, focus)?;
                let starts: Vec<_> = starts.iter().filter_map(|start| graph.id(start)).collect();
                terms(Walk::new(path, graph).ends(&starts, graph))
            }
            E::Filter(shape, among) => {
                let mut kept = Nodes::new();
                for node in self.nodes(among, focus)? {
                    kept.extend(self.term_conforms(*shape, &node)?.then_some(node));
                }
                kept
            }
            E::Minus(all, some) => &self.nodes(all, focus)? - &self.nodes(some, focus)?,
            E::Count(inner) => {
                [Term::typed(&self.nodes(inner, focus)?.len().to_string(), xsd::INTEGER)].into()
            }
            E::Exists(inner) => truth(!self.nodes(inner, focus)?.is_empty()),
            E::If(parts) => {
                let holds = self.nodes(&parts[0], focus)? == truth(true);
                self.nodes(&parts[if holds { 1 } else { 2 }], focus)?
            }
            E::Call(function, arguments) => self.call(function, arguments, focus)?,
            E::Query(call, nodes) => {
                let mut found = Nodes::new();
                for this in self.nodes(nodes, focus)? {
                    let answer = self.solver.run(&call.query, &call.bindings_for(&this));
                    let rows = answer.map_err(stop_of)?.rows;
                    match call.query.form() {
                        Form::Ask => found.extend(truth(!rows.is_empty())),
                        _ => {
                            found.extend(rows.into_iter().filter_map(|row| row.into_iter().next()?))
                        }
                    }
                }
                found
            }
            E::Target(call) => {
                let answer = self.solver.run(&call.query, &call.bindings_for(focus));
                let answer = answer.map_err(stop_of)?;
                match answer.variables.iter().position(|name| name == "this") {
                    Some(at) => answer.rows.iter().filter_map(|row| row[at].clone()).collect(),
                    None if answer.rows.is_empty() => Nodes::new(),
                    None => return Err(Stop::Budget("its query does not select ?this".into())),
                }
            }
        })
    }

    /// The function's value for each combination of arguments.
    fn call(
        &mut self,
        function: &str,
        arguments: &[(Expression, bool)],
        focus: &Term,
    ) -> Result<Nodes, Stop> {
        let mut choices = Vec::new();
        for (argument, is_optional) in arguments {
            let values: Vec<_> = self.nodes(argument, focus)?.into_iter().map(Some).collect();
            choices.push(if values.is_empty() && *is_optional { vec![None] } else { values });
        }
        let total = choices.iter().map(Vec::len).fold(1, usize::saturating_mul);
        let mut found = Nodes::new();
        for mut number in 0..total {
            let chosen = choices.iter().map(|values| {
                let position = number % values.len();
                number /= values.len();
                values[position].clone()
            });
            found.extend(self.solver.call(function, &chosen.collect::<Vec<_>>()).map_err(stop_of)?);
        }
        Ok(found)
    }

    fn term_conforms(&mut self, shape: usize, node: &Term) -> Result<bool, Stop> {
        if let Some(id) = self.plan.data.graph.id(node) {
            return self.conforms((shape, id));
        }
        let mut plan = self.plan.clone();
        let id = plan.data.graph.intern(node);
        Evaluator::new(&plan, self.control).conforms((shape, id))
    }
}
