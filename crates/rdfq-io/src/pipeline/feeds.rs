//! The entries of RSS and Atom feeds.

use super::Limits;
use super::crawler::{Crawler, name_of};
use super::documents::{self, HTML, PLAIN};
use crate::address::without_secrets;
use crate::{compression, http};
use feed_rs::model::{Entry, Feed, Text};
use rdfq_core::pipeline::{Intake, Schema, Source, Type};
use rdfq_core::{BoxError, Control};
use regex::Regex;
use std::io::Read;
use std::sync::LazyLock;
use url::Url;

/// A tag, such as `<br>` or `<img src="a.png">`. "a < b" and `<ada@example.org>` are none.
static TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"</?[a-zA-Z][a-zA-Z0-9]*(\s[^<>]*)?/?>").expect("it is valid"));

/// A source with a document for each entry of some feeds, and also its `title` and when it was
/// `published`.
///
/// A document is named by the entry's link, or else its id. A feed that cannot be read is rejected.
#[derive(Clone)]
#[must_use]
pub struct Feeds {
    feeds: Vec<String>,
    follows_links: bool,
    limits: Limits,
}

impl Feeds {
    /// Reads these feeds, each an `http://` or `https://` address or the path of a file.
    pub fn new(feeds: impl IntoIterator<Item: Into<String>>) -> Self {
        let feeds = feeds.into_iter().map(Into::into).collect();
        Self { feeds, follows_links: false, limits: Limits::new() }
    }

    /// Whether an entry's text is the page that it links to, fetched as [`Pages`](super::Pages)
    /// does, or what the feed itself says, which is the default.
    ///
    /// A link to a private address is refused, unless the feed is on the same host.
    pub fn with_links_followed(self, follows_links: bool) -> Self {
        Self { follows_links, ..self }
    }

    /// The time-out, the retries and the size of a feed or a page.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    fn parse(&self, place: &str, crawler: &Crawler, control: &Control) -> Result<Feed, BoxError> {
        let (mut bytes, address) = (Vec::new(), http::address(place).ok());
        match &address {
            Some(address) => bytes.extend(crawler.fetch(address, control)?.body()?),
            None => {
                let file = compression::open(std::fs::File::open(place)?, None, |_| {})?;
                file.take(self.limits.max_size.saturating_add(1)).read_to_end(&mut bytes)?;
            }
        }
        self.limits.check_size(bytes.len())?;
        let base = address.map(|address| without_secrets(address.as_str()));
        // Its own ids for entries that have none would be random.
        let parser =
            feed_rs::parser::Builder::new().base_uri(base).id_generator(|_, _, _| String::new());
        Ok(parser.build().parse(&bytes[..]).map_err(|cause| format!("this is no feed: {cause}"))?)
    }
}

opaque_debug!(Feeds);

impl Source for Feeds {
    fn produces(&self) -> Result<Schema, BoxError> {
        Ok(documents::schema().with("title", Type::Text).with("published", Type::Text))
    }

    fn read(&self, intake: &mut Intake<'_>) -> Result<(), BoxError> {
        let mut crawler = Crawler::new(self.limits);
        for place in &self.feeds {
            let name = if place.contains("://") { without_secrets(place) } else { place.clone() };
            let entries = match self.parse(place, &crawler, intake.control()) {
                Ok(feed) => feed.entries,
                Err(reason) => intake.reject(&name, reason).map(|()| Vec::new())?,
            };
            let named = http::address(place).or_else(|_| Url::parse("file:///"))?;
            for entry in &entries {
                let link = link(entry);
                let id = Some(entry.id.clone()).filter(|id| !id.is_empty());
                let document = link.as_ref().map(name_of).or(id).unwrap_or_else(|| name.clone());
                let published = entry.published.or(entry.updated).map(|time| time.to_rfc3339());
                let followed = link.filter(|_| self.follows_links);
                let version = followed.as_ref().map(|_| format!("{:?}", entry.updated));
                intake.once(&document, version.as_deref(), |intake| {
                    let [media_type, text] = match &followed {
                        Some(link) => crawler.page(link, &named, intake.control())?,
                        None => own_text(entry).ok_or("the entry has no text")?,
                    };
                    let title = entry.title.as_ref().map(plain).into();
                    let document = document.as_str().into();
                    Ok(intake.push([
                        document,
                        media_type.into(),
                        text.into(),
                        title,
                        published.into(),
                    ])?)
                })?;
            }
        }
        Ok(())
    }
}

fn link(entry: &Entry) -> Option<Url> {
    let pages =
        entry.links.iter().filter(|link| link.rel.as_deref().is_none_or(|rel| rel == "alternate"));
    pages.filter_map(|link| http::address(&link.href).ok()).next()
}

/// The media type and the text of its content, or else its summary, or else its title.
fn own_text(entry: &Entry) -> Option<[String; 2]> {
    let content = entry.content.iter().filter_map(|it| Some((&it.content_type, it.body.as_ref()?)));
    let others = [&entry.summary, &entry.title].into_iter().flatten();
    let mut texts = content.chain(others.map(|text| (&text.content_type, &text.content)));
    let (kind, text) = texts.find(|(_, text)| !text.trim().is_empty())?;
    // RSS does not say whether a description is HTML.
    let is_html = kind.to_string().contains("html") || TAG.is_match(text);
    // Some feeds escape their HTML twice.
    let once = Some(html_escape::decode_html_entities(text))
        .filter(|it| !TAG.is_match(text) && it.contains("</"));
    let is_html = is_html || once.is_some();
    Some([if is_html { HTML } else { PLAIN }.into(), once.map_or_else(|| text.clone(), Into::into)])
}

fn plain(title: &Text) -> String {
    html_escape::decode_html_entities(TAG.replace_all(&title.content, "").trim()).into_owned()
}
