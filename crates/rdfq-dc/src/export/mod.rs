//! Rules as SPARQL queries and as SHACL-SPARQL shapes, to be enforced in any store.

mod computed;
mod pattern;
mod values;

use crate::rule::{Entity, Operator, Rule};
use crate::rules::Rules;
use pattern::{Dialect, Pattern};
use rdfq_core::internal::{Names, PLACEHOLDERS, sparql_term};
use rdfq_core::path::Path;
use rdfq_core::{Error, Term};

impl Rules {
    /// One SELECT query for all the violations: `?rule` is a rule's number, from 1, and `?a` and
    /// `?b` are the entities. Each rule is a branch of a UNION that also runs alone. It reads the
    /// default graph and all named graphs as one, as a check does.
    ///
    /// # Errors
    /// If a rule holds a term that SPARQL cannot write, such as an IRI with a space.
    pub fn to_sparql(&self) -> Result<String, Error> {
        let branch = |(number, rule): (usize, &Rule)| {
            let body = Pattern::of(rule, Dialect::Store, &self.names)?;
            // An escaped line break would end the comment.
            let comment = rule.text.replace('\\', "");
            Ok(format!(
                "  {{\n    # {comment}\n{}    BIND({number} AS ?rule)\n  }}\n",
                indented(&body, "    ")
            ))
        };
        let branches: Vec<_> = (1..).zip(self).map(branch).collect::<Result<_, Error>>()?;
        let body = if branches.is_empty() {
            "  FILTER(false)\n".to_owned()
        } else {
            branches.join("  UNION\n")
        };
        Ok(format!("SELECT DISTINCT ?rule ?a ?b WHERE {{\n{body}}}\n"))
    }

    /// A shapes graph in Turtle, with a SHACL-SPARQL constraint for each rule. The focus node of a
    /// result is `a`, and its value is `b`.
    ///
    /// # Errors
    /// As for [`to_sparql`](Self::to_sparql), and if a rule has a SPARQL context, which SHACL
    /// does not allow inside a constraint.
    pub fn to_shacl(&self) -> Result<String, Error> {
        let mut turtle = "@prefix sh: <http://www.w3.org/ns/shacl#> .\n".to_owned();
        for (number, rule) in (1..).zip(self) {
            if rule.query.is_some() {
                return Err(Error::invalid_input(
                    rule.place(),
                    "SHACL has no place for a SPARQL context; export it as SPARQL",
                ));
            }
            let value = if rule.is_about_pairs() { " (?b AS ?value)" } else { "" };
            let query = format!(
                "SELECT DISTINCT $this{value} WHERE {{\n{}}}",
                indented(&Pattern::of(rule, Dialect::Shape, &self.names)?, "  ")
            );
            let (name, targets) = (format!("urn:rdfq:rule:{number}"), targets(rule, &self.names)?);
            turtle += &query_shape(&name, &targets, &rule.text, &query);
        }
        Ok(turtle)
    }
}

/// A node shape in Turtle, whose one constraint is a SELECT.
pub fn query_shape(name: &str, targets: &str, message: &str, query: &str) -> String {
    let long_string = query.replace('\\', "\\\\").replace("\"\"", "\"\\\"");
    // Braces in a message would be read as a template.
    let message = Term::string(&message.replace("{?", "{ ?").replace("{$", "{ $"));
    format!(
        "\n<{name}> a sh:NodeShape ;\n  {targets} ;\n  sh:sparql [\n    sh:message {message} ;\n    sh:select \"\"\"\n{long_string}\n\"\"\"\n  ] .\n"
    )
}

/// The subjects or objects of the first step of a path that `a` must have, or else all subjects.
fn targets(rule: &Rule, names: &Names) -> Result<String, Error> {
    let compared = rule
        .predicates
        .iter()
        .filter(|predicate| predicate.operator != Operator::Absent)
        .flat_map(|predicate| predicate.cells().take(1));
    let path = compared
        .filter(|&(entity, _)| entity == Entity::A)
        .map(|(_, path)| path)
        .chain(&rule.context)
        .next();
    let first = path.map(|path| if let Path::Sequence(steps) = path { &steps[0] } else { path });
    let properties: Vec<Term> = first.map_or_else(
        || names.graph().properties().collect(),
        |step| step.properties().into_iter().cloned().collect(),
    );
    let written: Vec<_> = properties
        .iter()
        .map(|property| sparql_term(property, &rule.place()))
        .collect::<Result<_, _>>()?;
    let target = if matches!(first, Some(Path::Inverse(_))) {
        "targetObjectsOf"
    } else {
        "targetSubjectsOf"
    };
    Ok(format!("sh:{target} {}", written.join(", ")))
}

fn indented(lines: &[String], indent: &str) -> String {
    lines.iter().map(|line| format!("{indent}{line}\n")).collect()
}

/// Whether `variable` holds a value, as against a placeholder. One pattern is quicker to parse than
/// a list, which counts where a query is parsed anew for each focus node.
pub fn is_known(variable: &str) -> String {
    let escaped = |c: char| if r"\.?*+()[]{}|^$".contains(c) { format!("\\{c}") } else { c.into() };
    let texts = PLACEHOLDERS.iter().filter(|text| !text.is_empty());
    let choices: Vec<String> = texts.map(|text| text.chars().map(escaped).collect()).collect();
    let pattern = Term::string(&format!(r"^\s*({})?\s*$", choices.join("|")));
    format!(r#"(!isLiteral({variable}) || !REGEX(STR({variable}), {pattern}, "i"))"#)
}
