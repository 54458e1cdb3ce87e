//! New triples held against shapes and rules before they are kept.

use rdfq_audit::{Audit, Monitor};
use rdfq_core::internal::rdf;
use rdfq_core::patch::{Patch, Quad};
use rdfq_core::pipeline::{Output, Row, Schema, Scope, Stage, Table, Worker};
use rdfq_core::{BoxError, Finding, Graph, Triple};
use rdfq_dc::Rules;
use rdfq_shacl::Shapes;
use std::collections::BTreeMap;

/// A stage that passes on the triples that keep some shapes and rules, and rejects the others.
///
/// The triples are added to a graph one at a time, types first and then the surest first. So of two
/// that conflict the less sure goes, or both if they are as sure, and what the graph already has always stands. A value that is
/// merely missing rejects nothing. It needs its whole input.
#[derive(Clone, Debug)]
#[must_use]
pub struct Vet {
    graph: Graph,
    shapes: Option<Shapes>,
    /// The name and the text of their file, whose short names only the triples can explain.
    rules: Option<(String, String)>,
}

impl Default for Vet {
    fn default() -> Self {
        Self { graph: Graph::from_iter([] as [Triple; 0]), shapes: None, rules: None }
    }
}

impl Vet {
    /// A stage that must still be given shapes or rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// The shapes to keep.
    pub fn with_shapes(self, shapes: Shapes) -> Self {
        Self { shapes: Some(shapes), ..self }
    }

    /// The rules in `text`, a rule file called `file`.
    pub fn with_rules(self, file: &str, text: &str) -> Self {
        Self { rules: Some((file.into(), text.into())), ..self }
    }

    /// The graph that the triples are to join. The default is an empty one.
    pub fn with_graph(self, graph: &Graph) -> Self {
        Self { graph: graph.clone(), ..self }
    }

    /// The triples that cannot be kept, each with the reason.
    fn faults(
        &self,
        rows: &[(Row<'_>, Triple)],
        out: &mut Output<'_>,
    ) -> Result<BTreeMap<Triple, String>, BoxError> {
        // The chance that every sighting of a triple is wrong.
        let mut doubts = BTreeMap::new();
        for (row, triple) in rows {
            *doubts.entry(triple).or_insert(1.0) *=
                1.0 - row.get("confidence").as_float().unwrap_or(1.0);
        }
        let mut audit = self
            .shapes
            .iter()
            .cloned()
            .fold(Audit::new().with_matcher(None).with_min_score(0.0), Audit::with_shapes);
        let whole: Graph =
            self.graph.triples().chain(doubts.keys().map(|&it| it.clone())).collect();
        if let Some((file, text)) = &self.rules {
            let rules = Rules::parse_deferring_unknown(file, text, &whole)?;
            for (rule, property) in
                rules.iter().filter_map(|it| Some((it, it.lacking_in(&whole).next()?)))
            {
                out.mark_incomplete(format_args!(
                    "\"{}\" was not checked, as no triple has {property}",
                    rule.text()
                ));
            }
            audit = audit.with_rules(rules.filtered(|it| it.lacking_in(&whole).next().is_none()));
        }
        // Rules are bound to the properties that the monitor starts with, so it starts with all.
        let mut monitor =
            Monitor::new(&whole, &audit.with_control(out.control().clone()))?.without_lint();
        doubts.retain(|it, _| !self.graph.contains(it));
        remove(&mut monitor, doubts.keys().copied());
        let mut order = Vec::from_iter(
            doubts.into_iter().map(|(it, doubt)| (it.property().text() != rdf::TYPE, doubt, it)),
        );
        order.sort_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        let mut faults = BTreeMap::new();
        for equals in order.chunk_by(|one, other| (one.0, one.1) == (other.0, other.1)) {
            let equals = equals.iter().map(|it| it.2);
            let forwards = add(&mut monitor, equals.clone(), out)?;
            if !forwards.is_empty() && equals.len() > 1 {
                // Whichever comes first would win, so only those stay that do in both orders.
                remove(&mut monitor, equals.clone());
                faults.extend(add(&mut monitor, equals.rev(), out)?);
                remove(&mut monitor, forwards.keys());
            }
            faults.extend(forwards);
        }
        Ok(faults)
    }
}

fn remove<'a>(monitor: &mut Monitor, triples: impl Iterator<Item = &'a Triple>) {
    let mut patch = Patch::new();
    triples.for_each(|it| patch.remove(Quad::new(it.clone(), None)));
    monitor.apply(&patch);
}

/// Adds each triple that breaks nothing, and gives the others with what they break.
fn add<'a>(
    monitor: &mut Monitor,
    triples: impl Iterator<Item = &'a Triple>,
    out: &mut Output<'_>,
) -> Result<BTreeMap<Triple, String>, BoxError> {
    let mut faults = BTreeMap::new();
    for triple in triples {
        if let Err(stop) = out.control().check() {
            out.mark_incomplete(stop.into_incomplete()?);
            faults.insert(triple.clone(), "the time was up before it was checked".into());
            continue;
        }
        let mut patch = Patch::new();
        patch.add(Quad::new(triple.clone(), None));
        let effect = monitor.apply(&patch);
        effect.incomplete().into_iter().for_each(|reason| out.mark_incomplete(reason));
        let is_against = |it: &&Finding| {
            matches!(it.kind(), "rule" | "shape")
                && (it.value().is_some() || it.property().is_none_or(|it| it == triple.property()))
        };
        if let Some(finding) = effect.added().iter().find(is_against) {
            faults.insert(triple.clone(), finding.group().into());
            monitor.undo();
        }
    }
    Ok(faults)
}

impl Stage for Vet {
    fn requires(&self, _: usize) -> Schema {
        Schema::triples()
    }

    fn produces(&self, inputs: &[Schema]) -> Result<Schema, BoxError> {
        if self.shapes.is_none() && self.rules.is_none() {
            return Err("it needs `shapes` or `rules`".into());
        }
        Ok(Schema::merge(inputs)?)
    }

    fn scope(&self) -> Scope {
        Scope::Whole
    }

    fn open(&self) -> Result<Box<dyn Worker + '_>, BoxError> {
        Ok(Box::new(Vetting { vet: self, batches: Vec::new() }))
    }
}

struct Vetting<'a> {
    vet: &'a Vet,
    batches: Vec<Table>,
}

impl Worker for Vetting<'_> {
    fn push(&mut self, _: usize, batch: &Table, _: &mut Output<'_>) -> Result<(), BoxError> {
        self.batches.push(batch.clone());
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Output<'_>) -> Result<(), BoxError> {
        let rows = self.batches.iter().flat_map(Table::rows);
        let rows =
            Vec::from_iter(rows.filter_map(|row| {
                Some((row, row.triple().map_err(|it| out.reject(row, it)).ok()?))
            }));
        let faults = self.vet.faults(&rows, out)?;
        for (row, triple) in rows {
            match faults.get(&triple) {
                Some(reason) => out.reject(row, format_args!("{triple}: {reason}")),
                None => out.extend(row, [])?,
            }
        }
        Ok(())
    }
}
