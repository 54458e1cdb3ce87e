//! Rules that are kept from one run to the next, and checked beside others.

use crate::rule::{Operand, Operator, Rule};
use crate::rules::Rules;
use crate::sentence::Wording;
use crate::syntax;
use rdfq_check::internal::is_common;
use rdfq_core::internal::Names;
use rdfq_core::path::Path;
use rdfq_core::{Error, Graph, Term};

impl Rules {
    /// As [`parse`](Self::parse), but a property that `graph` lacks is an error only when its rule
    /// is checked. An audit can then tell that the property has vanished.
    #[doc(hidden)]
    pub fn parse_deferring_unknown(file: &str, text: &str, graph: &Graph) -> Result<Self, Error> {
        let names = Names::new(graph);
        let rules = syntax::parse(file, text, graph, &names)?;
        Ok(Self { rules: rules.into(), names, thresholds: None, incomplete: None })
    }

    /// The `given` rules, and then the best first of those that were found in each part of `graph`,
    /// with its mark. One that was given is not repeated.
    #[doc(hidden)]
    pub fn joined(graph: &Graph, given: Option<&Self>, parts: &[(Self, Option<Term>)]) -> Self {
        let (names, mut found) = (Names::new(graph), Vec::new());
        let given_rules = || given.into_iter().flatten();
        for (rules, mark) in parts {
            for rule in rules {
                let is_same =
                    |it: &Rule| (&it.predicates, &it.context) == (&rule.predicates, &rule.context);
                let part =
                    mark.clone().filter(|_| rule.properties().all(|it| is_common(it.text())));
                // A name that was plain in its part may not be in the whole.
                let Rule { context, query, predicates, measures, .. } = rule.clone();
                let worded = Wording { graph, names: &names }.rule(context, query, predicates);
                found.extend((!given_rules().any(is_same)).then_some(Rule {
                    measures,
                    part,
                    ..worded
                }));
            }
        }
        found.sort_by(|a, b| {
            a.measures.zip(b.measures).map_or(std::cmp::Ordering::Equal, |(a, b)| a.by_rank(&b))
        });
        let all = || given.into_iter().chain(parts.iter().map(|(rules, _)| rules));
        Self {
            rules: given_rules().cloned().chain(found).collect(),
            names,
            thresholds: all()
                .next()
                .filter(|_| all().skip(1).all(Self::is_empty))
                .and_then(|it| it.thresholds),
            incomplete: all().find_map(|rules| rules.incomplete.clone()),
        }
    }
}

#[doc(hidden)]
impl Rule {
    /// Each property that it follows, with repeats.
    pub fn properties(&self) -> impl Iterator<Item = &Term> {
        self.cells().map(|(_, path)| path).chain(&self.context).flat_map(Path::properties)
    }

    pub fn constants(&self) -> impl Iterator<Item = &Term> {
        self.operands().flat_map(|operand| match operand {
            Operand::Constant(value) => std::slice::from_ref(value),
            Operand::List(values) => values,
            _ => &[],
        })
    }

    /// Whether it can speak of an entity that has none of its properties.
    pub fn reaches_any_entity(&self) -> bool {
        self.query.is_some() || self.predicates.iter().any(|it| it.operator == Operator::Absent)
    }

    pub fn part(&self) -> Option<&Term> {
        self.part.as_ref()
    }

    /// The entities that it tested and those that broke it, when it was found.
    pub fn record(&self) -> Option<[usize; 2]> {
        self.measures.filter(|it| !it.exceptions_are_pairs).map(|it| [it.support, it.exceptions])
    }

    /// The properties that `graph` has neither as such nor as an empty column.
    pub fn lacking_in<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = &'a Term> {
        let store = graph.store();
        self.properties().filter(move |property| {
            store.property_named(property.text()).is_none()
                && store.provenance().column(property).is_none()
        })
    }

    /// Fails if it [lacks](Self::lacking_in) any, and suggests the nearest.
    pub fn check_properties(&self, graph: &Graph) -> Result<(), Error> {
        match (self.lacking_in(graph).next(), &self.unknown) {
            (None, _) => Ok(()),
            (Some(_), Some(in_file)) => Err(Error::Syntax((**in_file).clone())),
            (Some(unknown), None) => Err(Error::invalid_input(
                self.place(),
                Names::new(graph).unknown_property(unknown.text()),
            )),
        }
    }
}
