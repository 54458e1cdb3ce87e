//! How a rule file says that a rule was discovered, and how well it held.

use super::Parser;
use crate::rule::{Measures, Rule};
use rdfq_core::{Error, Term};

impl Parser<'_> {
    /// What stands before a rule: its measures and its part.
    pub(super) fn origin(&mut self) -> Result<(Option<Measures>, Option<Term>), Error> {
        let before = &self.text[..self.cursor.position()];
        if !self.cursor.keyword("DISCOVERED") {
            return Ok((self.is_version_1.then(|| measures_in_comment(before)).flatten(), None));
        }
        let support = self.figure("SUPPORT")?.ok_or_else(|| self.cursor.expected("SUPPORT"))?;
        let (exceptions, exceptions_are_pairs) = match self.figure("EXCEPTIONS")? {
            Some(entities) => (entities, false),
            None => (
                self.figure("PAIRS")?.ok_or_else(|| self.cursor.expected("EXCEPTIONS or PAIRS"))?,
                true,
            ),
        };
        let part = self.cursor.keyword("IN").then(|| self.constant_without_quotes()).transpose()?;
        Ok((Some(Measures { support, exceptions, exceptions_are_pairs, score: None }), part))
    }

    fn figure(&mut self, keyword: &str) -> Result<Option<usize>, Error> {
        if !self.cursor.keyword(keyword) {
            return Ok(None);
        }
        let start = self.cursor.position();
        let figure = self.cursor.word("a count")?.parse();
        figure
            .map(Some)
            .map_err(|_| self.cursor.error_at(start, format!("{keyword} takes a whole number")))
    }
}

/// Version 1 wrote them in the comment just above: `# (tested on 1,200 entities, 3 exceptions)`.
fn measures_in_comment(before: &str) -> Option<Measures> {
    let line = before.trim_end().rsplit(['\n', '\r']).next()?;
    let (tested, broken) = line.trim_start().strip_prefix("# (tested on ")?.split_once(", ")?;
    let figure = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "").parse().ok();
    Some(Measures {
        support: figure(tested)?,
        exceptions: figure(broken).unwrap_or(0),
        exceptions_are_pairs: broken.contains("pair"),
        score: None,
    })
}

pub(super) fn clause(rule: &Rule) -> Option<String> {
    let Measures { support, exceptions, exceptions_are_pairs, .. } = rule.measures?;
    let unit = if exceptions_are_pairs { "PAIRS" } else { "EXCEPTIONS" };
    let part = rule.part.as_ref().map(|mark| format!(" IN {mark}")).unwrap_or_default();
    Some(format!("DISCOVERED SUPPORT {support} {unit} {exceptions}{part}"))
}
