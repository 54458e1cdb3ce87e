//! Pages on the web.

use super::crawler::{Crawler, name_of};
use super::{Limits, documents};
use crate::http;
use rdfq_core::BoxError;
use rdfq_core::pipeline::{Intake, Schema, Source};

/// A source of web pages, each named by its address.
///
/// It obeys each site's robots.txt, with its `Crawl-delay`, as the agent `rdfq`. A page that is
/// forbidden or cannot be had is rejected. With a catalog every page is fetched again, and only one
/// that has changed goes on.
#[derive(Clone)]
#[must_use]
pub struct Pages {
    addresses: Vec<String>,
    limits: Limits,
}

impl Pages {
    /// Reads these pages, and follows no link.
    pub fn new(addresses: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { addresses: addresses.into_iter().map(Into::into).collect(), limits: Limits::new() }
    }

    /// The time-out, the retries and the size of a page.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }
}

opaque_debug!(Pages);

impl Source for Pages {
    fn produces(&self) -> Result<Schema, BoxError> {
        self.addresses
            .iter()
            .try_for_each(|it| http::address(it).map(drop).map_err(http::at(it)))?;
        Ok(documents::schema())
    }

    fn read(&self, intake: &mut Intake<'_>) -> Result<(), BoxError> {
        let mut crawler = Crawler::new(self.limits);
        for address in &self.addresses {
            let address = http::address(address)?;
            let name = name_of(&address);
            intake.once(&name, None, |intake| {
                let [media_type, text] = crawler.page(&address, &address, intake.control())?;
                Ok(intake.push([&*name, &media_type, &text].map(Into::into))?)
            })?;
        }
        Ok(())
    }
}
