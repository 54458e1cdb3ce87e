//! The edits, and all that the page's planner must know of the graph to compose any set of them.

use super::terms::Terms;
use rdfq_check::Planner;
use rdfq_core::patch::{Patch, Quad};
use rdfq_core::{Action, Edit, Finding, Graph, Term, Triple};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::collections::BTreeMap;

/// Of more edits that meet in one fact, only the first are tried in all their combinations.
const MOST_COMBINED: usize = 8;
/// How many of a cell's values are sent, so that a typed value is known to be one of them.
const MOST_VALUES: usize = 50;

/// Its terms, its graphs, whether it is stated, and the text of a cell that could be written anew.
#[derive(Serialize)]
struct Fact([usize; 3], Vec<Option<usize>>, bool, Option<usize>);

#[derive(Serialize)]
pub(super) struct Fixes {
    #[serde(skip)]
    graph: Graph,
    #[serde(skip)]
    planner: Planner,
    #[serde(skip)]
    numbers: FxHashMap<Triple, usize>,
    facts: Vec<Fact>,
    /// A verb, the number of its fact or its old term, and that of any new term.
    edits: Vec<(&'static str, usize, Option<usize>)>,
    /// By the number of a row or a blank node, the header that describes it in a patch.
    anchors: BTreeMap<usize, String>,
}

impl Fixes {
    pub fn new(graph: &Graph) -> Self {
        let (numbers, facts, edits, anchors) = Default::default();
        Self { graph: graph.clone(), planner: Planner::new(graph), numbers, facts, edits, anchors }
    }

    pub fn edit(&mut self, edit: &Edit, terms: &mut Terms) -> usize {
        let number = self.planner.accept(edit, &[]);
        if number == self.edits.len() {
            let written = match edit.action() {
                Action::Add(fact) => ("add", self.fact(fact, terms), None),
                Action::Remove(fact) => ("remove", self.fact(fact, terms), None),
                Action::Replace(fact, new) => {
                    ("replace", self.fact(fact, terms), Some(terms.number(new)))
                }
                Action::Rename(old, new) => ("rename", terms.number(old), Some(terms.number(new))),
                Action::Merge(old, new) => ("merge", terms.number(old), Some(terms.number(new))),
                _ => ("unknown", 0, None),
            };
            self.edits.push(written);
        }
        number
    }

    fn fact(&mut self, fact: &Triple, terms: &mut Terms) -> usize {
        *self.numbers.entry(fact.clone()).or_insert_with(|| {
            let graphs = self
                .planner
                .graphs_for(fact)
                .iter()
                .map(|it| it.as_ref().map(|it| terms.number(it)))
                .collect();
            let respelt =
                self.planner.respelt(fact).map(|it| terms.number(it.removed[0].triple().object()));
            self.facts.push(Fact(
                fact.terms().map(|it| terms.number(it)),
                graphs,
                self.graph.contains(fact),
                respelt,
            ));
            self.facts.len() - 1
        })
    }

    fn cell(&mut self, entity: &Term, property: &Term, terms: &mut Terms) {
        for value in Vec::from_iter(self.graph.objects(entity, property).take(MOST_VALUES)) {
            self.fact(&Triple::new(entity.clone(), property.clone(), value), terms);
        }
    }

    /// The fact whose value a reviewer may replace. Where a value is missing, it is one that is not
    /// stated, with a value of the sort that the property has.
    pub fn own_fact(&mut self, finding: &Finding, terms: &mut Terms) -> Option<usize> {
        let (graph, entity, property) =
            (self.graph.clone(), finding.entity()?, finding.property()?);
        let fact = |value: Term| Triple::new(entity.clone(), property.clone(), value);
        self.cell(entity, property, terms);
        let own = match finding.value() {
            Some(value) => Some(fact(value.clone())).filter(|it| graph.contains(it)),
            None if graph.objects(entity, property).next().is_some() => None,
            None => {
                let store = graph.store();
                let values = store.id(property).and_then(|it| store.property(it));
                let example = values.and_then(|it| it.by_subject().pairs().next());
                Some(fact(example.map_or(Term::string(""), |it| store.term(it.1).to_term())))
            }
        };
        own.map(|it| self.fact(&it, terms))
    }

    /// Adds the facts that renames touch, and those that edits may give and the graph has already.
    pub fn finish(&mut self, terms: &mut Terms) {
        for choice in self.planner.choices() {
            self.fact(&choice.fact, terms);
            for set in 1..1_usize << choice.edits.len().min(MOST_COMBINED) {
                let bit = |edit| {
                    choice
                        .edits
                        .iter()
                        .position(|&it| it == edit)
                        .map(|it| it.min(MOST_COMBINED - 1))
                };
                let outcome = self
                    .planner
                    .outcome(&choice, |edit| bit(edit).is_some_and(|it| set >> it & 1 == 1));
                for (quad, is_there) in &outcome.added {
                    self.cell(quad.triple().subject(), quad.triple().property(), terms);
                    if *is_there {
                        self.fact(quad.triple(), terms);
                    }
                }
            }
        }
    }

    /// Describes the rows and blank nodes, so that a saved patch finds them again.
    pub fn anchor(&mut self, terms: &mut Terms) {
        let mut mentions = Patch::new();
        for node in terms
            .list
            .iter()
            .filter(|it| it.row().is_some() || it.kind() == rdfq_core::TermKind::Blank)
        {
            mentions.add(Quad::new(Triple::new(node.clone(), node.clone(), node.clone()), None));
        }
        mentions.anchor(&self.graph);
        self.anchors =
            mentions.node_headers().map(|(node, header)| (terms.number(node), header)).collect();
    }
}
