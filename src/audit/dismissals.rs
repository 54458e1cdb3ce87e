//! Findings that a person has looked at and found to be no error.

use rdfq_core::{Error, Finding, SyntaxError, Triple};
use std::collections::BTreeSet;

/// A list of dismissed findings: on each line an id, and then the reason.
///
/// ```
/// let dismissals = rdfq::Dismissals::parse("dismissed.txt", "8c1f0e6a52d7b934 Born at sea")?;
/// let audit = rdfq::Audit::new().with_dismissals(dismissals);
/// # Ok::<_, rdfq::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Dismissals(BTreeSet<String>);

impl Dismissals {
    /// Reads the list. `#` starts a comment line, and `file` names the text in errors.
    pub fn parse(file: &str, text: &str) -> Result<Self, Error> {
        let mut ids = BTreeSet::new();
        for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let (id, reason) =
                line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
            let (digest, copy) = id.split_once('-').unwrap_or((id, "2"));
            let is_id = digest.len() == 16
                && u64::from_str_radix(digest, 16).is_ok()
                && copy.parse::<u32>().is_ok();
            let cause = match (id, reason.trim()) {
                ("", _) | ("VERSION", "1") => continue,
                _ if id.starts_with('#') => continue,
                ("VERSION", _) => "this rdfq reads version 1",
                _ if !is_id => {
                    "expected the id of a finding, which is 16 hexadecimal digits, and then a space"
                }
                (_, "") => "a reason must follow the id, for whoever reads this next",
                _ => {
                    ids.insert(id.to_ascii_lowercase());
                    continue;
                }
            };
            return Err(SyntaxError::new(file, number, 1, cause).with_line_text(line).into());
        }
        Ok(Self(ids))
    }

    pub(super) fn contains(&self, finding: &Finding) -> bool {
        self.0.contains(finding.id())
    }

    /// The facts that the dismissed among `findings` doubted.
    pub(super) fn confirmed<'a>(
        &self,
        findings: impl IntoIterator<Item = &'a Finding>,
    ) -> Vec<Triple> {
        let triple = |finding: &Finding| {
            Some(Triple::new(
                finding.entity()?.clone(),
                finding.property()?.clone(),
                finding.value()?.clone(),
            ))
        };
        findings.into_iter().filter(|finding| self.contains(finding)).filter_map(triple).collect()
    }
}
