//! The settings of each source.

use super::registry::optional;
use super::{Registry, Settings};
use rdfq_core::{BoxError, Error};
use rdfq_io::pipeline::{self as io, Limits};
use std::time::Duration;

pub(super) fn register(registry: Registry) -> Registry {
    let registry = registry
        .with_source("files", files)
        .with_source("graph", |settings| Ok(settings.graph("paths")?))
        .with_source("table", |settings| Ok(io::rows_of(&settings.graph("path")?)?));
    optional!(registry.with_source("pages", "web", |settings| {
        Ok(io::Pages::new(addresses(settings)?).with_limits(limits(settings)?))
    }));
    optional!(registry.with_source("feeds", "feeds", |settings| {
        let located = |feed: String| match feed.contains("://") {
            true => feed,
            false => settings.note_input(&feed).display().to_string(),
        };
        let feeds = io::Feeds::new(addresses(settings)?.into_iter().map(located));
        Ok(settings
            .apply("follow", feeds, io::Feeds::with_links_followed)?
            .with_limits(limits(settings)?))
    }));
    optional!(registry.with_source("sqlite", "sqlite", |settings| {
        let source =
            io::Sqlite::new(settings.input("path")?, &settings.require::<String>("query")?);
        Ok(source.with_types(is_typed(settings)?).with_limits(limits(settings)?))
    }));
    let registry = registry.with_source("r2rml", |settings| {
        let database = match settings.get::<String>("path")? {
            Some(_) => settings.input("path")?.display().to_string(),
            None => address(settings)?,
        };
        let source = io::R2rml::new(&database, &rdfq_io::load(settings.input("mapping")?)?)?;
        Ok(settings
            .apply("base", source, |it, base: String| it.with_base(base))?
            .with_limits(limits(settings)?))
    });
    optional!(registry.with_source("postgres", "postgres", |settings| {
        let source = io::Postgres::new(&address(settings)?, &settings.require::<String>("query")?);
        Ok(source.with_types(is_typed(settings)?).with_limits(limits(settings)?))
    }));
    optional!(registry.with_source("mysql", "mysql", |settings| {
        let source = io::MySql::new(&address(settings)?, &settings.require::<String>("query")?);
        let source = source.with_types(is_typed(settings)?);
        Ok(settings.apply("tls", source, io::MySql::with_tls)?.with_limits(limits(settings)?))
    }));
    optional!(registry.with_source("elasticsearch", "elasticsearch", |settings| {
        let (index, fields): (String, Vec<String>) =
            (settings.require("index")?, settings.require("fields")?);
        let source = io::Elasticsearch::new(&address(settings)?, &index, fields);
        let source =
            settings.try_apply("query", source, |it, query: String| it.with_query(&query))?;
        let header = settings.secret("authorization_env")?;
        Ok(header
            .iter()
            .fold(source, |it, header| it.with_authorization(header))
            .with_limits(limits(settings)?))
    }));
    optional!(registry.with_source("s3", "s3", |settings| {
        let prefix: String = settings.get("prefix")?.unwrap_or_default();
        let source = io::S3::new(&settings.require::<String>("bucket")?, &prefix);
        let source =
            settings.apply("endpoint", source, |it, address: String| it.with_endpoint(&address))?;
        let source =
            settings.apply("region", source, |it, region: String| it.with_region(&region))?;
        let source =
            settings.try_apply("encoding", source, |it, label: String| it.with_encoding(&label))?;
        Ok(source.with_limits(limits(settings)?))
    }));
    optional!(registry.with_source("hdfs", "hdfs", |settings| {
        let source = io::Hdfs::new(&address(settings)?, &settings.require::<String>("path")?);
        let source = settings.apply("user", source, |it, user: String| it.with_user(&user))?;
        let source =
            settings.secret("token_env")?.iter().fold(source, |it, token| it.with_token(token));
        let source =
            settings.try_apply("encoding", source, |it, label: String| it.with_encoding(&label))?;
        Ok(source.with_limits(limits(settings)?))
    }));
    registry
}

fn files(settings: &Settings<'_>) -> Result<io::Files, BoxError> {
    let paths: Vec<String> = settings.require("paths")?;
    paths.iter().for_each(|path| _ = settings.note_input(path));
    let files = io::Files::new(paths).with_folder(settings.context.folder);
    let files =
        files.with_limits(settings.apply("max_size", Limits::new(), Limits::with_max_size)?);
    Ok(settings.try_apply("encoding", files, |files, label: String| files.with_encoding(&label))?)
}

#[allow(dead_code, reason = "it depends on the features")]
pub(super) fn limits(settings: &Settings<'_>) -> Result<Limits, Error> {
    let limits = settings.try_apply("timeout", Limits::new(), |limits, seconds: f64| {
        let timeout =
            Duration::try_from_secs_f64(seconds).ok().filter(|_| seconds > 0.0 && seconds <= 1e6);
        let invalid =
            || Error::invalid_option("timeout", "it must be above 0 and at most a million seconds");
        Ok(limits.with_timeout(timeout.ok_or_else(invalid)?))
    })?;
    let limits = settings
        .apply("retries", limits, |it, n: u64| it.with_retries(n.try_into().unwrap_or(u32::MAX)))?;
    let limits =
        settings.apply("page_size", limits, |it, items: u64| it.with_page_size(items as usize))?;
    settings.apply("max_size", limits, Limits::with_max_size)
}

/// Those in `url`, and the one in the environment variable that `url_env` names.
fn addresses(settings: &Settings<'_>) -> Result<Vec<String>, Error> {
    let mut all: Vec<String> = settings.get("url")?.unwrap_or_default();
    let has_password = |address: &String| {
        let authority = address.split('/').nth(2).unwrap_or_default();
        authority.rsplit_once('@').is_some_and(|(user, _)| user.contains(':'))
            || address.contains("password=")
    };
    if all.iter().any(has_password) {
        let cause = "keep an address with a password in the environment, and name its variable in `url_env`";
        return Err(settings.error("url", cause));
    }
    all.extend(settings.secret("url_env")?);
    if all.is_empty() {
        Err(settings.error("url", "this needs `url` or `url_env`"))
    } else {
        Ok(all)
    }
}

#[allow(dead_code, reason = "it depends on the features")]
pub(super) fn address(settings: &Settings<'_>) -> Result<String, Error> {
    let [only] = addresses(settings)?
        .try_into()
        .map_err(|_| settings.error("url", "this takes one address"))?;
    Ok(only)
}

/// A template writes a text column as a string, while other steps may need it as text.
#[cfg(any(feature = "sqlite", feature = "postgres", feature = "mysql"))]
fn is_typed(settings: &Settings<'_>) -> Result<bool, Error> {
    Ok(settings.get("typed")?.unwrap_or(settings.context.feeds_template.get()))
}
