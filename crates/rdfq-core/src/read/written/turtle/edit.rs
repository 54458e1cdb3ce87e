//! From a plan to splices.

use super::spell::{Model, Speller, gap};
use super::{Turtle, prefixes};
use crate::Term;
use crate::patch::Quad;
use crate::read::Format;
use crate::read::problems::Fault;
use crate::read::written::outline::Plan;
use crate::read::written::splice::{Span, Splices};
use crate::read::written::text::indent;
use std::collections::BTreeSet;

struct Editor<'a, 't> {
    turtle: &'a Turtle<'a>,
    plan: &'a Plan<'a>,
    speller: Speller<'a>,
    splices: &'a mut Splices<'t>,
}

pub(super) fn edit(
    turtle: &Turtle<'_>,
    plan: &Plan<'_>,
    splices: &mut Splices<'_>,
) -> Result<(), Fault> {
    let (parts, mended) = (&turtle.parts, prefixes::mended(turtle, plan));
    if let Some((quad, _)) = plan.added.iter().find(|it| it.0.graph().is_some())
        && matches!(turtle.format, Format::Turtle | Format::NTriples)
    {
        return Err(Fault::new(
            0,
            format!("{quad} is in a named graph, which only TriG and N-Quads can hold"),
        ));
    }
    for (&number, namespace) in &mended.namespaces {
        splices.replace(parts.directives[number].span.clone(), Term::iri(namespace).to_string());
    }
    let speller = Speller::new(turtle, plan, &mended.namespaces);
    let mut editor = Editor { turtle, plan, speller, splices };
    let flat = editor.passages_to_flatten();
    let is_nested = |at: usize| !flat.contains(&parts.positions[at].passage);

    for (start, (at, position, new)) in plan.respelt.iter().filter(|(_, it)| is_nested(it.0)) {
        let token = parts.statements[*at].tokens[*position].clone();
        if let Some(token) = token.filter(|_| !mended.tokens.contains(start)) {
            editor.speller.go_to(*start);
            let written = editor.speller.term(new, *position, editor.model(*at, *position));
            editor.replace_token(token, written);
        }
    }
    editor.remove(plan.removed().filter(|&at| is_nested(at)));
    flat.iter().for_each(|&passage| editor.flatten(passage));
    // A new value and a new property may go to one place, and then in this order.
    let (mut added, mut rest) = (Vec::from_iter(&plan.added), Vec::new());
    added.sort_by_key(|(quad, host)| !host.is_some_and(|it| plan.has_property(it, quad)));
    for (quad, host) in added {
        match host.filter(|&at| is_nested(at)) {
            Some(host) => editor.add_beside(quad, host),
            None => rest.push(quad),
        }
    }
    editor.append(&rest);
    Ok(())
}

impl<'a> Editor<'a, '_> {
    fn model(&self, statement: usize, position: usize) -> Model<'a> {
        let statement = &self.turtle.parts.statements[statement];
        Some((statement.term(position), &self.turtle.text[statement.tokens[position].clone()?]))
    }

    /// Brackets and quotes need no space round them, and names do.
    fn replace_token(&mut self, token: Span, new: String) {
        let (before, after) = (&self.turtle.text[..token.start], &self.turtle.text[token.end..]);
        let is_word = |c: char| c.is_alphanumeric() || "_:-\"'".contains(c);
        let glues = after.starts_with(is_word)
            || after.strip_prefix('.').is_some_and(|it| it.starts_with(is_word));
        let [before, after] =
            [before.ends_with(is_word) && !new.starts_with('<'), glues && !new.ends_with('>')]
                .map(|it| if it { " " } else { "" });
        self.splices.replace(token, [before, &new, after].concat());
    }

    /// Those whose brackets or shorthands cannot say what is left. They are written a triple at a time.
    fn passages_to_flatten(&self) -> BTreeSet<usize> {
        let (parts, plan) = (&self.turtle.parts, self.plan);
        let is_tangled = |&at: &usize| {
            let statement = &parts.statements[at];
            let Some(entry) = parts.positions[at].entry else {
                let is_cell = statement.term(1).text() == crate::vocabulary::rdf::FIRST;
                return plan.after(at).is_none() || !is_cell;
            };
            let block = parts.entries[entry].block;
            plan.after(at).is_none()
                && (plan.keeps_any(&statement.item)
                    || (statement.tokens[0].is_none() && self.is_emptied(block)))
        };
        let tangled =
            plan.fates.keys().copied().filter(is_tangled).map(|at| parts.positions[at].passage);
        let named = plan.nodes_to_label().into_iter().filter_map(|it| parts.homes.get(it).copied());
        tangled.chain(named).filter(|&it| it < parts.passages.len()).collect()
    }

    fn is_gone(&self, entry: usize) -> bool {
        self.turtle.parts.entries[entry].statements.iter().all(|&at| self.plan.after(at).is_none())
    }

    fn is_emptied(&self, block: usize) -> bool {
        self.turtle.parts.blocks[block].entries.iter().all(|&entry| self.is_gone(entry))
    }

    fn remove(&mut self, statements: impl Iterator<Item = usize>) {
        let parts = &self.turtle.parts;
        let entries: BTreeSet<_> = statements.filter_map(|at| parts.positions[at].entry).collect();
        let mut blocks = BTreeSet::new();
        for entry in entries {
            let statements = &parts.entries[entry].statements;
            if self.is_gone(entry) {
                blocks.insert((parts.entries[entry].block, parts.positions[statements[0]].passage));
            } else {
                self.splices.remove_items(&parts.values_of(entry), |at| {
                    self.plan.after(statements[at]).is_none()
                });
            }
        }
        for (block, passage) in blocks {
            if self.is_emptied(block) {
                self.splices.delete_lines(parts.passages[passage].span.clone());
            } else {
                let gone =
                    Vec::from_iter(parts.blocks[block].entries.iter().map(|&it| self.is_gone(it)));
                self.splices.remove_items(&parts.entries_of(block), |at| gone[at]);
            }
        }
    }

    fn triple(&mut self, quad: &Quad, like: Option<usize>) -> String {
        let terms = quad.triple().terms().into_iter().enumerate();
        let terms = terms.map(|(position, term)| {
            let model = like.and_then(|at| self.model(at, position));
            self.speller.term(term, position, model)
        });
        Vec::from_iter(terms).join(" ")
    }

    /// With its graph, for where no graph is open.
    fn statement(&mut self, quad: &Quad, like: Option<usize>) -> String {
        let triple = self.triple(quad, like);
        match quad.graph().map(|it| self.speller.term(it, 0, None)) {
            Some(graph) if self.turtle.is_terse() => format!("{graph} {{ {triple} . }}"),
            Some(graph) => format!("{triple} {graph} ."),
            None => format!("{triple} ."),
        }
    }

    fn new_line(&self, like: usize) -> String {
        [self.turtle.habits.line_end, indent(self.turtle.text, like).unwrap_or_default()].concat()
    }

    fn flatten(&mut self, passage: usize) {
        let passage = &self.turtle.parts.passages[passage];
        self.speller.go_to(passage.span.start);
        let kept = passage.statements.clone().filter_map(|at| Some((at, self.plan.after(at)?)));
        let kept = Vec::from_iter(kept);
        let lines =
            Vec::from_iter(kept.into_iter().map(|(at, quad)| self.triple(quad, Some(at)) + " ."));
        if lines.is_empty() {
            self.splices.delete_lines(passage.span.clone());
        } else {
            self.splices
                .replace(passage.span.clone(), lines.join(&self.new_line(passage.span.start)));
        }
    }

    fn add_beside(&mut self, quad: &Quad, host: usize) {
        let (Turtle { text, parts, habits, .. }, [_, property, value]) =
            (self.turtle, quad.triple().terms());
        let (position, item) = (parts.positions[host], parts.statements[host].item.clone());
        let (passage, Some(entry)) = (&parts.passages[position.passage].span, position.entry)
        else {
            return;
        };
        self.speller.go_to(item.start);
        if !self.turtle.is_terse() {
            let end =
                text[passage.end..].find(['\n', '\r']).map_or(text.len(), |at| passage.end + at);
            let line = self.new_line(passage.start) + &self.statement(quad, Some(host));
            return self.splices.insert(end, line);
        }
        let is_sibling = self.plan.has_property(host, quad);
        let value = self.speller.term(value, 2, self.model(host, 2).filter(|_| is_sibling));
        let between_values = gap(text, &parts.values_of(entry)).or(habits.between_values);
        if let Some(between) = between_values.filter(|_| is_sibling) {
            return self.add_item(item, between, &value);
        }
        let (block, span) = (parts.entries[entry].block, parts.span_of(entry));
        let own_line = indent(text, span.start).map(|_| format!(" ;{}", self.new_line(span.start)));
        let usual = match (&parts.blocks[block].brackets, habits.between_properties) {
            (Some(_), _) => " ; ".into(),
            (None, Some(between)) => between.into(),
            (None, None) => format!(" ;{}    ", self.new_line(passage.start)),
        };
        let between =
            gap(text, &parts.entries_of(block)).map(str::to_owned).or(own_line).unwrap_or(usual);
        let new = format!("{} {value}", self.speller.term(property, 1, self.model(host, 1)));
        // The property goes after all that is left of its neighbour's values.
        let last_kept =
            parts.entries[entry].statements.iter().rfind(|&&at| self.plan.after(at).is_some());
        self.add_item(
            span.start..parts.statements[*last_kept.unwrap_or(&host)].item.end,
            &between,
            &new,
        );
    }

    /// It goes before a neighbour whose line ends in a comment, which must stay with that line.
    fn add_item(&mut self, neighbour: Span, between: &str, new: &str) {
        let after = &self.turtle.text[neighbour.end..];
        let is_commented = after.trim_start_matches([' ', '\t', ',', ';', '.']).starts_with('#');
        if is_commented {
            self.splices.insert(neighbour.start, [new, between].concat());
        } else {
            let is_glued = after
                .strip_prefix('.')
                .is_some_and(|it| it.starts_with(|c: char| !c.is_whitespace()));
            self.splices
                .insert(neighbour.end, [between, new, if is_glued { " " } else { "" }].concat());
        }
    }

    fn append(&mut self, quads: &[&Quad]) {
        let Turtle { text, habits, .. } = self.turtle;
        self.speller.go_to(text.len());
        let is_open = !text.is_empty() && !text.ends_with(['\n', '\r']);
        for quad in quads {
            let line = self.statement(quad, None);
            let parts = if is_open { [habits.line_end, &line] } else { [&line, habits.line_end] };
            self.splices.insert(text.len(), parts.concat());
        }
    }
}
