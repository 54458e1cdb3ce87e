//! Rules back to text.

use super::VERSION;
use crate::rule::{Operand, Predicate, Rule};
use crate::rules::Rules;
use rdfq_core::Term;
use rdfq_core::internal::is_word_char;
use rdfq_core::internal::{Names, Value, table, xsd};
use rdfq_core::path::Path;
use std::collections::BTreeSet;
use std::io::{self, Write};

pub(crate) fn write(mut out: impl Write, rules: &Rules) -> io::Result<()> {
    let names = &rules.names;
    writeln!(out, "# {}\nVERSION {VERSION}", rules.heading())?;
    for (prefix, namespace) in prefixes_in_use(rules) {
        writeln!(out, "PREFIX {prefix}: {}", Term::iri(namespace))?;
    }
    let property = |property: &Term| match table::column_of(property.text()) {
        Some((table, column)) if table == table::LONE => word_or_quoted(&column),
        Some((table, column)) => word_or_quoted(&format!("{table}.{column}")),
        None => names.turtle(property),
    };
    for rule in rules {
        writeln!(out, "\n# {rule}")?;
        super::origin::clause(rule).iter().try_for_each(|clause| writeln!(out, "{clause}"))?;
        if let Some(name) = &rule.name {
            writeln!(out, "RULE {name}")?;
        }
        writeln!(out, "{}", clauses(rule, &property, &|value| constant(value, names)).join("\n"))?;
    }
    Ok(())
}

/// The rule on one line, with the short names that people know.
pub(crate) fn in_brief(rule: &Rule, names: &Names) -> String {
    clauses(rule, &|property| names.property(property), &|value| names.label(value)).join(" ")
}

fn clauses(
    rule: &Rule,
    property: &dyn Fn(&Term) -> String,
    constant: &dyn Fn(&Term) -> String,
) -> Vec<String> {
    let operand = |operand: &Operand| match operand {
        Operand::Cell(entity, path) => format!("{entity}.{}", path.written(property)),
        Operand::Constant(value) => constant(value),
        Operand::Formula(formula) => formula.written(property),
        Operand::List(values) => {
            format!("({})", Vec::from_iter(values.iter().map(constant)).join(", "))
        }
    };
    let predicate = |Predicate { left, operator, right }: &Predicate| match right {
        Some(right) => {
            format!("{} {} {}", operand(left), operator.symbol().to_uppercase(), operand(right))
        }
        None => format!("{} {}", operand(left), operator.symbol().to_uppercase()),
    };
    let paths: Vec<_> = rule.context.iter().map(|path| path.written(property)).collect();
    let predicates: Vec<_> = rule.predicates.iter().map(predicate).collect();
    [
        rule.query.as_ref().map(|query| format!("WITHIN SPARQL {}", Term::string(query))),
        (!paths.is_empty()).then(|| format!("WITHIN {}", paths.join(", "))),
        Some(format!("DENY {}", predicates.join(" AND "))),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn constant(value: &Term, names: &Names) -> String {
    let is_plain_number = match value.datatype() {
        Some(xsd::INTEGER) => true,
        Some(xsd::DECIMAL) => value.text().contains('.'),
        _ => false,
    };
    if is_plain_number && Value::of(value.as_ref()) != Value::IllTyped {
        value.text().to_owned()
    } else {
        names.turtle(value)
    }
}

fn word_or_quoted(name: &str) -> String {
    let is_word = !name.is_empty() && name.chars().all(|c| is_word_char(c) && c != ':');
    if is_word && !name.eq_ignore_ascii_case("SPARQL") {
        name.to_owned()
    } else {
        Term::string(name).to_string()
    }
}

fn prefixes_in_use(rules: &Rules) -> BTreeSet<(&str, &str)> {
    let paths =
        rules.iter().flat_map(|rule| rule.cells().map(|(_, path)| path).chain(&rule.context));
    let constants = rules.iter().flat_map(Rule::constants);
    let constants = constants.filter(|value| constant(value, &rules.names).contains(':'));
    let constants = constants.map(|value| value.datatype().unwrap_or(value.text()));
    let iris = paths.flat_map(Path::properties).map(Term::text).chain(constants);
    iris.filter_map(|iri| rules.names.split(iri))
        .map(|(prefix, namespace, _)| (prefix, namespace))
        .collect()
}
