//! `rdfq.toml`. Its keys are the options of `rdfq audit`, so they are turned into arguments.

use crate::Arguments;
use crate::session::Session;
use anyhow::{Result, anyhow, bail};
use clap::error::ErrorKind;
use clap::{Arg, CommandFactory, FromArgMatches, Parser};
use rdfq::internal::{Names, nearest};
use rdfq::{Graph, Ignore};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub const FILE: &str = "rdfq.toml";
/// The options that say how to report, which `fix` has in another sense or not at all.
const OF_AUDIT_ALONE: [&str; 3] = ["format", "output", "out"];

/// One `[[ignore]]`.
pub struct Ignored {
    ignore: Ignore,
    /// Its name, and its place in the file.
    property: Option<(String, String)>,
}

impl Ignored {
    pub fn bound_to(&self, graph: &Graph, session: &Session) -> Option<Ignore> {
        let Some((name, place)) = &self.property else { return Some(self.ignore.clone()) };
        let found = Names::new(graph).find_property(name);
        let property = found.inspect_err(|cause| session.warn(format_args!("{place}: {cause}")));
        Some(self.ignore.clone().with_property(property.ok()?))
    }
}

/// Those of the command line, after those of the nearest `rdfq.toml` if they name no DATA.
pub fn arguments(typed: Vec<OsString>) -> Result<Arguments> {
    let error = match Arguments::try_parse_from(&typed) {
        Ok(arguments) => return Ok(arguments),
        Err(error) => error,
    };
    let position =
        typed.iter().position(|it| ["audit", "fix", "init"].iter().any(|name| it == name));
    let lacks_data = error.kind() == ErrorKind::MissingRequiredArgument
        && error.to_string().contains("\n  <DATA>");
    let Some(position) = position.filter(|_| lacks_data) else { error.exit() };
    if typed[position] == "init" {
        return Ok(Arguments::parse_from(typed.into_iter().chain([".".into()])));
    }
    let depths = 0..std::env::current_dir()?.ancestors().count();
    let mut folders = depths.map(|depth| PathBuf::from_iter(std::iter::repeat_n("..", depth)));
    let Some(folder) = folders.find(|it| it.join(FILE).is_file()) else { error.exit() };

    let name = typed[position].to_string_lossy();
    let project = Project { text: rdfq::io::read_text(folder.join(FILE))?, folder };
    let (options, data, ignored) = project.read(&name)?;
    let words =
        [&typed[..=position], &options, &typed[position + 1..], &["--".into()], &data].concat();
    let command = Arguments::command().mut_subcommand(&*name, |it| it.args_override_self(true));
    let mut arguments = Arguments::from_arg_matches(&command.get_matches_from(words))?;
    arguments
        .command
        .auditing()
        .into_iter()
        .zip([ignored])
        .for_each(|(it, ignored)| it.ignored = ignored);
    Ok(arguments)
}

struct Project {
    folder: PathBuf,
    text: String,
}

type Value<'a> = Spanned<DeValue<'a>>;

impl Project {
    fn place(&self, at: usize) -> String {
        format!(
            "{}:{}",
            self.folder.join(FILE).display(),
            self.text[..at].matches('\n').count() + 1
        )
    }

    /// The options that a command takes of it, the data, and what is ignored.
    fn read(&self, command: &str) -> Result<(Vec<OsString>, Vec<OsString>, Vec<Ignored>)> {
        let table = DeTable::parse(&self.text);
        let table = table.map_err(|it| {
            anyhow!("{}: {}", self.place(it.span().unwrap_or(0..0).start), it.message())
        })?;
        let mut rdfq = Arguments::command();
        rdfq.build();
        let options_of =
            |name: &str| rdfq.find_subcommand(name).into_iter().flat_map(|it| it.get_arguments());
        let (mut options, mut data, mut ignored) = (Vec::new(), Vec::new(), Vec::new());
        for (key, value) in table.get_ref() {
            let (place, key) = (self.place(key.span().start), &**key.get_ref());
            let is_named = |it: &&Arg| it.get_long() == Some(key);
            match (key, options_of("audit").find(is_named)) {
                ("version", _) if self.words(value)? == ["1"] => {}
                ("version", _) => bail!("{place}: this rdfq reads version 1"),
                ("data", _) => data.extend(self.words(value)?.iter().map(|it| self.path(it))),
                ("ignore", _) => {
                    ignored =
                        members(value).iter().map(|it| self.ignored(it)).collect::<Result<_>>()?
                }
                (_, Some(option)) => {
                    let words =
                        self.option(option, value).map_err(|cause| anyhow!("{place}: {cause}"))?;
                    let is_taken = command == "audit" || !OF_AUDIT_ALONE.contains(&key);
                    options.extend(
                        words
                            .into_iter()
                            .filter(|_| is_taken && options_of(command).any(|it| is_named(&it))),
                    );
                }
                (_, None) => {
                    let known =
                        options_of("audit").filter_map(Arg::get_long).chain(["data", "ignore"]);
                    bail!(
                        "{place}: there is no key {key}; the nearest is {}",
                        nearest(key, known).unwrap_or_default()
                    )
                }
            }
        }
        if data.is_empty() {
            bail!(
                "{}: it names no data, as `data = [\"people.ttl\"]` would",
                self.folder.join(FILE).display()
            );
        }
        Ok((options, data, ignored))
    }

    fn option(&self, option: &Arg, value: &Value<'_>) -> Result<Vec<OsString>> {
        let flag = format!("--{}", option.get_long().unwrap_or_default());
        if !option.get_action().takes_values() {
            let is_set =
                value.get_ref().as_bool().ok_or_else(|| anyhow!("expected true or false"))?;
            return Ok(Vec::from_iter(is_set.then(|| flag.into())));
        }
        let names = option.get_value_names().unwrap_or_default();
        let is_path = names.iter().any(|it| ["FILE", "DIR", "REPORT"].contains(&it.as_str()));
        let word = |text: &String| {
            let mut word = OsString::from(format!("{flag}="));
            word.push(if is_path { self.path(text) } else { text.into() });
            match Arguments::try_parse_from([&"rdfq".into(), &"audit".into(), &word, &"-".into()]) {
                Err(error)
                    if matches!(
                        error.kind(),
                        ErrorKind::InvalidValue | ErrorKind::ValueValidation
                    ) =>
                {
                    bail!(
                        "{}",
                        error
                            .to_string()
                            .lines()
                            .next()
                            .unwrap_or_default()
                            .trim_start_matches("error: ")
                    )
                }
                _ => Ok(word),
            }
        };
        let words = self.words(value)?;
        // The command line overrides this file, and so each of a list would override the one before.
        if words.len() > 1 && !matches!(option.get_action(), clap::ArgAction::Append) {
            bail!("expected one value, and not a list of {}", words.len());
        }
        words.iter().map(word).collect()
    }

    fn path(&self, text: &str) -> OsString {
        if text.contains("://") { text.into() } else { self.folder.join(text).into() }
    }

    fn words(&self, value: &Value<'_>) -> Result<Vec<String>> {
        let word = |value: &Value<'_>| match value.get_ref() {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Integer(_) | DeValue::Float(_) => Ok(self.text[value.span()].into()),
            _ => bail!(
                "{}: expected text, a number, or a list of them",
                self.place(value.span().start)
            ),
        };
        members(value).iter().map(word).collect()
    }

    fn ignored(&self, value: &Value<'_>) -> Result<Ignored> {
        const KEYS: &str =
            "an [[ignore]] has one or more of kind, rule, property and path, and may have a reason";
        let table =
            value.get_ref().as_table().filter(|it| it.keys().any(|key| key.get_ref() != "reason"));
        let mut ignored = Ignored { ignore: Ignore::new(), property: None };
        for (key, value) in
            table.ok_or_else(|| anyhow!("{}: {KEYS}", self.place(value.span().start)))?
        {
            let place = self.place(key.span().start);
            let text = value
                .get_ref()
                .as_str()
                .ok_or_else(|| anyhow!("{place}: expected text in quotes"))?;
            match &**key.get_ref() {
                "kind" => {
                    crate::commands::explanation(text)
                        .map_err(|cause| anyhow!("{place}: {cause}"))?;
                    ignored.ignore = ignored.ignore.with_kind(text);
                }
                "rule" => ignored.ignore = ignored.ignore.with_rule(text),
                "path" => ignored.ignore = ignored.ignore.with_path(Path::new(&self.path(text))),
                "property" => ignored.property = Some((text.into(), place)),
                "reason" => {}
                _ => bail!("{place}: {KEYS}"),
            }
        }
        Ok(ignored)
    }
}

fn members<'v, 'a>(value: &'v Value<'a>) -> &'v [Value<'a>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |it| it)
}

/// The lines of a new file that stand for the options on this command line.
pub fn typed_options(skipped: &[&str]) -> Vec<String> {
    let mut rdfq = Arguments::command().ignore_errors(true);
    let matches = rdfq.get_matches_mut();
    let Some((name, typed)) = matches.subcommand() else { return Vec::new() };
    let options = rdfq.find_subcommand(name).into_iter().flat_map(|it| it.get_arguments());
    let line = |option: &Arg| {
        let (id, key) =
            (option.get_id().as_str(), option.get_long().filter(|it| !skipped.contains(it))?);
        typed.value_source(id).filter(|it| *it == clap::parser::ValueSource::CommandLine)?;
        let values = Vec::from_iter(typed.get_raw(id)?.map(|it| it.to_string_lossy().into_owned()));
        Some(match &values[..] {
            _ if !option.get_action().takes_values() => format!("{key} = true"),
            [only] => format!("{key} = {}", quoted(only)),
            all => {
                format!("{key} = [{}]", Vec::from_iter(all.iter().map(|it| quoted(it))).join(", "))
            }
        })
    };
    options.filter_map(line).collect()
}

/// N-Triples escapes a string as TOML does.
pub fn quoted(text: &str) -> String {
    rdfq::Term::string(text).to_string()
}
