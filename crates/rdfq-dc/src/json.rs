//! Rules as JSON.

use crate::{Operand, Predicate, Rule, Rules};
use rayon::prelude::*;
use rdfq_core::Graph;
use rdfq_core::internal::{Document, json_terms, write_listing};
use rdfq_core::path::Path;
use serde::{Serialize, Serializer};
use std::io::{self, Write};

/// How many rules are held as text at a time. There may be millions.
const BATCH: usize = 4096;

#[derive(Serialize)]
struct Body<'a> {
    #[serde(flatten)]
    thresholds: Option<ThresholdsJson>,
    /// Left out where the rules are written one at a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<Vec<RuleJson<'a>>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ThresholdsJson {
    OfEntities { min_support: usize, tolerance: f64 },
    OfPairs { min_support: usize, pair_tolerance: f64 },
}

#[derive(Serialize)]
struct RuleJson<'a> {
    text: &'a str,
    context: ContextJson<'a>,
    predicates: Vec<PredicateJson>,
    support: Option<usize>,
    exceptions: Option<usize>,
    score: Option<f64>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum ContextJson<'a> {
    Sparql(&'a str),
    Properties(Vec<String>),
}

#[derive(Serialize)]
struct PredicateJson {
    left: OperandJson,
    op: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    right: Option<OperandJson>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum OperandJson {
    Property { entity: String, property: String },
    Path { entity: String, path: String },
    Constant { constant: String },
    Formula { formula: String },
    List { list: Vec<String> },
}

impl<'a> Body<'a> {
    fn of(rules: &'a Rules) -> Self {
        let each = rules.iter().map(|rule| RuleJson::of(rule, rules.names.graph()));
        Self { rules: Some(each.collect()), ..Self::head_of(rules) }
    }

    fn head_of(rules: &Rules) -> Self {
        let thresholds = rules.thresholds.map(|it| {
            let (min_support, tolerance) = (it.min_support, it.tolerance);
            match it.tolerance_counts_pairs {
                true => ThresholdsJson::OfPairs { min_support, pair_tolerance: tolerance },
                false => ThresholdsJson::OfEntities { min_support, tolerance },
            }
        });
        Self { thresholds, rules: None }
    }
}

impl<'a> RuleJson<'a> {
    fn of(rule: &'a Rule, graph: &Graph) -> Self {
        Self {
            text: rule.text(),
            context: ContextJson::of(rule),
            predicates: rule.predicates().iter().map(|it| PredicateJson::of(it, graph)).collect(),
            support: rule.support(),
            exceptions: rule.exception_count(),
            score: rule.score(),
        }
    }
}

impl<'a> ContextJson<'a> {
    fn of(rule: &'a Rule) -> Self {
        if let Some(query) = rule.query() {
            return Self::Sparql(query);
        }
        let mut paths: Vec<&Path> = Vec::new();
        for path in rule.cells().map(|(_, path)| path).chain(rule.context()) {
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        let name =
            |path: &Path| path.as_property().map_or_else(|| path.to_string(), json_terms::property);
        Self::Properties(paths.into_iter().map(name).collect())
    }
}

impl PredicateJson {
    fn of(predicate: &Predicate, graph: &Graph) -> Self {
        let tested = predicate.left.as_cell().and_then(|(_, path)| path.as_property());
        let operand = |operand: &Operand| match operand {
            Operand::Cell(entity, path) => {
                let entity = entity.to_string();
                match path.as_property().map(json_terms::property) {
                    Some(property) => OperandJson::Property { entity, property },
                    None => OperandJson::Path { entity, path: path.to_string() },
                }
            }
            Operand::Constant(value) => {
                OperandJson::Constant { constant: json_terms::value(graph, tested, value) }
            }
            Operand::Formula(formula) => OperandJson::Formula { formula: formula.to_string() },
            Operand::List(values) => OperandJson::List {
                list: values.iter().map(|it| json_terms::value(graph, tested, it)).collect(),
            },
        };
        Self {
            left: operand(&predicate.left),
            op: predicate.operator.symbol(),
            right: predicate.right.as_ref().map(operand),
        }
    }
}

impl Rules {
    /// Writes the rules as JSON.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        let line = |rule| {
            serde_json::to_string(&RuleJson::of(rule, self.names.graph()))
                .expect("every key is text")
        };
        let lines = self
            .rules
            .chunks(BATCH)
            .flat_map(|batch| batch.par_iter().map(line).collect::<Vec<_>>());
        write_listing(out, Body::head_of(self), self.incomplete(), "rules", lines)
    }
}

/// The document that [`write_json`](Self::write_json) writes.
impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Document::new(Body::of(self), self.incomplete()).serialize(serializer)
    }
}
