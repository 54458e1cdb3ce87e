//! The statements of [Turtle](https://www.w3.org/TR/rdf12-turtle/) and TriG.

use super::Parser;
use crate::advice::TRIG;
use crate::read::options::MAX_DEPTH;
use crate::read::problems::Fault;
use crate::read::terms::{Role, require_rdf_12, write_triple_term};
use crate::vocabulary::rdf;

impl Parser<'_, '_> {
    /// Reads a directive, a statement, or the start or end of a graph, but no space after it.
    pub(super) fn statement(&mut self) -> Result<(), Fault> {
        if self.state.is_in_graph && self.lexer.sees("}") {
            self.lexer.at += 1;
            self.state.is_in_graph = false;
            self.state.sink.set_graph("");
            return Ok(());
        }
        if self.lexer.sees("@") {
            return self.directive();
        }
        if self.lexer.sees("{") {
            return self.open_graph("");
        }
        let keyword = self.lexer.keyword();
        if keyword.eq_ignore_ascii_case("graph") {
            self.lexer.eat(keyword);
            let mut name = String::new();
            self.state.scope.term(&mut self.lexer, Role::Graph, &mut name)?;
            return self.open_graph(&name);
        }
        if ["prefix", "base", "version"].iter().any(|known| known.eq_ignore_ascii_case(keyword)) {
            return self.directive();
        }

        let (is_list, is_name) = (self.lexer.sees("("), !self.sees_structure());
        let subject = self.node(Role::Subject, 0)?;
        if is_name && self.lexer.sees("{") {
            let name = self.state.sink.term_of(subject).key().to_owned();
            return self.open_graph(&name);
        }
        if is_list || is_name || !self.sees_end() {
            self.properties(subject, 0)?;
        }
        if !self.sees_end() {
            return Err(self.lexer.expected("`.`, `;` or `,`"));
        }
        self.commit()?;
        self.lexer.at += usize::from(self.lexer.sees("."));
        Ok(())
    }

    fn sees_end(&self) -> bool {
        self.lexer.sees(".") || (self.state.is_in_graph && self.lexer.sees("}"))
    }

    /// Whether the next node has triples of its own: a list, `[ p o ]` or `<< s p o >>`.
    fn sees_structure(&mut self) -> bool {
        match self.lexer.peek() {
            Some(b'(') => true,
            Some(b'<') => self.lexer.sees("<<") && !self.lexer.sees("<<("),
            Some(b'[') => {
                let at = self.lexer.at;
                let is_empty = self.lexer.eat("[") && self.lexer.sees("]");
                self.lexer.at = at;
                !is_empty
            }
            _ => false,
        }
    }

    fn open_graph(&mut self, name: &str) -> Result<(), Fault> {
        if !self.lexer.sees("{") {
            return Err(self.lexer.expected("`{`"));
        }
        if !self.state.has_graphs {
            let cause = format!("a graph in braces is TriG; {TRIG}");
            return Err(Fault::fatal(self.lexer.at, cause));
        }
        self.commit()?;
        let was_in_graph = std::mem::replace(&mut self.state.is_in_graph, true);
        self.state.sink.set_graph(name);
        self.lexer.at += 1;
        if was_in_graph {
            self.report_lossless(self.start, "the graph before this one lacks its `}`")?;
        }
        Ok(())
    }

    fn directive(&mut self) -> Result<(), Fault> {
        let has_stop = self.lexer.sees("@");
        let rest = &self.lexer.rest()[usize::from(has_stop)..];
        let word = &rest[..rest.bytes().take_while(u8::is_ascii_alphabetic).count()];
        let kind = word.to_ascii_lowercase();
        if !["prefix", "base", "version"].contains(&&*kind) {
            return Err(self.lexer.expected("`@prefix` or `@base`"));
        }
        if self.state.scope.is_strict && self.state.is_in_graph {
            return Err(Fault::fatal(self.lexer.at, "a directive cannot stand inside a graph"));
        }
        if self.state.scope.is_strict && has_stop && word != kind {
            return Err(Fault::fatal(self.lexer.at, format!("this is written `@{kind}`")));
        }
        self.lexer.at += usize::from(has_stop);
        self.lexer.eat(word);
        let (mut prefix, mut text) = (None, String::new());
        if kind == "prefix" {
            prefix = self.lexer.prefix();
            prefix.ok_or_else(|| self.lexer.expected("a prefix such as `ex:`"))?;
            self.lexer.skip_space();
        }
        if kind != "version" {
            self.state.scope.iri(&mut self.lexer, &mut text)?;
        } else if matches!(self.lexer.peek(), Some(b'"' | b'\'')) {
            self.lexer.string(false, &mut text)?;
        } else {
            return Err(self.lexer.expected("a version in quotes"));
        }
        self.commit()?;
        let end = self.lexer.at;
        self.lexer.skip_space();
        // A base must not be applied twice, so wait for a window that holds what follows.
        if has_stop && self.lexer.peek().is_none() && !self.is_last_window {
            return Err(self.lexer.expected("`.`"));
        }
        match prefix {
            Some(prefix) => drop(self.state.scope.prefixes.insert(prefix.into(), text)),
            None if kind == "base" => self.state.scope.set_base(text),
            None => {}
        }
        let is_stopped = has_stop && self.lexer.sees(".");
        self.lexer.at = if is_stopped { self.lexer.at + 1 } else { end };
        if has_stop && !is_stopped {
            self.report_lossless(end, "expected `.` at the end of this directive")?;
        }
        Ok(())
    }

    fn properties(&mut self, subject: u32, depth: usize) -> Result<(), Fault> {
        loop {
            let property = self.term(Role::Property)?;
            loop {
                let triple = [subject, property, self.node(Role::Object, depth)?];
                self.state.sink.push(triple);
                self.annotations(triple, depth)?;
                let is_delimited = matches!(self.lexer.peek(), Some(b',' | b';' | b'.'));
                if depth == 0 && (is_delimited || self.starts_statement(self.lexer.at)) {
                    self.commit()?;
                }
                if !self.lexer.eat(",") {
                    break;
                }
            }
            if !self.lexer.sees(";") {
                return Ok(());
            }
            while self.lexer.eat(";") {}
            if matches!(self.lexer.peek(), Some(b'.' | b']' | b'}' | b'|')) {
                return Ok(());
            }
        }
    }

    fn node(&mut self, role: Role, depth: usize) -> Result<u32, Fault> {
        if !self.sees_structure() {
            return self.term(role);
        }
        if depth >= MAX_DEPTH {
            return Err(Fault::too_deep(self.lexer.at));
        }
        if self.lexer.eat("(") {
            self.list(depth + 1)
        } else if self.lexer.eat("[") {
            let node = self.anonymous()?;
            self.properties(node, depth + 1)?;
            self.lexer.expect("]")?;
            Ok(node)
        } else {
            self.reified_triple(depth + 1)
        }
    }

    fn list(&mut self, depth: usize) -> Result<u32, Fault> {
        let mut cells = Vec::new();
        while !self.lexer.eat(")") {
            cells.push((self.anonymous()?, self.node(Role::Object, depth)?));
        }
        let mut next = self.constant(rdf::NIL)?;
        let (first, rest) = (self.constant(rdf::FIRST)?, self.constant(rdf::REST)?);
        for (cell, item) in cells.into_iter().rev() {
            self.state.sink.push([cell, first, item]);
            self.state.sink.push([cell, rest, next]);
            next = cell;
        }
        Ok(next)
    }

    fn reified_triple(&mut self, depth: usize) -> Result<u32, Fault> {
        require_rdf_12(&self.lexer)?;
        self.lexer.eat("<<");
        let end = |parser: &mut Self, role| match parser.lexer.sees("<<") {
            true => parser.node(role, depth),
            false => parser.term(role),
        };
        let triple =
            [end(self, Role::Subject)?, self.term(Role::Property)?, end(self, Role::Object)?];
        let reifier = self.reifier(triple)?;
        self.lexer.expect(">>")?;
        Ok(reifier)
    }

    /// Any `~ name` and `{| p o |}` after a triple.
    fn annotations(&mut self, triple: [u32; 3], depth: usize) -> Result<(), Fault> {
        while self.lexer.sees("~") || self.lexer.sees("{|") {
            require_rdf_12(&self.lexer)?;
            if depth >= MAX_DEPTH {
                return Err(Fault::too_deep(self.lexer.at));
            }
            let reifier = self.reifier(triple)?;
            if self.lexer.eat("{|") {
                self.properties(reifier, depth + 1)?;
                self.lexer.expect("|}")?;
            }
        }
        Ok(())
    }

    /// The node that reifies `triple`: the one named after `~`, or else a new one.
    fn reifier(&mut self, triple: [u32; 3]) -> Result<u32, Fault> {
        let is_named = self.lexer.eat("~")
            && !self.lexer.rest().starts_with(['{', '}', '>', ',', ';', '.', ']', '|', '~']);
        let reifier = if is_named { self.term(Role::Subject)? } else { self.anonymous()? };
        let mut key = String::new();
        write_triple_term(triple.map(|number| self.state.sink.term_of(number)), &mut key);
        let term = self.state.sink.term_at(&key, self.window, self.lexer.at)?;
        let reifies = self.constant(rdf::REIFIES)?;
        self.state.sink.push([reifier, reifies, term]);
        Ok(reifier)
    }

    fn term(&mut self, role: Role) -> Result<u32, Fault> {
        let (at, state) = (self.lexer.at, &mut *self.state);
        state.key.clear();
        state.scope.term(&mut self.lexer, role, &mut state.key)?;
        state.sink.term_at(&state.key, self.window, at)
    }

    fn anonymous(&mut self) -> Result<u32, Fault> {
        let state = &mut *self.state;
        state.key.clear();
        state.scope.anonymous(&mut state.key);
        state.sink.term_at(&state.key, self.window, self.lexer.at)
    }

    fn constant(&mut self, iri: &str) -> Result<u32, Fault> {
        self.state.sink.term_at(&format!("<{iri}>"), self.window, self.lexer.at)
    }
}
