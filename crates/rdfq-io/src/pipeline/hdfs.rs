//! Documents in HDFS, by the WebHDFS API.

use super::Limits;
use super::documents::{self, Reading};
use crate::http::{self, Client};
use rdfq_core::pipeline::{Intake, Schema, Source};
use rdfq_core::{BoxError, Control, Error};
use serde_json::Value as Json;
use url::Url;

/// A source of the files under a path, read as [`Files`](super::Files) are.
///
/// Names that start with `.` or `_` are hidden, as they are to Hadoop. A file is fetched whole, so
/// the limit on size applies to it. Kerberos is not spoken: use a delegation token.
#[derive(Clone)]
#[must_use]
pub struct Hdfs {
    address: String,
    path: String,
    identity: Vec<(&'static str, String)>,
    reading: Reading,
}

impl Hdfs {
    /// Reads a file or a folder from the name node at an address such as `http://namenode:9870`.
    /// Each document is named `hdfs:///PATH`.
    pub fn new(address: &str, path: &str) -> Self {
        let path = path.trim_matches('/').into();
        Self { address: address.into(), path, identity: Vec::new(), reading: Reading::default() }
    }

    /// The user to act as, on a cluster without security.
    pub fn with_user(mut self, user: &str) -> Self {
        self.identity.push(("user.name", user.into()));
        self
    }

    /// A delegation token.
    pub fn with_token(mut self, token: &str) -> Self {
        self.identity.push(("delegation", token.into()));
        self
    }

    /// As [`Files::with_encoding`](super::Files::with_encoding).
    pub fn with_encoding(self, label: &str) -> Result<Self, Error> {
        Ok(Self { reading: self.reading.with_encoding(label)?, ..self })
    }

    /// The time-out, the retries and the size of a file. The server sets the size of a page.
    pub fn with_limits(mut self, limits: Limits) -> Self {
        self.reading.limits = limits;
        self
    }

    fn request(&self, path: &str, operation: &str) -> Result<Url, BoxError> {
        let mut address =
            http::under(&self.address, ["webhdfs", "v1"].into_iter().chain(path.split('/')))?;
        address.query_pairs_mut().append_pair("op", operation).extend_pairs(&self.identity);
        Ok(address)
    }

    /// The status of each thing in a folder, or of a file itself.
    fn list(&self, path: &str, control: &Control) -> Result<Vec<Json>, BoxError> {
        let (client, mut all) =
            (Client::new(self.reading.limits.for_listings(), 0), Vec::<Json>::new());
        loop {
            let mut address = self.request(path, "LISTSTATUS_BATCH")?;
            let last = all.last().and_then(|last| last["pathSuffix"].as_str());
            address.query_pairs_mut().extend_pairs(last.map(|last| ("startAfter", last)));
            let listing = client.get(&address, control)?.json()?["DirectoryListing"].take();
            let page = listing["partialListing"]["FileStatuses"]["FileStatus"].as_array();
            let page = page.ok_or("its answer is no listing")?;
            let has_more = listing["remainingEntries"].as_u64() > Some(0);
            if has_more && (page.is_empty() || page.last() == all.last()) {
                return Err("its listing does not advance".into());
            }
            all.extend_from_slice(page);
            if !has_more {
                return Ok(all);
            }
        }
    }

    fn read_files(&self, intake: &mut Intake<'_>) -> Result<(), BoxError> {
        // The name node sends each reader on to a data node.
        let (client, mut folders) = (Client::new(self.reading.limits, 1), vec![self.path.clone()]);
        while let Some(folder) = folders.pop() {
            for status in self.list(&folder, intake.control())? {
                let suffix = status["pathSuffix"].as_str().unwrap_or_default();
                let path = format!("{folder}/{suffix}").trim_matches('/').to_owned();
                if suffix.starts_with(['.', '_']) {
                    continue;
                } else if status["type"] == "DIRECTORY" && !suffix.is_empty() {
                    folders.push(path);
                    continue;
                }
                let name = format!("hdfs:///{path}");
                let version = format!("{} {}", status["length"], status["modificationTime"]);
                intake.once(&name, Some(&version), |intake| {
                    let file = client.get(&self.request(&path, "OPEN")?, intake.control())?;
                    self.reading.push(intake, &name, file.body()?)
                })?;
            }
        }
        Ok(())
    }
}

opaque_debug!(Hdfs);

impl Source for Hdfs {
    fn produces(&self) -> Result<Schema, BoxError> {
        Ok(documents::schema())
    }

    fn read(&self, intake: &mut Intake<'_>) -> Result<(), BoxError> {
        self.read_files(intake).map_err(http::at(&self.address))
    }

    fn is_divisible(&self) -> bool {
        true
    }
}
