//! From paths to a graph.

use crate::compression::{self, Bytes};
use crate::folders::files_in;
use rdfq_core::internal::count;
use rdfq_core::read::{Format, Options, Reader, internal};
use rdfq_core::{Error, Graph};
use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Reads files, folders, standard input and SPARQL endpoints into one graph.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Loader {
    pub(crate) options: Options,
    pub(crate) format: Option<Format>,
    max_size: Option<u64>,
    #[cfg_attr(not(feature = "xlsx"), allow(dead_code, reason = "only workbooks have sheets"))]
    sheet: Option<String>,
    #[cfg_attr(not(feature = "endpoint"), allow(dead_code, reason = "only endpoints have pages"))]
    page_size: Option<usize>,
}

impl Loader {
    /// A loader with the default [`Options`].
    pub fn new() -> Self {
        Self::default()
    }

    /// How to read each source.
    pub fn with_options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// The format of every file. By default each file's extension gives its own.
    pub fn with_format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Refuses a compressed file that expands to more bytes than this. The default is 256 MiB plus
    /// 500 times its compressed size.
    pub fn with_max_size(self, bytes: u64) -> Self {
        Self { max_size: Some(bytes), ..self }
    }

    /// Reads only this sheet of a workbook. By default each sheet that has cells is a table.
    pub fn with_sheet(self, name: impl Into<String>) -> Self {
        Self { sheet: Some(name.into()), ..self }
    }

    /// Asks an endpoint for this many statements at a time. The default is 50,000.
    pub fn with_page_size(self, statements: usize) -> Self {
        Self { page_size: Some(statements), ..self }
    }

    /// Reads each path: a file, which may be compressed; a folder, for all the files under it whose
    /// format is known; `-`, for standard input; or, with the feature `endpoint`, the `http://` or
    /// `https://` address of a SPARQL endpoint. A file that is named twice is read once.
    pub fn load(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Graph, Error> {
        let mut reader = Reader::new(self.options.clone())?;
        let mut seen = HashSet::new();
        let mut is_new =
            |path: &Path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.into()));
        for path in paths {
            let path = path.as_ref();
            let is_address =
                |text: &&str| text.starts_with("http://") || text.starts_with("https://");
            if let Some(address) = path.to_str().filter(is_address) {
                reader = self.read_endpoint(reader, address)?;
            } else if path.is_dir() {
                let is_known = |file: &_| Format::of_file(&Path::to_string_lossy(file)).is_some();
                let (files, others): (Vec<_>, Vec<_>) = files_in(path)?
                    .into_iter()
                    .partition(|file| self.format.is_some() || is_known(file));
                if files.is_empty() {
                    let cause = "this folder has no file of a known format; see --input-format";
                    return Err(Error::invalid_input(path.display().to_string(), cause));
                }
                if let Some(first) = others.first() {
                    let (others, first) = (count(others.len(), "file", "files"), first.display());
                    reader = reader.with_note(format!(
                        "left out {others} of no known format, such as {first}"
                    ));
                }
                for file in files.iter().filter(|file| is_new(file)) {
                    reader = self.read_file(reader, file)?;
                }
            } else if is_new(path) {
                reader = self.read_file(reader, path)?;
            }
        }
        reader.finish()
    }

    /// The bytes of a CSV or TSV file, uncompressed, with each `(row, column, text)` put in.
    ///
    /// Rows and columns are those of [`load`](Self::load) with the same options: the first data row
    /// is 1, and a column goes by its name. Empty text clears a cell. New text is quoted if it
    /// needs it, or if the old was. Every other byte stays, with the encoding, the line ends and
    /// any title. A row or a column that the table lacks is an error.
    ///
    /// ```no_run
    /// let changes = [(7, "city", "Zürich"), (9, "zip", "")];
    /// let cleaned = rdfq_io::Loader::new().rewrite_table("people.csv", changes)?;
    /// rdfq_io::save("cleaned.csv", |out| out.write_all(&cleaned))?;
    /// # Ok::<_, rdfq_core::Error>(())
    /// ```
    pub fn rewrite_table(
        &self,
        path: impl AsRef<Path>,
        changes: impl IntoIterator<Item = (usize, impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Vec<u8>, Error> {
        if path.as_ref() == Path::new("-") {
            return Err(Error::invalid_input("stdin", "a table must be a file to be copied"));
        }
        let (name, format, bytes) = self.open(path.as_ref())?;
        let changes: Vec<_> = changes.into_iter().collect();
        let changes: Vec<_> = changes
            .iter()
            .map(|(row, column, text)| (*row, column.as_ref(), text.as_ref()))
            .collect();
        internal::rewrite_table(&name, format, &whole(&name, bytes)?, &self.options, &changes)
    }

    fn open(&self, path: &Path) -> Result<(String, Format, Bytes<'_>), Error> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "stdin".into() } else { path.display().to_string() };
        let failed = |cause| Error::io(&name, cause);
        let file = if is_stdin { None } else { Some(File::open(path).map_err(failed)?) };
        let Some(format) = self.format.or_else(|| Format::of_file(&name)) else {
            let cause = format!(
                "its format is not known; name it with --input-format: {}",
                Format::names()
            );
            return Err(Error::invalid_input(name, cause));
        };
        let size = file.as_ref().and_then(|file| file.metadata().ok()).map(|file| file.len());
        let raw = file.map_or_else(|| Box::new(io::stdin()) as Bytes<'_>, |file| Box::new(file));
        let report = move |done| self.options.control().report("reading", done, size);
        let bytes = compression::open(raw, self.max_size, report).map_err(failed)?;
        Ok((name, format, bytes))
    }

    fn read_file(&self, reader: Reader, path: &Path) -> Result<Reader, Error> {
        let (name, format, bytes) = self.open(path)?;
        match format {
            #[cfg(feature = "parquet")]
            Format::Parquet => {
                crate::parquet::read(reader, &name, whole(&name, bytes)?, self.max_size)
            }
            #[cfg(feature = "xlsx")]
            Format::Xlsx => crate::xlsx::read(
                reader,
                &name,
                &whole(&name, bytes)?,
                self.sheet.as_deref(),
                self.max_size,
            ),
            #[allow(unreachable_patterns, reason = "it depends on the features")]
            Format::Parquet | Format::Xlsx => Err(needs_feature(&name, &format.to_string())),
            _ => reader.read(&name, format, bytes),
        }
    }

    #[cfg(feature = "endpoint")]
    fn read_endpoint(&self, reader: Reader, address: &str) -> Result<Reader, Error> {
        crate::endpoint::read(reader, address, self.page_size, self.options.control())
    }

    #[cfg(not(feature = "endpoint"))]
    fn read_endpoint(&self, _: Reader, address: &str) -> Result<Reader, Error> {
        Err(needs_feature(&without_secrets(address), "endpoint"))
    }
}

/// An address that is fit for messages: a password or a query may hold a key.
pub(crate) fn without_secrets(address: &str) -> String {
    let (scheme, rest) = address.split_once("://").unwrap_or(("", address));
    let rest = rest.split('?').next().unwrap_or(rest);
    let host_end = rest.find('/').unwrap_or(rest.len());
    format!("{scheme}://{}", &rest[rest[..host_end].rfind('@').map_or(0, |at| at + 1)..])
}

fn needs_feature(name: &str, feature: &str) -> Error {
    Error::invalid_input(
        name,
        format!("reading this needs rdfq built with the feature `{feature}`"),
    )
}

fn whole(name: &str, mut bytes: impl Read) -> Result<Vec<u8>, Error> {
    let mut all = Vec::new();
    bytes.read_to_end(&mut all).map_err(|cause| Error::io(name, cause))?;
    Ok(all)
}
