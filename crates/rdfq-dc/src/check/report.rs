//! What a check found.

mod findings;

use super::Outcome;
use crate::binding::Binding;
use crate::rule::Rule;
use crate::rules::Rules;
use rdfq_core::internal::junit::{Case, write_suite};
use rdfq_core::internal::{Names, count, list, thousands};
use rdfq_core::path::internal::Walk;
use rdfq_core::{Graph, Incomplete, Term, Verdict};
use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

/// How many of a rule's exceptions, and of a cell's values, the text for people shows.
const EXAMPLES: usize = 5;

/// The result of a [`Check`](crate::Check).
#[derive(Clone)]
pub struct Report {
    names: Names,
    rules: Vec<Violations>,
    incomplete: Option<Incomplete>,
}

/// What breaks one rule.
#[derive(Clone)]
pub struct Violations {
    rule: Rule,
    outcome: Outcome,
    graph: Graph,
    binding: Arc<Binding>,
    position: usize,
    /// Whether pairs with no exception in them were left unchecked.
    is_of_exceptions_only: bool,
}

impl Violations {
    pub(super) fn new(
        rule: Rule,
        outcome: Outcome,
        graph: &Graph,
        binding: Arc<Binding>,
        position: usize,
    ) -> Self {
        Self {
            rule,
            outcome,
            graph: graph.clone(),
            binding,
            position,
            is_of_exceptions_only: false,
        }
    }

    pub(super) fn of_exceptions_only(self) -> Self {
        Self { is_of_exceptions_only: true, ..self }
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// How many entities the rule really tested. None at all may mean a mistake in the rule.
    pub fn support(&self) -> usize {
        self.outcome.support
    }

    /// How many entities, or ordered pairs of entities, break the rule.
    pub fn count(&self) -> u64 {
        self.outcome.violations
    }

    /// Every entity that takes part in a violation, with those that conflict next to each other.
    pub fn entities(&self) -> Vec<Term> {
        self.outcome.groups.iter().flatten().map(|&row| self.entity(row)).collect()
    }

    /// Entities whose change would end every violation: for a dependency, those outside the majority.
    pub fn exceptions(&self) -> Vec<Term> {
        self.outcome.exceptions.iter().map(|&row| self.entity(row)).collect()
    }

    /// Each `(a, b)` that breaks a rule about two entities. They are worked out as they are asked
    /// for, since there can be billions.
    pub fn pairs(&self) -> impl Iterator<Item = (Term, Term)> + '_ {
        let candidates =
            self.outcome.groups.iter().flat_map(|group| {
                group.iter().flat_map(move |&a| group.iter().map(move |&b| [a, b]))
            });
        candidates
            .filter(|&rows| self.is_broken_by(rows))
            .map(|[a, b]| (self.entity(a), self.entity(b)))
    }

    fn is_broken_by(&self, rows: [u32; 2]) -> bool {
        let is_exception = |row| self.outcome.exceptions.binary_search(row).is_ok();
        let rule = &self.binding.rules[self.position];
        rows[0] != rows[1]
            && rule.is_about_pairs()
            && (!self.is_of_exceptions_only || rows.iter().any(is_exception))
            && rule.tests.iter().all(|test| test.holds_on_rows(&self.binding.relation, rows))
    }

    fn entity(&self, row: u32) -> Term {
        self.graph.store().term(self.binding.relation.entities()[row as usize]).to_term()
    }

    /// An exception with its values, and one entity that it conflicts with.
    fn example(&self, row: u32, names: &Names) -> String {
        let group = self.outcome.groups.iter().find(|group| group.binary_search(&row).is_ok());
        self.example_among(row, group.map_or(&[], Vec::as_slice), names)
    }

    fn example_among(&self, row: u32, group: &[u32], names: &Names) -> String {
        let partner = group.iter().copied().find(|&other| {
            self.outcome.exceptions.binary_search(&other).is_err()
                && (self.is_broken_by([row, other]) || self.is_broken_by([other, row]))
        });
        match partner {
            Some(partner) => {
                format!("{}, but {}", self.described(row, names), self.described(partner, names))
            }
            None => self.described(row, names),
        }
    }

    fn described(&self, row: u32, names: &Names) -> String {
        let store = self.graph.store();
        let mut cells = Vec::new();
        for (_, path) in self.rule.cells() {
            let values = Walk::new(path, store)
                .ends(&[self.binding.relation.entities()[row as usize]], store);
            let mut shown: Vec<_> = values
                .iter()
                .take(EXAMPLES)
                .map(|&value| names.label(&store.term(value).to_term()))
                .collect();
            shown.extend(
                (values.len() > EXAMPLES).then(|| format!("{} more", values.len() - EXAMPLES)),
            );
            let path = path.written(&|property| names.property(property));
            let cell = if values.is_empty() {
                format!("no {path}")
            } else {
                format!("{path} {}", list(shown, "and"))
            };
            if !cells.contains(&cell) {
                cells.push(cell);
            }
        }
        format!("{} has {}", names.label(&self.entity(row)), cells.join(", "))
    }

    /// The counts, and a line for each of the first few exceptions.
    fn details(&self, names: &Names) -> (String, Vec<String>) {
        let Outcome { support, violations, exceptions, .. } = &self.outcome;
        let tested = count(*support, "entity", "entities");
        let summary = match (violations, self.rule.is_about_pairs()) {
            (0, _) if *support == 0 => "tests no entity".to_owned(),
            (0, _) => format!("holds for {tested}"),
            (_, false) => format!("broken by {} of {tested}", thousands(*violations)),
            (_, true) => format!(
                "broken by {}; {} of {tested} would have to change",
                count(*violations, "ordered pair", "ordered pairs"),
                thousands(exceptions.len())
            ),
        };
        let mut first = exceptions.clone();
        first.sort_by_cached_key(|&row| self.entity(row).row());
        let mut lines: Vec<_> =
            first.iter().take(EXAMPLES).map(|&row| self.example(row, names)).collect();
        lines.extend((exceptions.len() > EXAMPLES).then(|| {
            format!("and {} more, which JSON lists", thousands(exceptions.len() - EXAMPLES))
        }));
        (summary, lines)
    }
}

impl Report {
    pub(super) fn new(graph: &Graph) -> Self {
        Self { names: Names::new(graph), rules: Vec::new(), incomplete: None }
    }

    pub(super) fn push(&mut self, violations: Violations) {
        self.rules.push(violations);
    }

    pub(super) fn leave_out(&mut self, rule: &Rule, why: &Incomplete) {
        self.incomplete.get_or_insert_with(|| {
            Incomplete::new(format!("{} was not checked: {why}", rule.place()))
        });
    }

    /// Says which of the rules could compare nothing in the graph that has these `names`.
    pub(super) fn minding(mut self, rules: &Rules, names: &Names) -> Self {
        let Some(reason) = rules.incomparable(names) else { return self };
        for violations in self.rules.iter_mut().filter(|it| it.rule.mismatch(names).is_some()) {
            violations.outcome = Outcome::default();
        }
        let both = |other| Incomplete::new(format!("{reason}; {other}"));
        Self { incomplete: self.incomplete.map(both).or(Some(reason)), ..self }
    }

    /// Whether the graph follows the rules.
    pub fn verdict(&self) -> Verdict {
        Verdict::of(self.rules.iter().any(|rule| rule.count() > 0), self.incomplete())
    }

    /// The result for each rule that was checked, in the rules' order.
    pub fn rules(&self) -> &[Violations] {
        &self.rules
    }

    /// Why some rules were not checked, if any were not.
    pub fn incomplete(&self) -> Option<&Incomplete> {
        self.incomplete.as_ref()
    }

    /// Writes the report for people, with a few examples for each broken rule.
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        for violations in &self.rules {
            let (summary, examples) = violations.details(&self.names);
            let mark = match (violations.count(), violations.support()) {
                (0, 0) => "none",
                (0, _) => "ok  ",
                _ => "FAIL",
            };
            let name = violations.rule.name().map(|name| format!("{name}: ")).unwrap_or_default();
            writeln!(out, "{mark} {name}{}\n     {summary}", violations.rule)?;
            examples.iter().try_for_each(|example| writeln!(out, "       {example}"))?;
        }
        let broken = self.rules.iter().filter(|rule| rule.count() > 0).count();
        writeln!(out, "\n{} checked, {broken} broken", count(self.rules.len(), "rule", "rules"))?;
        self.incomplete.iter().try_for_each(|reason| writeln!(out, "Incomplete: {reason}"))
    }

    /// Writes the report as JUnit XML, with a test case for each rule.
    pub fn write_junit(&self, out: impl Write) -> io::Result<()> {
        let case = |violations: &Violations| {
            let (summary, examples) = violations.details(&self.names);
            let case = match (violations.count(), violations.support()) {
                (0, 0) => Case::Skipped(summary),
                (0, _) => Case::Passed,
                _ => Case::failed(summary, examples.into_iter()),
            };
            (violations.rule.name().unwrap_or(violations.rule.text()).to_owned(), case)
        };
        write_suite(
            out,
            "rules",
            &self.rules.iter().map(case).collect::<Vec<_>>(),
            self.incomplete(),
        )
    }
}

impl fmt::Debug for Violations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Violations")
            .field("rule", &self.rule.text())
            .field("count", &self.count())
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report")
            .field("rules", &self.rules)
            .field("incomplete", &self.incomplete)
            .finish_non_exhaustive()
    }
}
