//! Documents in a bucket of S3, or of a store with its API.

use super::Limits;
use super::documents::{self, Reading};
use crate::http::{self, Client};
use rdfq_core::pipeline::{Intake, Schema, Source};
use rdfq_core::{BoxError, Error};
use rusty_s3::actions::ListObjectsV2;
use rusty_s3::{Bucket, Credentials, S3Action, UrlStyle};
use std::time::Duration;

/// Long enough for every retry of a request.
const SIGNED_FOR: Duration = Duration::from_secs(3600);

/// A source of the objects under a prefix, read as [`Files`](super::Files) are.
///
/// The keys come from `AWS_ACCESS_KEY_ID`, `AWS_SECRET_ACCESS_KEY` and `AWS_SESSION_TOKEN`. With
/// none, requests are anonymous. An object is fetched whole, so the limit on size applies to it.
#[derive(Clone)]
#[must_use]
pub struct S3 {
    bucket: String,
    prefix: String,
    endpoint: Option<String>,
    region: String,
    reading: Reading,
}

impl S3 {
    /// Reads the objects whose keys start with `prefix`. Each is named `s3://BUCKET/KEY`.
    pub fn new(bucket: &str, prefix: &str) -> Self {
        let region = crate::internal::variable("AWS_REGION").unwrap_or_else(|| "us-east-1".into());
        Self {
            bucket: bucket.into(),
            prefix: prefix.into(),
            endpoint: None,
            region,
            reading: Reading::default(),
        }
    }

    /// The address of a store other than Amazon's.
    pub fn with_endpoint(self, address: &str) -> Self {
        Self { endpoint: Some(address.into()), ..self }
    }

    /// The bucket's region. The default is `AWS_REGION`, or else `us-east-1`.
    pub fn with_region(self, region: &str) -> Self {
        Self { region: region.into(), ..self }
    }

    /// As [`Files::with_encoding`](super::Files::with_encoding).
    pub fn with_encoding(self, label: &str) -> Result<Self, Error> {
        Ok(Self { reading: self.reading.with_encoding(label)?, ..self })
    }

    /// The time-out, the retries, the size of an object and the names in a page of the listing.
    pub fn with_limits(mut self, limits: Limits) -> Self {
        self.reading.limits = limits;
        self
    }

    fn read_objects(&self, intake: &mut Intake<'_>) -> Result<(), BoxError> {
        let (address, style) = match &self.endpoint {
            Some(address) => (address.clone(), UrlStyle::Path),
            None => (format!("https://s3.{}.amazonaws.com", self.region), UrlStyle::VirtualHost),
        };
        let bucket =
            Bucket::new(http::address(&address)?, style, self.bucket.clone(), self.region.clone())?;
        let (keys, client) = (Credentials::from_env(), Client::new(self.reading.limits, 0));
        let lister = Client::new(self.reading.limits.for_listings(), 0);
        let mut listing = bucket.list_objects_v2(keys.as_ref());
        listing.with_prefix(&self.prefix);
        listing.with_max_keys(self.reading.limits.page_size);
        loop {
            let page = lister.get(&listing.sign(SIGNED_FOR), intake.control())?;
            let page = ListObjectsV2::parse_response(str::from_utf8(page.body()?)?)?;
            // A key that ends in a slash stands for a folder.
            for object in page.contents.iter().filter(|object| !object.key.ends_with('/')) {
                let name = format!("s3://{}/{}", self.bucket, object.key);
                intake.once(&name, object.etag.as_deref(), |intake| {
                    self.reading.limits.check_size(object.size.unwrap_or(0) as usize)?;
                    let address = bucket.get_object(keys.as_ref(), &object.key).sign(SIGNED_FOR);
                    self.reading.push(
                        intake,
                        &name,
                        client.get(&address, intake.control())?.body()?,
                    )
                })?;
            }
            let Some(token) = page.next_continuation_token else { return Ok(()) };
            listing.query_mut().remove("continuation-token");
            listing.with_continuation_token(token);
        }
    }
}

opaque_debug!(S3);

impl Source for S3 {
    fn produces(&self) -> Result<Schema, BoxError> {
        Ok(documents::schema())
    }

    fn read(&self, intake: &mut Intake<'_>) -> Result<(), BoxError> {
        self.read_objects(intake).map_err(http::at(&format!("s3://{}", self.bucket)))
    }

    fn is_divisible(&self) -> bool {
        true
    }
}
