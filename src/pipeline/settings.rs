//! The keys of one table in a pipeline's file.

use rdfq_core::internal::{Cursor, list, nearest};
use rdfq_core::{Error, Graph};
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use toml::de::{DeTable, DeValue};

/// What a [`Settings`] can give: text, a list of texts, a whole number, a number or a truth value.
pub trait Setting: sealed::Read {}

mod sealed {
    pub trait Read: Sized {
        const KIND: &str;
        fn read(value: &toml::de::DeValue<'_>) -> Option<Self>;
    }
}

macro_rules! setting {
    ($type:ty, $kind:literal, |$value:ident| $read:expr) => {
        impl Setting for $type {}
        impl sealed::Read for $type {
            const KIND: &str = $kind;
            fn read($value: &DeValue<'_>) -> Option<Self> {
                $read
            }
        }
    };
}

setting!(String, "text", |value| value.as_str().map(Into::into));
setting!(bool, "true or false", |value| value.as_bool());
setting!(u64, "a whole number that is not negative", |value| {
    value.as_integer().and_then(|number| u64::from_str_radix(number.as_str(), number.radix()).ok())
});
setting!(i64, "a whole number", |value| {
    value.as_integer().and_then(|number| i64::from_str_radix(number.as_str(), number.radix()).ok())
});
setting!(f64, "a number", |value| match value {
    DeValue::Float(number) => number.as_str().parse().ok(),
    _ => value.as_integer()?.as_str().parse().ok(),
});
setting!(Vec<String>, "text, or a list of texts", |value| match value.as_array() {
    Some(items) => items.iter().map(|item| String::read(item.get_ref())).collect(),
    None => Some(vec![String::read(value)?]),
});

/// The text of a pipeline's file, and what its steps read and write.
#[derive(Debug)]
pub(super) struct Context<'a> {
    pub name: String,
    pub text: &'a str,
    pub folder: &'a Path,
    pub inputs: RefCell<Vec<PathBuf>>,
    pub outputs: RefCell<Vec<PathBuf>>,
    pub warnings: RefCell<Vec<String>>,
    /// Whether the step after the one in hand is a template.
    pub feeds_template: std::cell::Cell<bool>,
}

impl Context<'_> {
    pub fn error_at(&self, position: usize, cause: impl Into<String>) -> Error {
        match Cursor::new(&self.name, self.text).error_at(position, cause) {
            // The line may hold a secret that should not have been put there.
            Error::Syntax(error) if self.text.contains("://") => error.with_line_text("").into(),
            error => error,
        }
    }
}

/// The settings of one step in a pipeline's file. A key that its step never asks for is an error.
#[derive(Debug)]
pub struct Settings<'a> {
    pub(super) context: &'a Context<'a>,
    table: &'a DeTable<'a>,
    start: usize,
    asked: RefCell<Vec<String>>,
}

impl<'a> Settings<'a> {
    pub(super) fn new(context: &'a Context<'a>, table: &'a DeTable<'a>, start: usize) -> Self {
        Self { context, table, start, asked: RefCell::default() }
    }

    /// The value of a key, if it is set. One of another type is an error.
    pub fn get<T: Setting>(&self, key: &str) -> Result<Option<T>, Error> {
        let mismatch = || self.error(key, format!("`{key}` must be {}", T::KIND));
        self.value(key).map(|value| T::read(value).ok_or_else(mismatch)).transpose()
    }

    /// The value of a key that must be set.
    pub fn require<T: Setting>(&self, key: &str) -> Result<T, Error> {
        self.get(key)?.ok_or_else(|| {
            let keys = self.table.keys().map(|it| &**it.get_ref());
            let asked = self.asked.borrow();
            let others = keys.filter(|other| !asked.iter().any(|it| it == other));
            let slip = nearest(key, others).filter(|near| near.get(..2) == key.get(..2));
            let hint =
                slip.map(|near| format!("; is `{near}` meant to be it?")).unwrap_or_default();
            self.error(key, format!("this needs `{key}`, which is {}{hint}", T::KIND))
        })
    }

    /// The file that a key names for reading, taken from the folder of the pipeline's file.
    pub fn input(&self, key: &str) -> Result<PathBuf, Error> {
        Ok(self.note_input(&self.require::<String>(key)?))
    }

    /// The file that a key names for writing. The pipeline is refused if it is also an input.
    pub fn output(&self, key: &str) -> Result<PathBuf, Error> {
        let path = self.context.folder.join(self.require::<String>(key)?);
        self.context.outputs.borrow_mut().push(path.clone());
        Ok(path)
    }

    /// The value of the environment variable whose name the key has, if the key is set.
    pub fn secret(&self, key: &str) -> Result<Option<String>, Error> {
        let unset =
            || self.error(key, format!("the environment variable that `{key}` names is not set"));
        let value = |name: String| rdfq_io::internal::variable(&name).ok_or_else(unset);
        self.get(key)?.map(value).transpose()
    }

    pub(super) fn value(&self, key: &str) -> Option<&'a DeValue<'a>> {
        self.asked.borrow_mut().push(key.into());
        self.table.get(key).map(|value| value.get_ref())
    }

    pub(super) fn note_input(&self, path: &str) -> PathBuf {
        let path = self.context.folder.join(path);
        self.context.inputs.borrow_mut().push(path.clone());
        path
    }

    /// The graph in the files that a key names.
    pub(super) fn graph(&self, key: &str) -> Result<Graph, Error> {
        let paths: Vec<String> = self.require(key)?;
        let graph = rdfq_io::Loader::new().load(paths.iter().map(|path| self.note_input(path)))?;
        let findings = graph.load_findings().iter().take(5).map(ToString::to_string);
        self.context
            .warnings
            .borrow_mut()
            .extend(graph.load_notes().iter().cloned().chain(findings));
        Ok(graph)
    }

    /// Calls `with` for a key that is set.
    pub(super) fn apply<B, T: Setting>(
        &self,
        key: &str,
        to: B,
        with: impl FnOnce(B, T) -> B,
    ) -> Result<B, Error> {
        self.try_apply(key, to, |builder, value| Ok(with(builder, value)))
    }

    pub(super) fn try_apply<B, T: Setting>(
        &self,
        key: &str,
        to: B,
        with: impl FnOnce(B, T) -> Result<B, Error>,
    ) -> Result<B, Error> {
        let Some(value) = self.get(key)? else { return Ok(to) };
        with(to, value).map_err(|cause| self.error(key, cause.to_string()))
    }

    /// An error at the key's value or, if it has none, at the start of the table.
    pub(super) fn error(&self, key: &str, cause: impl Into<String>) -> Error {
        self.context
            .error_at(self.table.get(key).map_or(self.start, |value| value.span().start), cause)
    }

    pub(super) fn check_all_were_asked(&self) -> Result<(), Error> {
        let mut asked = self.asked.borrow().clone();
        let Some(key) = self.table.keys().find(|key| !asked.iter().any(|it| it == key.get_ref()))
        else {
            return Ok(());
        };
        asked.sort();
        asked.dedup();
        let near = nearest(key.get_ref(), asked.iter().map(String::as_str)).unwrap_or_default();
        let all = list(asked.iter().map(|it| format!("`{it}`")), "and");
        let cause = format!(
            "there is no setting `{}` here; the nearest is `{near}`, of {all}",
            key.get_ref()
        );
        Err(self.context.error_at(key.span().start, cause))
    }
}
