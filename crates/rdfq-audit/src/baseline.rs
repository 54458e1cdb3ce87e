//! An earlier report, against which only what is new counts.

use crate::Dismissals;
use crate::census::Counts;
use crate::drops::DROP;
use rdfq_check::internal::Register;
use rdfq_core::{Error, Finding, Findings, Graph, SyntaxError};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value as Json};

/// The JSON report of an earlier audit.
#[derive(Clone, Debug)]
pub struct Baseline {
    findings: Vec<Stored>,
    pub(crate) counts: Counts,
}

#[derive(Deserialize)]
struct Document {
    #[serde(default)]
    version: Json,
    #[serde(default)]
    complete: Json,
    findings: Vec<Stored>,
    #[serde(default)]
    counts: Counts,
}

/// A finding as its report wrote it.
#[derive(Clone, Debug, Deserialize, Serialize)]
struct Stored {
    id: String,
    #[serde(flatten)]
    keys: Map<String, Json>,
}

impl Stored {
    fn get(&self, key: &str) -> &Json {
        self.keys.get(key).unwrap_or(&Json::Null)
    }
}

/// How an audit differs from its [`Baseline`].
#[derive(Clone, Debug, Serialize)]
pub struct Changes {
    #[serde(serialize_with = "ids")]
    new: Findings,
    fixed: Vec<Stored>,
}

fn ids<S: Serializer>(findings: &Findings, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(findings.iter().map(Finding::id))
}

/// What a baseline and an audit have in common, before any finding is dismissed.
pub(crate) struct Matched<'a> {
    known: FxHashSet<String>,
    gone: Vec<&'a Stored>,
}

impl Baseline {
    /// Reads what [`Report::write_json`](crate::Report::write_json) wrote. `file` names it in errors.
    pub fn parse(file: &str, json: &str) -> Result<Self, Error> {
        let refusal = |cause: &str| Error::invalid_input(file, cause);
        let report: Document =
            serde_json::from_str(json).map_err(|error| match error.is_data() {
                true => refusal("this is not the JSON report of an audit"),
                false => {
                    let (line, column) = (error.line() as u64, error.column().max(1) as u64);
                    SyntaxError::new(file, line, column, format!("not JSON: {error}")).into()
                }
            })?;
        if report.version != 1 {
            return Err(refusal("its version is not 1, the only one that this rdfq reads"));
        }
        if report.complete != true {
            return Err(refusal("this report is incomplete, so what it missed would pass for new"));
        }
        Ok(Self { findings: report.findings, counts: report.counts })
    }

    /// Each property or class that a fix was to rename or remove, once for each of its uses.
    pub(crate) fn mended_terms(&self) -> impl Iterator<Item = &str> {
        self.findings.iter().filter_map(|finding| {
            let (fix, property) =
                (finding.get("fix").as_object()?, finding.get("property").as_str()?);
            match fix.get("value") {
                None => fix.contains_key("property").then_some(property),
                Some(_) if property == rdfq_core::internal::rdf::TYPE => {
                    Some(finding.get("value").as_str()?.trim_matches(['<', '>']))
                }
                Some(new) => new.is_null().then_some(property),
            }
        })
    }

    pub(crate) fn find(&self, graph: &Graph, findings: &[Finding]) -> Matched<'_> {
        let (register, mut matched) = (
            Register::new(graph, findings),
            Matched { known: FxHashSet::default(), gone: Vec::new() },
        );
        for old in self.findings.iter().filter(|old| old.get("kind") != DROP) {
            match register.find(&old.id) {
                [] => matched.gone.push(old),
                same => matched.known.extend(same.iter().map(|&at| findings[at].id().to_owned())),
            }
        }
        matched
    }
}

impl Matched<'_> {
    pub fn changes(self, findings: &Findings, dismissals: &Dismissals) -> Changes {
        // An audit that was cut short cannot tell that anything is gone.
        let is_fixed =
            |old: &&Stored| findings.incomplete().is_none() && !dismissals.contains(&old.id);
        Changes {
            new: findings.filtered(|finding| !self.known.contains(finding.id())),
            fixed: self.gone.into_iter().filter(is_fixed).cloned().collect(),
        }
    }
}

impl Changes {
    /// The findings that the baseline lacks, sharp drops included. Its verdict is the comparison's.
    pub fn new_findings(&self) -> &Findings {
        &self.new
    }

    /// The ids of the baseline's findings that are gone. One that was dismissed is not among them.
    pub fn fixed_ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.fixed.iter().map(|finding| finding.id.as_str())
    }

    /// The first reason of each finding that is gone, after its entity and its property.
    pub(crate) fn fixed_lines(&self) -> impl Iterator<Item = String> {
        self.fixed.iter().map(|finding| {
            let place = match finding.get("entity") {
                Json::Null => String::new(),
                Json::String(entity) => format!("{entity}: "),
                row => format!("row {row}: "),
            };
            let reason = finding.get("reasons")[0].as_str().unwrap_or_default();
            let property = finding.get("property").as_str().map(rdfq_core::internal::local_name);
            let unsaid = property.filter(|it| !reason.contains(it)).map(|it| format!("{it}: "));
            format!("{place}{}{reason}", unsaid.unwrap_or_default()).replace(char::is_control, " ")
        })
    }
}
