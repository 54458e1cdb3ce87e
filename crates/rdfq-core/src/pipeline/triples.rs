//! How triples travel in tables.

use super::{Intake, Row, Schema, Source, Table, Type};
use crate::{BoxError, Error, Graph, Triple};

impl Schema {
    /// The terms `subject`, `predicate` and `object`.
    pub fn triples() -> Self {
        let names = ["subject", "predicate", "object"];
        names.into_iter().fold(Self::new(), |schema, name| schema.with(name, Type::Term))
    }
}

impl Row<'_> {
    /// The triple in the columns of [`Schema::triples`].
    pub fn triple(self) -> Result<Triple, Error> {
        let term = |column| self.term(column).cloned();
        Ok(Triple::new(term("subject")?, term("predicate")?, term("object")?))
    }
}

impl Table {
    /// The graph of every row's [`triple`](Row::triple).
    pub fn to_graph(&self) -> Result<Graph, Error> {
        self.rows().map(Row::triple).collect()
    }
}

/// Gives a row for each triple.
impl Source for Graph {
    fn produces(&self) -> Result<Schema, BoxError> {
        Ok(Schema::triples())
    }

    fn read(&self, intake: &mut Intake<'_>) -> Result<(), BoxError> {
        for triple in self.triples() {
            let terms = [triple.subject(), triple.property(), triple.object()];
            intake.push(terms.map(|term| term.clone().into()))?;
        }
        Ok(())
    }
}
