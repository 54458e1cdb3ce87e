//! One view, and the forms in which it can be had.

use rdfq_core::internal::{Names, Store, TermId, Value, local_name, table};
use rdfq_core::{Error, Graph, Term, TermKind};
use std::io::{self, Write};

/// A set of properties, and the subjects that have them: a table that hides in a graph.
///
/// It names terms, so it can be applied to any graph.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    pub(crate) properties: Vec<Term>,
    pub(crate) support: usize,
    /// How many of the properties a subject must have: all, unless the view is relaxed.
    pub(crate) fewest: usize,
}

impl View {
    /// The columns, in order.
    pub fn properties(&self) -> &[Term] {
        &self.properties
    }

    /// The number of its subjects in the graph where it was found.
    pub fn support(&self) -> usize {
        self.support
    }

    /// Its rows in `graph`, in order: the subjects that have all its properties or, for a relaxed
    /// view, are under the row threshold.
    pub fn subjects(&self, graph: &Graph) -> Vec<Term> {
        self.subject_ids(graph).into_iter().map(|id| graph.store().term(id).to_term()).collect()
    }

    /// The view as a relation over `graph`: each subject, with a cell for each property. A cell is
    /// the set of the subject's values, so a subject is one row however many it has.
    pub fn rows<'a>(
        &'a self,
        graph: &'a Graph,
    ) -> impl Iterator<Item = (Term, Vec<Vec<Term>>)> + 'a {
        self.subjects(graph).into_iter().map(|subject| {
            let cells =
                self.properties.iter().map(|it| graph.objects(&subject, it).collect()).collect();
            (subject, cells)
        })
    }

    #[doc(hidden)]
    pub fn subject_ids(&self, graph: &Graph) -> Vec<TermId> {
        let store = graph.store();
        let ids: Vec<_> = self.properties.iter().filter_map(|term| store.id(term)).collect();
        let is_row = |properties: &[TermId]| {
            ids.iter().filter(|id| properties.binary_search(id).is_ok()).count() >= self.fewest
        };
        let rows: Vec<_> = store.signatures().iter().map(|one| is_row(&one.properties)).collect();
        store
            .all_subjects()
            .filter(|&id| store.signature_of(id).is_some_and(|at| rows[at]))
            .collect()
    }

    /// A SPARQL query for the view. It binds `?entity` and one variable per property, so an entity
    /// with several values for a property has several solutions.
    ///
    /// # Errors
    /// If a property is no IRI that SPARQL can write.
    pub fn to_sparql(&self) -> Result<String, Error> {
        let iris = self.properties.iter().map(sparql_iri).collect::<Result<Vec<_>, _>>()?;
        let variables = self.variables();
        let mut query = format!("SELECT ?entity {}\nWHERE {{\n", variables.join(" "));
        let is_relaxed = self.fewest < self.properties.len();
        if is_relaxed {
            query += &format!(
                "  {{\n    SELECT ?entity\n    \
                 WHERE {{ VALUES ?property {{ {} }} ?entity ?property [] }}\n    \
                 GROUP BY ?entity\n    HAVING (COUNT(DISTINCT ?property) >= {})\n  }}\n",
                iris.join(" "),
                self.fewest,
            );
        }
        let (open, close) = if is_relaxed { ("OPTIONAL { ", "}") } else { ("", ".") };
        for (iri, variable) in iris.iter().zip(&variables) {
            query += &format!("  {open}?entity {iri} {variable} {close}\n");
        }
        Ok(query + "}\n")
    }

    fn variables(&self) -> Vec<String> {
        let mut taken = vec!["?entity".to_owned()];
        for property in &self.properties {
            let name =
                local_name(property.text()).replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            let mut variable = format!("?{name}");
            while variable == "?" || taken.contains(&variable) {
                variable.push('_');
            }
            taken.push(variable);
        }
        taken.split_off(1)
    }

    /// Writes the view's rows in `graph` as CSV, one per entity. A cell with several values has one
    /// on each line. Text that a spreadsheet would run as a formula gets a leading `'`.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_csv(&self, graph: &Graph, out: impl Write) -> io::Result<()> {
        let (store, names) = (graph.store(), Names::new(graph));
        let mut out = csv::Writer::from_writer(out);
        let header = self.properties.iter().map(|property| as_text(names.property(property)));
        out.write_record(std::iter::once("entity".to_owned()).chain(header))?;
        let columns: Vec<_> = self.properties.iter().map(|term| store.id(term)).collect();
        for subject in self.subject_ids(graph) {
            let cells = columns.iter().map(|column| {
                cell(store, column.map_or(&[], |property| store.objects(subject, property)))
            });
            let entity = table::row_of(store.term(subject).text())
                .map_or_else(|| cell(store, &[subject]), |(_, row)| row.to_string());
            out.write_record(std::iter::once(entity).chain(cells))?;
        }
        out.flush()
    }
}

/// SPARQL undoes `\u` escapes before it parses, so they cannot keep an invalid IRI one token.
fn sparql_iri(property: &Term) -> Result<String, Error> {
    let written = property.to_string();
    if property.kind() != TermKind::Iri || written.contains('\\') {
        return Err(Error::invalid_input(written, "SPARQL cannot name this property"));
    }
    Ok(written)
}

fn cell(store: &Store, values: &[TermId]) -> String {
    let text = |&id: &TermId| match store.kind(id) {
        TermKind::Iri | TermKind::Literal => store.term(id).text().to_owned(),
        _ => store.term(id).to_string(),
    };
    let joined = values.iter().map(text).collect::<Vec<_>>().join("\n");
    match values {
        &[only] if matches!(store.value(only), Value::Number(_) | Value::Time(_)) => joined,
        _ => as_text(joined),
    }
}

fn as_text(text: String) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text }
}
