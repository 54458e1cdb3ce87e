//! A model's files, from a folder or from the hub.

use crate::http;
use crate::internal::variable;
use crate::limits::{Failure, Limits};
use rdfq_core::{BoxError, Control};
use std::path::{Path, PathBuf};
use std::time::Duration;

const LARGEST: u64 = 4 << 30;
const LONGEST_DOWNLOAD: Duration = Duration::from_secs(3600);

/// The folder that holds the model, once any of these files that it lacks has been downloaded.
pub(super) fn folder_of(model: &Path, files: &[&str]) -> Result<PathBuf, BoxError> {
    if model.is_dir() {
        return Ok(model.into());
    }
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    let name = model.to_str().and_then(|name| name.split_once('/'));
    let name = name.filter(|(owner, name)| is_part(owner) && is_part(name));
    let (owner, name) = name.ok_or("it is neither a folder nor a name such as OWNER/MODEL")?;
    let home = || Some(std::env::home_dir()?.join(".cache/rdfq"));
    let cache = variable("RDFQ_CACHE").map(PathBuf::from).or_else(home).ok_or("set RDFQ_CACHE")?;
    let folder = cache.join("models").join(model);
    std::fs::create_dir_all(&folder)?;
    let hub = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
    for file in files.iter().copied().filter(|file| !folder.join(file).exists()) {
        tracing::info!(model = %model.display(), file, "downloading");
        let address = http::under(&hub, [owner, name, "resolve", "main", file])?;
        let fetched =
            Limits::new().retry(&Control::new(), || download(&address, &folder.join(file)));
        fetched.map_err(http::at(address.as_str()))?;
    }
    Ok(folder)
}

fn download(address: &url::Url, path: &Path) -> Result<(), Failure> {
    let agent: ureq::Agent = http::config().timeout_global(Some(LONGEST_DOWNLOAD)).build().into();
    let authorized = |request: ureq::RequestBuilder<_>, token| {
        request.header("Authorization", format!("Bearer {token}"))
    };
    let request = variable("HF_TOKEN").into_iter().fold(agent.get(address.as_str()), authorized);
    let mut body = request
        .call()
        .map_err(http::failure)?
        .into_body()
        .into_with_config()
        .limit(LARGEST)
        .reader();
    let saved = crate::save(path, |out| std::io::copy(&mut body, out).map(drop));
    saved.map_err(|cause| Failure::Passing(cause.into(), None))
}
