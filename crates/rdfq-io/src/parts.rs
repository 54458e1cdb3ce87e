//! Data that is read a table at a time.

use crate::Loader;
use crate::folders::files_in;
use crate::partitions::by_table;
use rdfq_core::read::Format;
use rdfq_core::read::internal::stem;
use rdfq_core::{Error, Graph};
use std::path::{Path, PathBuf};

/// Some data, divided into parts that can each be loaded alone, and again.
#[derive(Clone, Debug)]
pub struct Parts(Vec<(Loader, Vec<PathBuf>)>);

impl Parts {
    /// How many parts there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Loads the part at a position below [`count`](Self::count).
    pub fn load(&self, position: usize) -> Result<Graph, Error> {
        let missing = || Error::invalid_option("part", format!("there is no part {position}"));
        let (loader, paths) = self.0.get(position).ok_or_else(missing)?;
        loader.load(paths)
    }
}

impl Loader {
    /// Divides what [`load`](Self::load) would read. Each file that holds one table is a part, with
    /// the name that it would have among the others, and everything else is one more.
    pub fn parts(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Parts, Error> {
        let format_of = |file: &Path| self.format.or(Format::of_file(&file.to_string_lossy()));
        let mut files = Vec::new();
        for path in paths.into_iter().map(|path| path.as_ref().to_owned()) {
            if path == Path::new("-") {
                return Err(Error::invalid_input("stdin", "it cannot be read again; name a file"));
            }
            let mut inside = if path.is_dir() { files_in(&path)? } else { Vec::new() };
            inside.retain(|file| format_of(file).is_some());
            // A table in many files is read as its folder.
            let inside = by_table(inside.into_iter(), self.format).into_iter();
            let inside = Vec::from_iter(
                inside.flat_map(|(table, files)| table.map_or(files, |it| vec![it])),
            );
            files.extend(if inside.is_empty() { vec![path] } else { inside });
        }
        let is_table = |file: &PathBuf| {
            matches!(
                format_of(file),
                Some(Format::Csv | Format::Tsv | Format::JsonLines | Format::Parquet)
            )
        };
        let (tables, others): (Vec<_>, Vec<_>) = files.iter().cloned().partition(is_table);
        if tables.len() < 2 {
            return Ok(Parts(vec![(self.clone(), files)]));
        }
        let names: Vec<_> = tables.iter().map(|file| file.to_string_lossy().into_owned()).collect();
        let options =
            self.options.for_each_of(&Vec::from_iter(names.iter().map(|name| stem(name))))?;
        let alone = |(file, options)| (self.clone().with_options(options), vec![file]);
        let rest = Some((self.clone(), others)).filter(|(_, others)| !others.is_empty());
        Ok(Parts(tables.into_iter().zip(options).map(alone).chain(rest).collect()))
    }
}
