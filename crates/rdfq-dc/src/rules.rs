//! A list of rules, and the formats in which it is read and written.

use crate::rule::{Operand, Operator, Predicate, Rule};
use crate::sentence::Wording;
use crate::syntax;
use rayon::prelude::*;
use rdfq_core::internal::{Names, count, percent, write_listing};
use rdfq_core::path::Path;
use rdfq_core::{Error, Graph, Incomplete};
use serde_json::{Value as Json, json};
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
        let names = Names::new(graph);
        let rules = syntax::parse(file, text, graph, &names)?;
        Ok(Self { rules: rules.into(), names, thresholds: None, incomplete: None })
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

    /// Writes the rules as JSON.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        let mut body = json!({});
        if let Some(thresholds) = self.thresholds {
            let key =
                if thresholds.tolerance_counts_pairs { "pair_tolerance" } else { "tolerance" };
            body["min_support"] = json!(thresholds.min_support);
            body[key] = json!(thresholds.tolerance);
        }
        let rendered = self.rules.chunks(4096).flat_map(|batch| {
            batch.par_iter().map(|rule| self.rule_json(rule).to_string()).collect::<Vec<_>>()
        });
        write_listing(out, body, self.incomplete(), "rules", rendered)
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

    fn rule_json(&self, rule: &Rule) -> Json {
        let mut paths: Vec<&Path> = Vec::new();
        for path in rule.cells().map(|(_, path)| path).chain(&rule.context) {
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        let context = match &rule.query {
            Some(query) => json!({ "sparql": query }),
            None => {
                json!({ "properties": paths.into_iter().map(|path| self.path_json(path)).collect::<Json>() })
            }
        };
        let predicates: Json =
            rule.predicates.iter().map(|each| self.predicate_json(each)).collect();
        json!({
            "text": rule.text,
            "context": context,
            "predicates": predicates,
            "support": rule.support(),
            "exceptions": rule.exception_count(),
            "score": rule.score(),
        })
    }

    fn predicate_json(&self, predicate: &Predicate) -> Json {
        let property = predicate.left.as_cell().and_then(|(_, path)| path.as_property());
        let operand = |operand: &Operand| match operand {
            Operand::Cell(entity, path) => {
                let key = if path.as_property().is_some() { "property" } else { "path" };
                json!({ "entity": entity.to_string(), key: self.path_json(path) })
            }
            Operand::Constant(value) => {
                json!({ "constant": self.names.json_value(property, value) })
            }
        };
        let mut object =
            json!({ "left": operand(&predicate.left), "op": predicate.operator.symbol() });
        if let Some(right) = &predicate.right {
            object["right"] = operand(right);
        }
        object
    }

    fn path_json(&self, path: &Path) -> Json {
        path.as_property()
            .map_or_else(|| json!(path.to_string()), |property| self.names.json_property(property))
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
