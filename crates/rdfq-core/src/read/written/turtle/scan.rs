//! The grammar once more, for places instead of a graph. Anonymous nodes are numbered as the reader
//! numbers them.

use super::{Block, Directive, Entry, Parts, Passage, Position, is_terse};
use crate::patch::Quad;
use crate::read::Format;
use crate::read::lexer::Lexer;
use crate::read::options::MAX_DEPTH;
use crate::read::problems::Fault;
use crate::read::sink::Source;
use crate::read::terms::{Role, Scope, write_triple_term};
use crate::read::written::outline::{Statement, is_anonymous};
use crate::read::written::splice::Span;
use crate::term::TermRef;
use crate::vocabulary::rdf;
use crate::{Term, Triple};

#[derive(Clone)]
struct Node {
    term: Term,
    span: Span,
    /// Whether `span` is its name, and not brackets or nothing.
    is_token: bool,
}

pub(in crate::read::written) struct Scanner<'t> {
    lexer: Lexer<'t>,
    scope: Scope,
    is_terse: bool,
    graph: Option<Term>,
    key: String,
    parts: Parts,
}

impl<'t> Scanner<'t> {
    pub fn new(source: &Source<'_>, format: Format, text: &'t str) -> Self {
        let (is_terse, (graph, key, parts)) = (is_terse(format), Default::default());
        Self {
            lexer: Lexer { text, at: 0 },
            scope: Scope::new(source, is_terse),
            is_terse,
            graph,
            key,
            parts,
        }
    }

    pub(super) fn into_parts(mut self) -> Parts {
        while self.step() {}
        self.parts
    }

    /// The statements up to the next full stop. Nothing is kept of them.
    pub fn next_statements(&mut self) -> Option<Vec<Statement>> {
        self.step().then(|| std::mem::take(&mut self.parts).statements)
    }

    pub fn go_to(&mut self, at: usize) {
        self.lexer.at = at;
    }

    fn step(&mut self) -> bool {
        self.lexer.skip_space();
        let (start, first) = (self.lexer.at, self.parts.statements.len());
        if self.lexer.peek().is_none() {
            return false;
        }
        let end = self.passage().unwrap_or_else(|_| self.pass_over_fault(start));
        if self.parts.statements.len() > first {
            let statements = first..self.parts.statements.len();
            self.parts.passages.push(Passage { span: start..end, statements });
        }
        true
    }

    /// Goes on at the next line that is not indented. The reader may have counted other anonymous
    /// nodes in what is broken, so the later ones get numbers that match none.
    fn pass_over_fault(&mut self, start: usize) -> usize {
        let text = self.lexer.text;
        let mut next = text[start..].match_indices(['\n', '\r']).map(|(at, _)| start + at + 1);
        let is_fresh = |&at: &usize| !self.is_terse || !text[at..].starts_with(char::is_whitespace);
        self.lexer.at = next.find(is_fresh).unwrap_or(text.len());
        self.scope.anonymous_nodes |= 1 << 60;
        self.lexer.at
    }

    /// Gives the end of what it has read.
    fn passage(&mut self) -> Result<usize, Fault> {
        if !self.is_terse {
            return self.line();
        }
        let keyword = self.lexer.keyword().to_ascii_lowercase();
        if self.lexer.eat("}") || self.lexer.eat("{") {
            self.graph = None;
        } else if self.lexer.sees("@") || ["prefix", "base", "version"].contains(&&*keyword) {
            self.directive()?;
        } else if keyword == "graph" {
            self.lexer.at += keyword.len();
            self.lexer.skip_space();
        } else {
            let subject = self.node(Role::Subject, 0)?;
            if self.lexer.eat("{") {
                self.graph = Some(subject.term);
                return Ok(self.lexer.at);
            }
            let is_bare = self.lexer.sees(".") || self.lexer.sees("}");
            let end = if is_bare { subject.span.end } else { self.block(&subject, 0)?.1 };
            return if self.lexer.sees("}") { Ok(end) } else { self.closing(".") };
        }
        Ok(self.lexer.at)
    }

    fn line(&mut self) -> Result<usize, Fault> {
        let [subject, property, value] =
            [self.term(Role::Subject)?, self.term(Role::Property)?, self.term(Role::Object)?];
        self.graph = if self.lexer.sees(".") { None } else { Some(self.term(Role::Graph)?.term) };
        let end = self.closing(".")?;
        let block = self.open_block();
        let entry = self.open_entry(block, property.span.start);
        self.state([&subject, &property, &value], Some(entry));
        Ok(end)
    }

    fn directive(&mut self) -> Result<(), Fault> {
        self.lexer.at += usize::from(self.lexer.sees("@"));
        let rest = self.lexer.rest();
        let word = &rest[..rest.bytes().take_while(u8::is_ascii_alphabetic).count()];
        self.lexer.eat(word);
        let prefix = word.eq_ignore_ascii_case("prefix").then(|| self.lexer.prefix()).flatten();
        self.lexer.skip_space();
        let (start, mut iri) = (self.lexer.at, String::new());
        if matches!(self.lexer.peek(), Some(b'"' | b'\'')) {
            self.lexer.string(false, &mut iri)?;
        } else {
            self.scope.iri(&mut self.lexer, &mut iri)?;
            let directive =
                Directive { prefix: prefix.map(Into::into), iri, span: start..self.lexer.at };
            directive.apply(&mut self.scope);
            self.parts.directives.push(directive);
        }
        self.lexer.skip_space();
        self.lexer.eat(".");
        Ok(())
    }

    fn closing(&mut self, token: &str) -> Result<usize, Fault> {
        let end = self.lexer.at + token.len();
        self.lexer.expect(token).map(|()| end)
    }

    fn open_block(&mut self) -> usize {
        self.parts.blocks.push(Block { entries: Vec::new(), brackets: None });
        self.parts.blocks.len() - 1
    }

    fn open_entry(&mut self, block: usize, start: usize) -> usize {
        self.parts.blocks[block].entries.push(self.parts.entries.len());
        self.parts.entries.push(Entry { block, start, statements: Vec::new() });
        self.parts.entries.len() - 1
    }

    /// Gives its number and its end.
    fn block(&mut self, subject: &Node, depth: usize) -> Result<(usize, usize), Fault> {
        let block = self.open_block();
        loop {
            let property = self.term(Role::Property)?;
            let entry = self.open_entry(block, property.span.start);
            let mut end = loop {
                let value = self.node(Role::Object, depth)?;
                let at = self.state([subject, &property, &value], Some(entry));
                self.annotations(at, depth)?;
                if !self.lexer.eat(",") {
                    break self.parts.statements[at].item.end;
                }
            };
            let mut goes_on = false;
            while self.lexer.sees(";") {
                (end, goes_on) = (self.closing(";")?, true);
            }
            if !goes_on || matches!(self.lexer.peek(), Some(b'.' | b']' | b'}' | b'|')) {
                return Ok((block, end));
            }
        }
    }

    fn state(&mut self, nodes: [&Node; 3], entry: Option<usize>) -> usize {
        let at = self.parts.statements.len();
        let [subject, property, value] = nodes.map(|it| it.term.clone());
        self.parts.statements.push(Statement {
            quad: Quad::new(Triple::new(subject, property, value), self.graph.clone()),
            tokens: nodes.map(|it| it.is_token.then(|| it.span.clone())),
            places: nodes.map(|it| it.span.start),
            item: nodes[2].span.clone(),
        });
        self.parts.positions.push(Position { passage: self.parts.passages.len(), entry });
        entry.into_iter().for_each(|entry| self.parts.entries[entry].statements.push(at));
        at
    }

    fn node(&mut self, role: Role, depth: usize) -> Result<Node, Fault> {
        let start = self.lexer.at;
        if depth > MAX_DEPTH {
            return Err(Fault::too_deep(start));
        }
        if self.lexer.eat("[") {
            let node = self.anonymous(start);
            let is_empty = self.lexer.sees("]");
            let block = if is_empty { None } else { Some(self.block(&node, depth + 1)?.0) };
            let span = start..self.closing("]")?;
            block.into_iter().for_each(|it| self.parts.blocks[it].brackets = Some(span.clone()));
            Ok(Node { span, ..node })
        } else if self.lexer.eat("(") {
            self.list(start, depth + 1)
        } else if !self.lexer.sees("<<(") && self.lexer.eat("<<") {
            let subject = self.node(Role::Subject, depth + 1)?.term;
            let property = self.term(Role::Property)?.term;
            let triple = Triple::new(subject, property, self.node(Role::Object, depth + 1)?.term);
            let reifier = self.reifier(&triple)?;
            Ok(Node { span: start..self.closing(">>")?, ..reifier })
        } else {
            self.term(role)
        }
    }

    fn list(&mut self, start: usize, depth: usize) -> Result<Node, Fault> {
        let mut cells = Vec::new();
        while !self.lexer.sees(")") {
            cells.push((self.anonymous(self.lexer.at), self.node(Role::Object, depth)?));
        }
        let mut next = unwritten(Term::iri(rdf::NIL), self.lexer.at);
        for (cell, item) in cells.into_iter().rev() {
            let [first, rest] =
                [rdf::FIRST, rdf::REST].map(|it| unwritten(Term::iri(it), item.span.start));
            self.state([&cell, &first, &item], None);
            self.state([&cell, &rest, &next], None);
            next = cell;
        }
        Ok(Node { span: start..self.closing(")")?, ..next })
    }

    /// An annotated triple is part of the terms that speak of it, so none of its tokens may change.
    fn annotations(&mut self, at: usize, depth: usize) -> Result<(), Fault> {
        while self.lexer.sees("~") || self.lexer.sees("{|") {
            let triple = self.parts.statements[at].quad.triple().clone();
            let reifier = self.reifier(&triple)?;
            let mut end = reifier.span.end;
            if self.lexer.eat("{|") {
                self.block(&reifier, depth + 1)?;
                end = self.closing("|}")?;
            }
            self.parts.statements[at].item.end = end;
            self.parts.positions[at..].iter_mut().for_each(|it| it.entry = None);
        }
        Ok(())
    }

    fn reifier(&mut self, triple: &Triple) -> Result<Node, Fault> {
        let start = self.lexer.at;
        let is_named = self.lexer.eat("~")
            && !self.lexer.rest().starts_with(['{', '}', '>', ',', ';', '.', ']', '|', '~']);
        let reifier = if is_named { self.term(Role::Subject)? } else { self.anonymous(start) };
        let reifier = Node { is_token: false, ..reifier };
        self.key.clear();
        write_triple_term(triple.terms().map(Term::as_ref), &mut self.key);
        let quoted = unwritten(TermRef::from_key(&self.key).to_term(), start);
        self.state([&reifier, &unwritten(Term::iri(rdf::REIFIES), start), &quoted], None);
        Ok(reifier)
    }

    fn anonymous(&mut self, at: usize) -> Node {
        self.key.clear();
        self.scope.anonymous(&mut self.key);
        let term = TermRef::from_key(&self.key).to_term();
        self.parts.homes.insert(term.clone(), self.parts.passages.len());
        Node { term, span: at..at + 1, is_token: false }
    }

    fn term(&mut self, role: Role) -> Result<Node, Fault> {
        let start = self.lexer.at;
        self.key.clear();
        self.scope.term(&mut self.lexer, role, &mut self.key)?;
        let term = TermRef::from_key(&self.key).to_term();
        let span = start..token_end(&self.lexer.text[..self.lexer.at], start)?;
        Ok(Node { is_token: !is_anonymous(&term), term, span })
    }
}

impl Directive {
    pub fn apply(&self, scope: &mut Scope) {
        match &self.prefix {
            Some(prefix) => drop(scope.prefixes.insert(prefix.clone(), self.iri.clone())),
            None => scope.set_base(self.iri.clone()),
        }
    }
}

fn unwritten(term: Term, at: usize) -> Node {
    Node { term, span: at..at + 1, is_token: false }
}

/// The end of the term at `start`, after which `text` has only space and comments.
fn token_end(text: &str, start: usize) -> Result<usize, Fault> {
    let trimmed = text.trim_end_matches([' ', '\t']);
    if !trimmed.ends_with(['\n', '\r']) {
        return Ok(trimmed.len());
    }
    let (mut lexer, mut end, mut unused) = (Lexer { text, at: start }, start, String::new());
    while let Some(c) = lexer.rest().chars().next() {
        match c {
            '"' | '\'' => lexer.string(true, &mut unused)?,
            '<' if !lexer.sees("<<") => lexer.iri(&mut unused)?,
            '<' | '\\' => lexer.at += 2,
            _ => lexer.at += c.len_utf8(),
        }
        end = lexer.at;
        lexer.skip_space();
    }
    Ok(end)
}
