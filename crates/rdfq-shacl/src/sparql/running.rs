//! From a query's solutions to breaches.

use super::Check;
use crate::condition::Breach;
use crate::plan::Plan;
use crate::read::Read;
use crate::words::preferred;
use rdfq_core::internal::{Stop, TermId};
use rdfq_core::sparql::internal::{Failure, NAMED_GRAPH, Query};
use rdfq_core::{Control, Term, TermKind, overlay::Overlay};

pub(super) fn prepare(
    text: &str,
    prefixes: &[(String, String)],
    bindings: &[(String, Term)],
) -> Read<Query> {
    let query = Query::parse(text, prefixes).map_err(|cause| format!("invalid query: {cause}"))?;
    let mut variables = vec!["this", "shapesGraph"];
    variables.extend(query.is_ask().then_some("value"));
    variables.extend(bindings.iter().map(|(name, _)| name.as_str()));
    query.with_prebound(&variables)
}

impl Check {
    pub fn run(
        &self,
        plan: &Plan,
        control: &Control,
        focus: TermId,
        values: &[TermId],
        found: &mut Vec<Breach>,
    ) -> Result<(), Stop> {
        let (data, shapes) = (&plan.data.graph, Overlay::new(&plan.shapes.graph));
        let this = data.term(focus).to_term();
        let mut bindings = vec![("this", this.clone()), ("shapesGraph", Term::iri(NAMED_GRAPH))];
        bindings.extend(self.bindings.iter().map(|(name, value)| (name.as_str(), value.clone())));
        let run = |bindings: &[_]| {
            self.query.run(data, Some(&shapes), bindings, control).map_err(
                |failure| match failure {
                    Failure::Stopped(stop) => stop,
                    Failure::Invalid(cause) => Stop::Budget(format!("its query failed: {cause}")),
                },
            )
        };
        if self.query.is_ask() {
            for &value in values {
                let bindings = [&bindings[..], &[("value", data.term(value).to_term())]].concat();
                if run(&bindings)?.rows.is_empty() {
                    found.push(Breach {
                        message: self.message(&bindings),
                        ..plan.data.breach_by(value)
                    });
                }
            }
            return Ok(());
        }
        let answer = run(&bindings)?;
        for row in answer.rows {
            let own = answer.variables.iter().zip(row).filter_map(|(name, v)| Some((&**name, v?)));
            let solution: Vec<_> = own.chain(bindings.iter().cloned()).collect();
            let get = |name| solution.iter().find(|(own, _)| *own == name).map(|(_, v)| v.clone());
            if get("failure").is_some_and(|failure| failure.text() == "true") {
                return Err(Stop::Budget(format!("its query signals a failure for {this}")));
            }
            found.push(Breach {
                value: get("value").or_else(|| (!self.is_on_path).then(|| this.clone())),
                property: get("path").filter(|path| path.kind() == TermKind::Iri),
                message: get("message")
                    .map(|m| m.text().into())
                    .or_else(|| self.message(&solution)),
            });
        }
        Ok(())
    }

    /// The message, with each `{?name}` or `{$name}` replaced by that variable's value.
    fn message(&self, solution: &[(&str, Term)]) -> Option<String> {
        let mut pieces = preferred(&self.messages)?.text().split('{');
        let mut text = pieces.next()?.to_owned();
        for piece in pieces {
            let filled = piece.strip_prefix(['?', '$']).and_then(|rest| {
                let (name, rest) = rest.split_once('}')?;
                let (_, value) = solution.iter().find(|(own, _)| *own == name)?;
                Some(format!("{}{rest}", value.text()))
            });
            text += &filled.unwrap_or_else(|| format!("{{{piece}"));
        }
        Some(text)
    }
}
