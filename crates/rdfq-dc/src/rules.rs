//! A list of rules, and the formats in which it is read and written.

use crate::rule::{Operand, Operator, Predicate, Rule};
use crate::sentence::Wording;
use crate::syntax;
use rdfq_core::internal::{Names, count, percent};
use rdfq_core::{Error, Graph, Incomplete};
use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

/// Rules from a file, in its order, or from discovery, best first. Cheap to clone.
///
/// They name terms, so they can be checked against any graph that has their properties.
#[derive(Clone)]
pub struct Rules {
    pub(crate) rules: Arc<[Rule]>,
    pub(crate) names: Names,
    pub(crate) thresholds: Option<Thresholds>,
    pub(crate) incomplete: Option<Incomplete>,
}

/// What a discovery asked of its rules.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Thresholds {
    pub min_support: usize,
    pub tolerance: f64,
    pub tolerance_counts_pairs: bool,
}

/// A predicate, from its left side, its operator and its right side.
pub type Draft = (Operand, Operator, Option<Operand>);

/// Rules that a sibling crate has put together, each from its predicates.
pub fn rules_of(graph: &Graph, drafts: impl IntoIterator<Item = Vec<Draft>>) -> Rules {
    let names = Names::new(graph);
    let predicate = |(left, operator, right)| Predicate { left, operator, right };
    let rule = |draft: Vec<Draft>| {
        let predicates = draft.into_iter().map(predicate).collect();
        Wording { graph, names: &names }.rule(Vec::new(), None, predicates)
    };
    let rules = drafts.into_iter().map(rule).collect();
    Rules { rules, names, thresholds: None, incomplete: None }
}

impl Rules {
    /// Reads a rule file, in rdfq's syntax or in HoloClean's. `file` is its name, for messages.
    ///
    /// Properties are looked up in `graph`, and one that it lacks is an error.
    pub fn parse(file: &str, text: &str, graph: &Graph) -> Result<Self, Error> {
        let rules = Self::parse_deferring_unknown(file, text, graph)?;
        rules.iter().try_for_each(|rule| rule.check_properties(graph))?;
        Ok(rules)
    }

    /// The rules.
    pub fn iter(&self) -> std::slice::Iter<'_, Rule> {
        self.rules.iter()
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.rules.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// The rules that `keep` accepts.
    #[must_use]
    pub fn filtered(&self, mut keep: impl FnMut(&Rule) -> bool) -> Self {
        Self { rules: self.iter().filter(|rule| keep(rule)).cloned().collect(), ..self.clone() }
    }

    /// Why discovery may have missed some rules, if it was cut short.
    pub fn incomplete(&self) -> Option<&Incomplete> {
        self.incomplete.as_ref()
    }

    /// Writes a rule file that [`parse`](Self::parse) reads back.
    pub fn write_dc(&self, out: impl Write) -> io::Result<()> {
        syntax::write(out, self)
    }

    /// Writes the rules for people.
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "{}", self.heading())?;
        for (position, rule) in (1..).zip(self.iter()) {
            writeln!(out, "\n{position:>3}. {rule}")?;
            writeln!(out, "     {}", syntax::in_brief(rule, &self.names))?;
            if let Some(measures) = rule.measures {
                writeln!(out, "     {measures}")?;
            }
        }
        Ok(())
    }

    pub(crate) fn heading(&self) -> String {
        let mut heading = count(self.len(), "rule", "rules");
        if let Some(Thresholds { min_support, tolerance, tolerance_counts_pairs }) = self.thresholds
        {
            let unit = if tolerance_counts_pairs { "pairs" } else { "entities" };
            let support = count(min_support, "entity", "entities");
            heading += &format!(
                ", at a support of {support} and a tolerance of {} of {unit}",
                percent(tolerance)
            );
        }
        if let Some(reason) = &self.incomplete {
            heading += &format!(" (incomplete: {reason})");
        }
        heading
    }
}

impl<'a> IntoIterator for &'a Rules {
    type Item = &'a Rule;
    type IntoIter = std::slice::Iter<'a, Rule>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(Rule::text)).finish()
    }
}

impl fmt::Display for crate::rule::Measures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tested on {}, ", count(self.support, "entity", "entities"))?;
        match self.exceptions {
            0 => f.write_str("no exceptions"),
            exceptions if self.exceptions_are_pairs => {
                write!(f, "broken by {}", count(exceptions, "ordered pair", "ordered pairs"))
            }
            exceptions => f.write_str(&count(exceptions, "exception", "exceptions")),
        }
    }
}
