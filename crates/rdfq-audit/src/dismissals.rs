//! Findings that a person has looked at and found to be no error.

use rdfq_check::internal::Register;
use rdfq_core::internal::digest;
use rdfq_core::{Error, Finding, Graph, SyntaxError};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// A list of dismissed findings: on each line the id of a finding or of a group, and then the reason.
///
/// ```
/// let dismissals = rdfq_audit::Dismissals::parse("dismissed.txt", "8c1f0e6a52d7b934 Born at sea")?;
/// let audit = rdfq_audit::Audit::new().with_dismissals(dismissals);
/// # Ok::<_, rdfq_audit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Dismissals {
    /// Each with the file and line that has it.
    ids: BTreeMap<String, String>,
    pub(crate) text: String,
}

impl Dismissals {
    /// Reads the list. `#` starts a comment line, and `file` names the text in errors.
    pub fn parse(file: &str, text: &str) -> Result<Self, Error> {
        let mut ids = BTreeMap::new();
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
                    ids.insert(id.to_ascii_lowercase(), format!("{file}:{number}"));
                    continue;
                }
            };
            return Err(SyntaxError::new(file, number, 1, cause).with_line_text(line).into());
        }
        Ok(Self { ids, text: text.into() })
    }

    pub(crate) fn contains(&self, id: &str) -> bool {
        self.ids.contains_key(id)
    }

    /// The positions of the findings that are listed, and of those that blame another of the same
    /// facts. Also a warning for each line that matches nothing.
    pub(crate) fn find(
        &self,
        graph: &Graph,
        findings: &[Finding],
    ) -> (FxHashSet<usize>, Vec<String>) {
        if self.ids.is_empty() {
            return Default::default();
        }
        let register = Register::new(graph, findings);
        let mut listed: FxHashSet<_> =
            self.ids.keys().flat_map(|id| register.find(id)).copied().collect();
        let ground = |at: usize| &findings[at].particulars().grounds[0];
        let grounds: FxHashSet<_> =
            listed.iter().map(|&at| ground(at)).filter(|it| it.places.len() > 1).collect();
        let groups = Vec::from_iter(findings.iter().map(|it| digest([it.group()])));
        listed.extend(
            (0..findings.len())
                .filter(|&at| grounds.contains(ground(at)) || self.contains(&groups[at])),
        );

        let groups = FxHashSet::from_iter(&groups);
        let idle =
            self.ids.iter().filter(|(id, _)| register.find(id).is_empty() && !groups.contains(id));
        (
            listed,
            idle.map(|(id, place)| format!("{place}: {id} matches no finding and no group"))
                .collect(),
        )
    }
}
