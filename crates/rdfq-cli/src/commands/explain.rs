//! `rdfq explain`

use crate::output::write_to;
use crate::session::Outcome;
use anyhow::Result;
use rdfq::{lint, values};
use std::path::Path;

/// On each line a kind, an example and the fix. Those that no crate lists also have what they find.
const EXAMPLES: &str = include_str!("examples.tsv");

#[derive(clap::Args)]
#[command(after_help = "Example:
  rdfq explain misspelt-link")]
pub struct Arguments {
    /// The kind of a finding [default: all, as a page of Markdown]
    kind: Option<String>,
}

pub struct Explanation {
    kind: &'static str,
    finds: &'static str,
    example: &'static str,
    fix: &'static str,
}

fn explanations() -> impl Iterator<Item = Explanation> {
    EXAMPLES.lines().map(|line| {
        let mut cells = line.split('\t');
        let [kind, example, fix, own] = std::array::from_fn(|_| cells.next().unwrap_or_default());
        let listed = kind
            .parse()
            .map(lint::Check::summary)
            .or_else(|_| kind.parse().map(values::Check::summary));
        Explanation { kind, finds: listed.unwrap_or(own), example, fix }
    })
}

pub fn explanation(kind: &str) -> Result<Explanation, rdfq::Error> {
    let unknown = || {
        rdfq::check::internal::no_such_check(
            kind,
            &Vec::from_iter(explanations().map(|it| it.kind)),
        )
    };
    explanations().find(|it| it.kind == kind).ok_or_else(unknown)
}

fn page() -> String {
    let row = |Explanation { kind, finds, example, fix }| {
        format!("| `{kind}` | {finds} | `{example}` | {fix} |\n")
    };
    let head = "# Kinds of finding

`rdfq explain KIND` prints one of these, and `rdfq explain` this page. [Lint](lint.md), [values](values.md) and
[vocabularies](vocabularies.md) give the conditions of each check.

| Kind | Finds | Example | Fix |
|---|---|---|---|
";
    head.to_owned() + &String::from_iter(explanations().map(row))
}

impl Arguments {
    pub fn run(self) -> Result<Outcome> {
        let text = match self.kind.as_deref().map(explanation).transpose()? {
            Some(Explanation { kind, finds, example, fix }) => format!(
                "{kind}: {finds}.\n\n    {example}\n\nFix: {fix}.\n\n\
                 To leave it out, put this in rdfq.toml:\n\n    [[ignore]]\n    kind = \"{kind}\"\n"
            ),
            None => page(),
        };
        write_to(Path::new("-"), |out| out.write_all(text.as_bytes()))?;
        Ok(Outcome::Done)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_check_is_explained_and_the_page_is_current() {
        let listed = lint::Check::ALL
            .iter()
            .map(|it| it.name())
            .chain(values::Check::ALL.iter().map(|it| it.name()));
        listed.for_each(|kind| assert!(explanation(kind).is_ok(), "{kind}"));
        explanations()
            .for_each(|it| assert!(![it.finds, it.example, it.fix].contains(&""), "{}", it.kind));
        assert!(
            page() == include_str!("../../../../docs/kinds.md"),
            "run `rdfq explain > docs/kinds.md`"
        );
    }
}
