//! What a pipeline has done before, in a SQLite file.

use rdfq_core::pipeline::internal::{Journal, Key, run_journalled};
use rdfq_core::pipeline::{Pipeline, Summary};
use rdfq_core::{BoxError, Error};
use rusqlite::{Connection, ErrorCode, OptionalExtension, params};
use std::path::Path;

const VERSION: i64 = 1;
/// "rdfq", which tells a catalog from any other database.
const APPLICATION: i64 = 0x7264_6671;

const TABLES: &str = "
    CREATE TABLE runs (id INTEGER PRIMARY KEY, started TEXT NOT NULL, ended TEXT, summary TEXT, error TEXT);
    CREATE TABLE sources (name TEXT PRIMARY KEY, last_run INTEGER NOT NULL REFERENCES runs);
    CREATE TABLE seen (
        source TEXT, key BLOB, document TEXT NOT NULL, run INTEGER NOT NULL REFERENCES runs,
        PRIMARY KEY (source, key)
    ) WITHOUT ROWID;
    CREATE TABLE sinks (name TEXT PRIMARY KEY, mark TEXT NOT NULL);";

/// The sources, runs and documents of one pipeline, so that each run does only what is new.
///
/// A run that is killed and started again neither loses nor doubles a row. Steps are known by their
/// names. A document that changes is extracted again, and its old triples stay.
///
/// ```no_run
/// # let pipeline = rdfq_core::pipeline::Pipeline::new();
/// let summary = rdfq_io::pipeline::Catalog::open("news.db")?.run(&pipeline)?;
/// # Ok::<_, rdfq_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Catalog {
    name: String,
    database: Connection,
}

impl Catalog {
    /// Opens the file or makes it, and keeps every other process out of it until dropped.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let name = path.as_ref().display().to_string();
        let database = connect(path.as_ref()).map_err(|cause| {
            let code = cause.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
            let is_busy = code == Some(ErrorCode::DatabaseBusy);
            let cause = if is_busy { "another run is using this catalog".into() } else { cause };
            Error::caused_by(&name, cause)
        })?;
        Ok(Self { name, database })
    }

    /// Runs the pipeline on the rows that no earlier run has finished. A stage that needs its whole
    /// input is refused.
    pub fn run(&mut self, pipeline: &Pipeline) -> Result<Summary, Error> {
        let failed = |cause: rusqlite::Error| Error::caused_by(&self.name, cause);
        self.database
            .execute("INSERT INTO runs (started) VALUES (datetime())", [])
            .map_err(failed)?;
        let id = self.database.last_insert_rowid();
        let result = run_journalled(pipeline, &mut Run { database: &self.database, id });
        let summary = result.as_ref().ok().and_then(|summary| {
            let mut json = Vec::new();
            summary.write_json(&mut json).ok().and_then(|()| String::from_utf8(json).ok())
        });
        let error = result.as_ref().err().map(Error::to_string);
        let end = "UPDATE runs SET ended = datetime(), summary = ?, error = ? WHERE id = ?";
        let recorded = self.database.execute(end, params![summary, error, id]).map_err(failed);
        result.and_then(|summary| recorded.map(|_| summary))
    }
}

fn connect(path: &Path) -> Result<Connection, BoxError> {
    let database = Connection::open(path)?;
    database.busy_timeout(std::time::Duration::ZERO)?;
    database.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")?;
    let number = |query| database.query_row(query, [], |row| row.get::<_, i64>(0));
    let tables = number("SELECT count(*) FROM sqlite_schema")?;
    match (number("PRAGMA application_id")?, number("PRAGMA user_version")?) {
        (0, 0) if tables == 0 => database.execute_batch(&format!(
            "{TABLES} PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {VERSION};"
        ))?,
        (APPLICATION, VERSION) => {}
        (APPLICATION, found) => {
            return Err(format!("its version is {found}, and this release reads {VERSION}").into());
        }
        _ => return Err("this database is not a catalog of rdfq's".into()),
    }
    database.execute_batch("COMMIT")?;
    Ok(database)
}

struct Run<'a> {
    database: &'a Connection,
    id: i64,
}

impl Journal for Run<'_> {
    fn has(&self, source: &str, key: Key) -> Result<bool, BoxError> {
        let mut query =
            self.database.prepare_cached("SELECT 1 FROM seen WHERE source = ? AND key = ?")?;
        Ok(query.exists(params![source, key.to_be_bytes()])?)
    }

    fn mark(&self, sink: &str) -> Result<String, BoxError> {
        let mark =
            self.database
                .query_row("SELECT mark FROM sinks WHERE name = ?", [sink], |row| row.get(0));
        Ok(mark.optional()?.unwrap_or_default())
    }

    fn commit(
        &mut self,
        source: Option<&str>,
        done: &[(Key, String)],
        marks: &[(&str, String)],
    ) -> Result<(), BoxError> {
        let change = self.database.unchecked_transaction()?;
        if let Some(source) = source {
            change.execute("REPLACE INTO sources VALUES (?, ?)", params![source, self.id])?;
        }
        for (key, document) in done {
            let mut insert =
                change.prepare_cached("INSERT OR IGNORE INTO seen VALUES (?, ?, ?, ?)")?;
            insert.execute(params![source, key.to_be_bytes(), document, self.id])?;
        }
        for (sink, mark) in marks {
            change.execute("REPLACE INTO sinks VALUES (?, ?)", params![sink, mark])?;
        }
        Ok(change.commit()?)
    }
}
