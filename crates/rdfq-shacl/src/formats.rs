//! A report as text, JUnit XML and the W3C's report graph.

use crate::model::{Constraint, sh};
use crate::{Report, Severity, ValidationResult};
use rdfq_core::internal::junit::{Case, write_suite};
use rdfq_core::internal::{count, rdf, thousands, xsd};
use rdfq_core::{Graph, Term, Triple, Verdict, path::Path};
use std::collections::BTreeMap;
use std::io::{self, Write};

/// From a result to the named graph in which it was found.
const IN_GRAPH: &str = "urn:rdfq:graph";

impl Report {
    /// Writes the results for people, grouped by shape and constraint. At most `limit` of each
    /// constraint are shown, and the rest are counted.
    pub fn write_text(&self, mut out: impl Write, limit: usize) -> io::Result<()> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for result in &self.results {
            groups.entry((result.cause.root, result.cause.id)).or_default().push(result);
        }
        let mut last_root = None;
        for (&(root, _), results) in &groups {
            if last_root.replace(root) != Some(root) {
                writeln!(out, "{}", self.words.exact(&self.words.shapes.shapes[root].id))?;
            }
            let (one, many) = match results[0].level() {
                Severity::Trace | Severity::Debug => ("remark", "remarks"),
                Severity::Info => ("note", "notes"),
                Severity::Warning => ("warning", "warnings"),
                Severity::Violation => ("violation", "violations"),
            };
            writeln!(out, "  {} of: {}", count(results.len(), one, many), results[0].constraint())?;
            if !results[0].own_messages().is_empty() {
                writeln!(out, "  {}", results[0].message().replace(char::is_control, " "))?;
            }
            for result in results.iter().take(limit) {
                let finding = self.line_of(result).replace(char::is_control, " ");
                writeln!(out, "    {}: {finding}", result.place())?;
                result
                    .location()
                    .iter()
                    .try_for_each(|it| writeln!(out, "      {}", it.with_line()))?;
            }
            if results.len() > limit {
                writeln!(out, "    … and {} more", thousands(results.len() - limit))?;
            }
            writeln!(out)?;
        }
        let verdict = match self.verdict() {
            Verdict::Conforms => "Conforms",
            Verdict::Violates => "Does not conform",
            _ => "Not known to conform",
        };
        let nodes: usize = self.checked.iter().map(|&(_, nodes)| nodes).sum();
        writeln!(
            out,
            "{verdict}: {} from {} of {}.",
            count(self.results.len(), "result", "results"),
            count(nodes, "focus node", "focus nodes"),
            count(self.checked.len(), "shape", "shapes")
        )?;
        self.incomplete().map_or(Ok(()), |reason| writeln!(out, "Incomplete: {reason}."))
    }

    /// A query's own message may leave out the value that is at fault.
    fn line_of(&self, result: &ValidationResult) -> String {
        let (constraint, finding) = (result.stated(), &result.finding);
        let value = result.value().filter(|&value| value != result.entity());
        match value.map(|value| (value, self.words.label(value))) {
            Some((value, label))
                if matches!(constraint, Constraint::Sparql(_))
                    && !finding.contains(value.text())
                    && !finding.contains(&label) =>
            {
                format!("{finding} ({label})")
            }
            _ => finding.clone(),
        }
    }

    /// Writes JUnit XML, with a test case per shape. It fails on a result of at least `severity`,
    /// and is skipped if the shape has no focus node or was not checked in full.
    pub fn write_junit(&self, out: impl Write, severity: Severity) -> io::Result<()> {
        let mut failures = BTreeMap::<_, Vec<_>>::new();
        for result in self.results.iter().filter(|result| result.level() >= severity) {
            failures.entry(result.cause.root).or_default().push(result);
        }
        let case = |&(shape, nodes): &(usize, usize)| {
            let case = match failures.get(&shape) {
                Some(results) => {
                    let total = count(results.len(), "result", "results");
                    Case::failed(total, results.iter().map(ToString::to_string))
                }
                None if self.unfinished.contains(&shape) => {
                    Case::Skipped("not checked in full".into())
                }
                None if nodes == 0 => Case::Skipped("no focus nodes".into()),
                None => Case::Passed,
            };
            (self.words.exact(&self.words.shapes.shapes[shape].id), case)
        };
        let cases: Vec<_> = self.checked.iter().map(case).collect();
        write_suite(out, "shapes", &cases, self.incomplete())
    }

    /// Writes [`to_graph`](Self::to_graph) as Turtle.
    pub fn write_turtle(&self, out: impl Write) -> io::Result<()> {
        crate::turtle::write(out, &self.words.syntax, self.triples())
    }

    /// The [report graph](https://www.w3.org/TR/shacl/#validation-report). It has no `sh:conforms`
    /// if the verdict is unknown, and an incomplete one gives the reason as `rdfs:comment`.
    pub fn to_graph(&self) -> Graph {
        self.triples().into_iter().collect()
    }

    pub(crate) fn conforms(&self) -> Option<bool> {
        (self.verdict() != Verdict::Unknown).then(|| self.verdict() == Verdict::Conforms)
    }

    fn triples(&self) -> Vec<Triple> {
        // Our own blank nodes must not take a label of the data's.
        let mut start = "report".to_owned();
        while !self.words.graph.store().ids_starting_with(&format!("_:{start}")).is_empty() {
            start.push('x');
        }
        let mut out = ReportGraph { triples: Vec::new(), start, nodes: 0 };
        let report = out.node("ValidationReport");
        let conforms = self.conforms().map(|yes| Term::typed(&yes.to_string(), xsd::BOOLEAN));
        out.add(&report, sh("conforms"), conforms);
        let comment = Term::iri("http://www.w3.org/2000/01/rdf-schema#comment");
        out.add(&report, comment, self.incomplete().map(|why| Term::string(&why.to_string())));
        for result in &self.results {
            let node = out.result(result);
            out.add(&report, sh("result"), [node]);
        }
        out.triples
    }
}

struct ReportGraph {
    triples: Vec<Triple>,
    start: String,
    nodes: usize,
}

impl ReportGraph {
    fn blank(&mut self) -> Term {
        self.nodes += 1;
        Term::blank(&format!("{}{}", self.start, self.nodes))
    }

    fn node(&mut self, class: &str) -> Term {
        let node = self.blank();
        self.add(&node, Term::iri(rdf::TYPE), [sh(class)]);
        node
    }

    fn add(&mut self, subject: &Term, property: Term, values: impl IntoIterator<Item = Term>) {
        let triple = |value| Triple::new(subject.clone(), property.clone(), value);
        self.triples.extend(values.into_iter().map(triple));
    }

    fn result(&mut self, result: &ValidationResult) -> Term {
        let node = self.node("ValidationResult");
        let path = result.path().map(|path| self.path(path));
        let query = match result.stated() {
            Constraint::Sparql(check) => check.source.as_ref(),
            Constraint::Expression(computation) => Some(&computation.source),
            Constraint::NodeByExpression(shape) => {
                Some(&result.cause.words.shapes.shapes[*shape].id)
            }
            _ => None,
        };
        for (name, value) in [
            ("focusNode", Some(result.entity())),
            ("resultPath", path.as_ref()),
            ("value", result.value()),
            ("resultSeverity", Some(result.severity())),
            ("sourceShape", Some(result.shape())),
            ("sourceConstraint", query),
            ("sourceConstraintComponent", Some(result.component())),
        ] {
            self.add(&node, sh(name), value.cloned());
        }
        let ours = result.own_messages().is_empty().then(|| Term::string(result.message()));
        self.add(&node, sh("resultMessage"), result.own_messages().iter().cloned().chain(ours));
        self.add(&node, Term::iri(IN_GRAPH), result.graph().cloned());
        let details: Vec<_> = result.details().iter().map(|detail| self.result(detail)).collect();
        self.add(&node, sh("detail"), details);
        node
    }

    fn path(&mut self, path: &Path) -> Term {
        let (name, inner) = match path {
            Path::Sequence(paths) => return self.list(paths),
            Path::Alternative(paths) => ("alternativePath", self.list(paths)),
            Path::Inverse(path) => ("inversePath", self.path(path)),
            Path::ZeroOrMore(path) => ("zeroOrMorePath", self.path(path)),
            Path::OneOrMore(path) => ("oneOrMorePath", self.path(path)),
            Path::ZeroOrOne(path) => ("zeroOrOnePath", self.path(path)),
            property => return property.properties()[0].clone(),
        };
        let node = self.blank();
        self.add(&node, sh(name), [inner]);
        node
    }

    fn list(&mut self, paths: &[Path]) -> Term {
        paths.iter().rev().fold(Term::iri(rdf::NIL), |rest, path| {
            let (cell, first) = (self.blank(), self.path(path));
            self.add(&cell, Term::iri(rdf::FIRST), [first]);
            self.add(&cell, Term::iri(rdf::REST), [rest]);
            cell
        })
    }
}
