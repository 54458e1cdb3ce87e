//! Answers that a model has given before, in a file of JSON Lines that only grows.

use rdfq_core::pipeline::internal::digest;
use rdfq_core::{BoxError, Error};
use rdfq_extract::{Answer, Mention, Question};
use serde_json::{Value as Json, json};
use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

const VERSION: u64 = 1;

/// With no file, it keeps nothing.
#[derive(Default)]
pub(crate) struct AnswerCache(Option<Mutex<Kept>>);

struct Kept {
    name: String,
    file: File,
    answers: HashMap<String, Vec<Mention>>,
}

impl AnswerCache {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let name = path.display().to_string();
        let failed = |cause| Error::io(&name, cause);
        let mut file =
            File::options().read(true).append(true).create(true).open(path).map_err(failed)?;
        let mut text = String::new();
        file.read_to_string(&mut text).map_err(failed)?;
        // A run that was killed may have left half a line.
        let is_torn = |it: &&str| it.starts_with(r#"{"version":1,"key":""#) && !it.ends_with('}');
        let torn = text.rsplit('\n').next().filter(is_torn).map_or(0, str::len);
        let mut answers = HashMap::new();
        for (number, line) in
            (1..).zip(text[..text.len() - torn].lines()).filter(|it| !it.1.trim().is_empty())
        {
            let cause = format!("this is no line of a cache of answers, of version {VERSION}");
            answers.extend([entry(line)
                .ok_or_else(|| Error::invalid_input(format!("{name}:{number}"), cause))?]);
        }
        if torn > 0 {
            file.set_len((text.len() - torn) as u64).map_err(failed)?;
        } else if !text.is_empty() && !text.ends_with('\n') {
            writeln!(file).map_err(failed)?;
        }
        Ok(Self(Some(Mutex::new(Kept { name, file, answers }))))
    }

    /// The answers of this model. Those that are not kept come from `ask`, and are kept unless they failed.
    pub fn answers(
        &self,
        model: &str,
        questions: &[Question<'_>],
        ask: impl FnOnce(&[Question<'_>]) -> Result<Vec<Answer>, BoxError>,
    ) -> Result<Vec<Answer>, BoxError> {
        let Some(kept) = &self.0 else { return ask(questions) };
        let kept = || kept.lock().unwrap_or_else(PoisonError::into_inner);
        let key = |it: &Question<'_>| {
            format!("{:032x}", digest(&[model.into(), it.sentence().into(), it.text().into()]))
        };
        let known =
            Vec::from_iter(questions.iter().map(|it| kept().answers.get(&key(it)).cloned()));
        let new = Vec::from_iter(
            questions.iter().zip(&known).filter(|it| it.1.is_none()).map(|it| it.0.clone()),
        );
        let answers = ask(&new)?;
        let (mut kept, mut lines) = (kept(), String::new());
        for (question, places) in
            new.iter().zip(&answers).filter_map(|(it, answer)| Some((it, answer.as_ref().ok()?)))
        {
            let spans = Json::from_iter(
                places.iter().map(|it| json!([it.span().start, it.span().end, it.confidence()])),
            );
            lines += &format!(
                "{{\"version\":{VERSION},\"key\":\"{}\",\"places\":{spans}}}\n",
                key(question)
            );
            kept.answers.insert(key(question), places.clone());
        }
        kept.file.write_all(lines.as_bytes()).map_err(|cause| Error::io(&kept.name, cause))?;
        let mut answers = answers.into_iter();
        Ok(known.into_iter().filter_map(|it| it.map(Ok).or_else(|| answers.next())).collect())
    }
}

fn entry(line: &str) -> Option<(String, Vec<Mention>)> {
    let json = serde_json::from_str::<Json>(line).ok().filter(|it| it["version"] == VERSION)?;
    let place = |it: &Json| {
        Some(
            Mention::new(it[0].as_u64()? as usize..it[1].as_u64()? as usize)
                .with_confidence(it[2].as_f64()?),
        )
    };
    Some((
        json["key"].as_str()?.into(),
        json["places"].as_array()?.iter().map(place).collect::<Option<_>>()?,
    ))
}
