//! `rdfq init`

use crate::auditing::Auditing;
use crate::input::Input;
use crate::interrupt::save;
use crate::project::{FILE, quoted, typed_options};
use crate::session::{Outcome, Session};
use anyhow::{Context, Result, ensure};
use rdfq::internal::count;
use std::path::Path;

/// Hidden, so that it is never read as data.
const FOLDER: &str = ".rdfq";
const FAIL_ON: f64 = 0.8;

#[derive(clap::Args)]
#[command(
    after_help = "DATA is the current folder by default. The options that are given are kept in rdfq.toml.

Example:
  rdfq init vocabulary/ --ontology schema.ttl"
)]
pub struct Arguments {
    #[command(flatten)]
    auditing: Auditing,
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub fn run(self, session: &Session) -> Result<Outcome> {
        for name in [FILE, FOLDER] {
            ensure!(!Path::new(name).exists(), "{name} is there already; remove it to start again");
        }
        ensure!(
            self.input.data().iter().all(|it| it != Path::new("-")),
            "standard input cannot be read again; name a file"
        );
        let has_secret =
            |it: &str| it.contains("://") && rdfq::io::internal::without_secrets(it) != it;
        ensure!(
            !self.input.data().iter().any(|it| has_secret(&it.to_string_lossy())),
            "an address with a user or a query is not written into {FILE}"
        );
        let graph = self.input.load_without_findings(session)?;
        let report = self.auditing.audit(&graph, &self.input, session)?.run(&graph)?;
        ensure!(report.incomplete().is_none(), "an audit that was cut short cannot be a baseline");

        let data = Vec::from_iter(self.input.data().iter().map(|it| quoted(&it.to_string_lossy())));
        let mut lines = vec![
            "# Any option of `rdfq audit` can be a key here.".to_owned(),
            "version = 1".into(),
            format!("data = [{}]", data.join(", ")),
            format!("fail-on = {FAIL_ON}"),
        ];
        let is_discovering = typed_options(&[]).iter().any(|it| it.starts_with("discover "));
        let learnt: &[_] = if is_discovering {
            &["discover", "tolerance", "rules", "shapes"]
        } else {
            &["tolerance"]
        };
        lines.extend(typed_options(&[learnt, &["quiet", "threads", "time-limit"]].concat()));
        std::fs::create_dir(FOLDER).context(FOLDER)?;
        let mut keep =
            |key: &str,
             name: &str,
             write: &dyn Fn(&mut dyn std::io::Write) -> std::io::Result<()>| {
                let has = |key: &str| lines.iter().any(|it| it.starts_with(&format!("{key} =")));
                if has(key) || has("saved") && ["rules", "shapes"].contains(&key) {
                    return Ok(());
                }
                lines.push(format!("{key} = \"{FOLDER}/{name}\""));
                save(&Path::new(FOLDER).join(name), write)
            };
        if report.shapes().is_some() {
            keep("shapes", "shapes.ttl", &|out| report.write_shapes(out))?;
        }
        if report.rules().is_some_and(|it| !it.is_empty()) {
            keep("rules", "rules.dc", &|out| report.write_rules(out))?;
        }
        keep("baseline", "baseline.json", &|out| report.write_json(out))?;
        keep("dismissed", "dismissed.txt", &|out| {
            writeln!(out, "VERSION 1\n# The id of a finding or of a group, and why it is no error.")
        })?;
        lines.push("\n# [[ignore]]\n# kind = \"placeholder\"\n# path = \"imported\"".into());
        save(Path::new(FILE), |out| writeln!(out, "{}", lines.join("\n")))?;
        session.inform(format_args!(
            "Wrote {FILE} and {FOLDER}/, with {} in the baseline. Commit both.\n`rdfq audit` now fails on a new finding that scores {FAIL_ON} or more.",
            count(report.findings().len(), "finding", "findings")
        ));
        let is_given = |it: &String| it.starts_with("rules ") || it.starts_with("shapes ");
        if is_discovering && typed_options(&[]).iter().any(is_given) {
            session.warn(format_args!(
                "the rules and shapes that you gave are copied into {FOLDER}/, beside the discovered ones; the gate reads only those copies"
            ));
        }
        Ok(Outcome::Done)
    }
}
