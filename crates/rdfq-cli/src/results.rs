//! The folder of `audit --out`.

use crate::session::Session;
use crate::{interrupt, targets};
use anyhow::{Context, Result};
use rdfq::Report;
use rdfq::internal::digest;
use rdfq::io::internal::OUTPUT_MARK;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

type Writer = fn(&Report, &mut dyn Write) -> io::Result<()>;

const MADE_ANEW: [(&str, Writer); 4] = [
    ("report.json", |report, out| report.write_json(out)),
    ("report.html", |report, out| report.write_html(out)),
    ("repairs.rdfp", |report, out| report.patch().write_rdf_patch(out)),
    ("safe.rdfp", |report, out| report.safe_patch().write_rdf_patch(out)),
];

/// People edit these. The folder's mark has a digest of each as it was written.
const REVIEWED: [(&str, Writer); 2] = [
    ("shapes.ttl", |report, out| report.write_shapes(out)),
    ("rules.dc", |report, out| report.write_rules(out)),
];

pub struct Results<'a>(&'a Path);

impl<'a> Results<'a> {
    /// Makes the folder, and refuses it if that would harm an input or the `other` output.
    pub fn prepare(folder: &'a Path, other: Option<&Path>, inputs: &[&PathBuf]) -> Result<Self> {
        std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        let files = MADE_ANEW.map(|(name, _)| folder.join(name));
        targets::check(files.iter().map(PathBuf::as_path).chain(other), inputs.iter().copied())?;
        let kept = REVIEWED.map(|(name, _)| folder.join(name));
        targets::check(kept.iter().map(PathBuf::as_path).chain(other), [])?;
        Ok(Self(folder))
    }

    pub fn write(&self, report: &Report, inputs: &[&PathBuf], session: &Session) -> Result<()> {
        let mark = self.0.join(OUTPUT_MARK);
        let (known, mut digests) = (std::fs::read_to_string(&mark).ok(), String::new());
        for (name, write) in REVIEWED {
            let (path, mut new) = (self.0.join(name), Vec::new());
            write(report, &mut new)?;
            let line =
                |bytes: &[u8]| format!("{name} {}\n", digest([String::from_utf8_lossy(bytes)]));
            let beside = |word: &str| self.0.join(name.replace('.', &format!(".{word}.")));
            let old = std::fs::read(&path).unwrap_or_default();
            let is_ours = known.as_ref().is_some_and(|it| it.contains(&line(&old)));
            let is_unchecked = new.is_empty() || targets::is_among(&path, inputs)?;
            let target = match &known {
                _ if path.exists() && is_unchecked => {
                    digests.extend(is_ours.then(|| line(&old)));
                    continue;
                }
                _ if old.is_empty() || old == new || is_ours => path,
                Some(_) => {
                    session.warn(format_args!(
                        "{} has been edited, and is kept; this run's is {}",
                        path.display(),
                        beside("new").display()
                    ));
                    beside("new")
                }
                None => {
                    interrupt::save(&beside("old"), |out| out.write_all(&old))?;
                    session.warn(format_args!(
                        "{} was there already, and is now {}",
                        path.display(),
                        beside("old").display()
                    ));
                    path
                }
            };
            interrupt::save(&target, |out| out.write_all(&new))?;
            digests += &line(&new);
        }
        interrupt::save(&mark, |out| out.write_all(digests.as_bytes()))?;
        MADE_ANEW.iter().try_for_each(|(name, write)| {
            interrupt::save(&self.0.join(name), |out| write(report, out))
        })
    }
}
