//! An answer as a line of JSON.

use crate::{Answer, Solution};
use rdfq_core::Term;
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use std::io::{self, Write};

const VERSION: u32 = 1;

#[derive(Serialize)]
struct AnswerJson<'a> {
    version: u32,
    complete: bool,
    time: String,
    results: Vec<SolutionJson<'a>>,
    refreshes: usize,
    unknown: usize,
    late: usize,
    failure: Option<&'a str>,
}

#[derive(Serialize)]
struct SolutionJson<'a> {
    bindings: BTreeMap<&'a str, &'a Term>,
    score: Option<f64>,
    /// In seconds.
    age: f64,
}

impl<'a> AnswerJson<'a> {
    fn of(answer: &'a Answer) -> Self {
        let solution = |row: &'a Solution| SolutionJson {
            bindings: row.bindings().collect(),
            score: row.score,
            age: row.age.as_secs_f64(),
        };
        Self {
            version: VERSION,
            complete: answer.unknown == 0,
            time: answer.written_time(),
            results: answer.results.iter().map(solution).collect(),
            refreshes: answer.refreshes,
            unknown: answer.unknown,
            late: answer.late,
            failure: answer.failure(),
        }
    }
}

impl Answer {
    /// Writes one line of JSON.
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "{}", serde_json::to_string(self)?)
    }
}

/// The object that [`write_json`](Self::write_json) writes.
impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        AnswerJson::of(self).serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn an_answer_is_one_line_with_every_key() {
        let bindings = vec![("user".into(), Term::iri("urn:ada"))];
        let results = vec![Solution { bindings, score: None, age: Duration::from_millis(1500) }];
        let answer =
            Answer { time: 2000, results, refreshes: 3, unknown: 4, late: 5, failure: None };
        let mut line = Vec::new();
        answer.write_json(&mut line).unwrap();
        let expected = concat!(
            r#"{"version":1,"complete":false,"time":"1970-01-01T00:00:02Z","results":"#,
            r#"[{"bindings":{"user":"<urn:ada>"},"score":null,"age":1.5}],"#,
            r#""refreshes":3,"unknown":4,"late":5,"failure":null}"#,
            "\n",
        );
        assert_eq!(String::from_utf8(line).unwrap(), expected);
    }
}
