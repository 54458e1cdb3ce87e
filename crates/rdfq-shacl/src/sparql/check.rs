//! From a query's solutions to breaches.

use super::{Call, Form, Solver, stop_of};
use crate::condition::Breach;
use crate::plan::Data;
use crate::words::preferred;
use rdfq_core::internal::{Stop, TermId};
use rdfq_core::{Term, TermKind};

/// A constraint that is a query.
#[derive(Clone, Debug)]
pub(crate) struct Check {
    pub call: Call,
    pub component: Term,
    /// The value of `sh:sparql`.
    pub source: Option<Term>,
    pub messages: Vec<Term>,
    pub is_on_path: bool,
}

impl Check {
    pub fn run(
        &self,
        (data, solver): (&Data, &Solver<'_>),
        focus: TermId,
        values: &[TermId],
        found: &mut Vec<Breach>,
    ) -> Result<(), Stop> {
        let this = data.graph.term(focus).to_term();
        let bindings = self.call.bindings_for(&this);
        let run = |bindings: &[_]| solver.run(&self.call.query, bindings).map_err(stop_of);
        if self.call.query.form() == Form::Ask {
            for &value in values {
                let own = [("value", data.graph.term(value).to_term())];
                let bindings = [&bindings[..], &own].concat();
                if run(&bindings)?.rows.is_empty() {
                    found
                        .push(Breach { message: self.message(&bindings), ..data.breach_by(value) });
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
