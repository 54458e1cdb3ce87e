//! From paths to a graph.

use crate::address::{scheme_of, without_secrets};
use crate::compression::{self, Bytes};
use crate::database;
use crate::folders::files_in;
use crate::partitions::{by_table, constants, is_marker};
use rdfq_core::internal::advice::FORMAT;
use rdfq_core::internal::count;
use rdfq_core::read::{Format, Options, Reader, Sources, internal};
use rdfq_core::{Error, Graph};
use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const STDIN: &str = "stdin";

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
    #[cfg_attr(not(feature = "endpoint"), allow(dead_code, reason = "only servers ask for it"))]
    authorization: Option<Secret>,
    classes: Vec<String>,
    pub(crate) mapping: Option<Graph>,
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

    /// Sends this as the `Authorization` header to each endpoint, and for each dump.
    pub fn with_authorization(self, header: &str) -> Self {
        Self { authorization: Some(Secret(header.into())), ..self }
    }

    /// Asks an endpoint only for the facts of this class's instances, and those of further calls.
    pub fn with_class(mut self, iri: impl Into<String>) -> Self {
        self.classes.push(iri.into());
        self
    }

    /// Reads each database by this [R2RML](https://www.w3.org/TR/r2rml/) mapping, and not by the
    /// [Direct Mapping](https://www.w3.org/TR/rdb-direct-mapping/).
    pub fn with_mapping(self, mapping: &Graph) -> Self {
        Self { mapping: Some(mapping.clone()), ..self }
    }

    /// Reads each path: a file, which may be compressed; a folder, for all the files under it whose
    /// format is known; `-`, for standard input; or, each with its feature, the address of a
    /// SPARQL endpoint, a dump or a database, or a SQLite file. A file that is named twice is read once.
    pub fn load(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Graph, Error> {
        let mut reader = Reader::new(self.options.clone())?;
        let mut seen = HashSet::new();
        let mut is_new =
            |path: &Path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.into()));
        for path in paths {
            let path = path.as_ref();
            let name = path.to_string_lossy();
            self.check_fit(&name)?;
            if let Some(scheme) = scheme_of(&name).filter(|_| !path.exists()) {
                reader = self.read_address(reader, &name, &scheme)?;
            } else if path.is_dir() {
                reader = self.read_folder(reader, path, &mut is_new)?;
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

    /// The way back to the files that [`load`](Self::load) has read, to locate facts or to change
    /// them. Standard input and pipes cannot be read again.
    pub fn sources(&self) -> Sources {
        let max_size = self.max_size;
        Sources::new(self.options.clone(), move |name| {
            let file = (name != STDIN && Path::new(name).is_file()).then(|| File::open(name));
            file.map(|file| unpacked(name, Box::new(file?), max_size, |_| {})).transpose()
        })
    }

    /// The uncompressed bytes of a file.
    #[doc(hidden)]
    pub fn bytes_of(&self, path: &Path) -> Result<Vec<u8>, Error> {
        let (name, _, bytes) = self.open(path)?;
        whole(&name, bytes)
    }

    fn open(&self, path: &Path) -> Result<(String, Format, Bytes<'_>), Error> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { STDIN.into() } else { path.display().to_string() };
        let failed = |cause| Error::io(&name, cause);
        let file = if is_stdin { None } else { Some(File::open(path).map_err(failed)?) };
        let Some(format) = self.format.or_else(|| Format::of_file(&name)) else {
            let cause = format!("its format is not known; {FORMAT}: {}", Format::names());
            return Err(Error::invalid_input(name, cause));
        };
        let size = file.as_ref().and_then(|file| file.metadata().ok()).map(|file| file.len());
        let raw = file.map_or_else(|| Box::new(io::stdin()) as Bytes<'_>, |file| Box::new(file));
        let report = move |done| self.options.control().report("reading", done, size);
        let bytes = unpacked(&name, raw, self.max_size, report).map_err(failed)?;
        Ok((name, format, bytes))
    }

    fn read_file(&self, reader: Reader, path: &Path) -> Result<Reader, Error> {
        if let Some(name) = path.to_str().filter(|it| database::is_database(it)) {
            return database::read(self, reader, name);
        }
        let (name, format, bytes) = self.open(path)?;
        self.read_bytes(reader, &name, format, bytes)
    }

    fn read_bytes(
        &self,
        reader: Reader,
        name: &str,
        format: Format,
        bytes: Bytes<'_>,
    ) -> Result<Reader, Error> {
        match format {
            #[cfg(feature = "parquet")]
            Format::Parquet => {
                crate::parquet::read(reader, name, whole(name, bytes)?, self.max_size)
            }
            #[cfg(feature = "xlsx")]
            Format::Xlsx => crate::xlsx::read(
                reader,
                name,
                &whole(name, bytes)?,
                self.sheet.as_deref(),
                self.max_size,
            ),
            #[allow(unreachable_patterns, reason = "it depends on the features")]
            Format::Parquet | Format::Xlsx => Err(needs_feature(name, &format.to_string())),
            _ => reader.read(name, format, bytes),
        }
    }

    /// An option for one sort of source must not pass unheeded on another.
    fn check_fit(&self, name: &str) -> Result<(), Error> {
        let is_endpoint = scheme_of(name).is_some_and(|it| it.starts_with("http"))
            && Format::of_file(&without_secrets(name)).is_none();
        match (
            self.classes.is_empty() || is_endpoint,
            self.mapping.is_none() || database::is_database(name),
        ) {
            (false, _) => {
                Err(Error::invalid_option("class", "it applies only to SPARQL endpoints"))
            }
            (_, false) => Err(Error::invalid_option("mapping", "it applies only to databases")),
            _ => Ok(()),
        }
    }

    fn read_folder(
        &self,
        mut reader: Reader,
        folder: &Path,
        is_new: &mut dyn FnMut(&Path) -> bool,
    ) -> Result<Reader, Error> {
        let is_known = |file: &PathBuf| {
            self.format.is_some() || Format::of_file(&file.to_string_lossy()).is_some()
        };
        let (files, others): (Vec<_>, Vec<_>) =
            files_in(folder)?.into_iter().filter(|it| !is_marker(it)).partition(is_known);
        if files.is_empty() {
            let cause = format!("this folder has no file of a known format; {FORMAT}");
            return Err(Error::invalid_input(folder.display().to_string(), cause));
        }
        if let Some(first) = others.first() {
            let (others, first) = (count(others.len(), "file", "files"), first.display());
            reader =
                reader.with_note(format!("left out {others} of no known format, such as {first}"));
        }
        for (table, files) in by_table(files.into_iter().filter(|it| is_new(it)), self.format) {
            reader = files.iter().try_fold(reader, |reader, file| self.read_file(reader, file))?;
            if let Some(table) = table {
                reader = reader.join_tables(
                    &table.to_string_lossy(),
                    &Vec::from_iter(files.iter().map(|it| constants(it))),
                )?;
            }
        }
        Ok(reader)
    }

    fn read_address(&self, reader: Reader, address: &str, scheme: &str) -> Result<Reader, Error> {
        let name = without_secrets(address);
        match scheme {
            #[cfg(feature = "endpoint")]
            "http" | "https" => self.download(reader, address, &name),
            #[cfg(not(feature = "endpoint"))]
            "http" | "https" => Err(needs_feature(&name, "endpoint")),
            _ if database::is_database(address) => database::read(self, reader, address),
            _ => Err(Error::invalid_input(
                name,
                "an address starts with http, https, postgresql or mysql",
            )),
        }
    }

    /// A dump, if the path has a known extension, and else an endpoint.
    #[cfg(feature = "endpoint")]
    fn download(&self, reader: Reader, address: &str, name: &str) -> Result<Reader, Error> {
        use crate::endpoint::{Download, patience};
        let (endpoint, control) = (crate::HttpEndpoint::new(address), self.options.control());
        let endpoint =
            self.authorization.iter().fold(endpoint, |it, header| it.with_authorization(&header.0));
        let Some(format) = Format::of_file(name).map(|it| self.format.unwrap_or(it)) else {
            let (page_size, graphs, classes) =
                (self.page_size, self.options.graphs(), &self.classes[..]);
            return Download { endpoint, page_size, graphs, classes, control }.read(reader);
        };
        let answer = endpoint.ask(None, patience(control))?;
        let body = answer.body().map_err(|cause| endpoint.failure(cause))?;
        let bytes = unpacked(name, Box::new(body), self.max_size, |_| {})
            .map_err(|cause| Error::io(name, cause))?;
        self.read_bytes(reader, name, format, bytes)
    }
}

#[derive(Clone)]
struct Secret(
    #[cfg_attr(not(feature = "endpoint"), allow(dead_code, reason = "only requests send it"))]
    String,
);

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("…")
    }
}

/// A zip archive goes by its name, since a workbook starts as one does.
fn unpacked<'a>(
    name: &str,
    raw: Bytes<'a>,
    limit: Option<u64>,
    on_read: impl FnMut(u64) + Send + 'a,
) -> io::Result<Bytes<'a>> {
    match name.to_ascii_lowercase().ends_with(".zip") {
        true => Ok(Box::new(io::Cursor::new(compression::unzip(raw, limit)?))),
        false => compression::open(raw, limit, on_read),
    }
}

pub(crate) fn needs_feature(name: &str, feature: &str) -> Error {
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
