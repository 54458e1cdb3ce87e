//! The sources and sinks of pipelines, and the catalog of their runs.
//!
//! Each that needs a library or a network has a feature of its own. Sources of documents give the
//! columns `document`, `media_type` and `text`.
//!
//! ```no_run
//! use rdfq_core::pipeline::Pipeline;
//! use rdfq_extract::{Layout, Sentences};
//! use rdfq_io::pipeline::{FileSink, Files};
//!
//! Pipeline::new()
//!     .with_source("notes", Files::new(["notes/"]))
//!     .with_stage("sentences", Sentences::new(), ["notes"])
//!     .with_sink("file", FileSink::new("sentences.jsonl", Layout::Rows), ["sentences"])
//!     .run()?;
//! # Ok::<_, rdfq_core::Error>(())
//! ```

/// For a type that holds a secret, or an address that may have one.
macro_rules! opaque_debug {
    ($name:ident) => {
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}

#[cfg(feature = "catalog")]
mod catalog;
#[cfg(feature = "endpoint")]
mod chat;
#[cfg(any(feature = "elasticsearch", feature = "mysql", feature = "postgres", feature = "sqlite"))]
mod columns;
#[cfg(feature = "web")]
mod crawler;
mod documents;
#[cfg(feature = "elasticsearch")]
mod elasticsearch;
#[cfg(feature = "feeds")]
mod feeds;
mod file_sink;
mod files;
#[cfg(feature = "endpoint")]
mod graph_store;
#[cfg(feature = "hdfs")]
mod hdfs;
mod r2rml;
mod rows;
#[cfg(feature = "s3")]
mod s3;
#[cfg(feature = "catalog")]
mod schedule;
#[cfg(any(feature = "mysql", feature = "postgres", feature = "sqlite"))]
pub(crate) mod sql;
#[cfg(feature = "web")]
mod web;

pub use crate::limits::Limits;
#[cfg(feature = "catalog")]
pub use catalog::Catalog;
#[cfg(feature = "endpoint")]
pub use chat::Chat;
pub use documents::read_documents;
#[cfg(feature = "elasticsearch")]
pub use elasticsearch::Elasticsearch;
#[cfg(feature = "feeds")]
pub use feeds::Feeds;
pub use file_sink::FileSink;
pub use files::Files;
#[cfg(feature = "endpoint")]
pub use graph_store::GraphStore;
#[cfg(feature = "hdfs")]
pub use hdfs::Hdfs;
pub use r2rml::R2rml;
pub use rows::rows_of;
#[cfg(feature = "s3")]
pub use s3::S3;
#[cfg(feature = "catalog")]
pub use schedule::Schedule;
#[cfg(feature = "mysql")]
pub use sql::mysql::MySql;
#[cfg(feature = "postgres")]
pub use sql::postgres::Postgres;
#[cfg(feature = "sqlite")]
pub use sql::sqlite::Sqlite;
#[cfg(feature = "web")]
pub use web::Pages;
