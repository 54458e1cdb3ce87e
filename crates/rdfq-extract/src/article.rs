//! The text of a web page, without its menus, adverts and markup.

use crate::tokens::single_spaced;
use dom_query::{Document, NodeRef};
use dom_smoothie::Readability;
use rdfq_core::BoxError;
use rdfq_core::pipeline::{Output, Row, RowStage, Schema, Type};

/// Browsers stop nesting here too, and scoring a page takes time in the square of its depth.
pub(crate) const DEEPEST: usize = 512;
const BLOCKS: &str = "address article aside blockquote caption dd details div dl dt figcaption figure \
    footer h1 h2 h3 h4 h5 h6 header hr li main ol p pre section summary table td th tr ul";
const UNREAD: [&str; 6] = ["head", "noscript", "script", "style", "svg", "template"];

/// Replaces HTML in `text` by its article's paragraphs, with an empty line between them, and adds
/// `title`.
///
/// The article is chosen as Mozilla's Readability does. A row whose `media_type` is set and is not
/// HTML passes as it is. A page that has no text, or is nested deeper than 512, is rejected.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Article;

impl Article {
    /// The stage, which has no options.
    pub fn new() -> Self {
        Self
    }
}

impl RowStage for Article {
    fn requires(&self) -> Schema {
        Schema::new().with("text", Type::Text)
    }

    fn adds(&self) -> Schema {
        Schema::new().with("title", Type::Text).with("text", Type::Text)
    }

    fn keeps(&self, column: &str) -> bool {
        column != "media_type"
    }

    fn process(&self, row: Row<'_>, out: &mut Output<'_>) -> Result<(), BoxError> {
        let (html, title) = (row.text("text")?, row.get("title"));
        if row.get("media_type").as_text().is_some_and(|kind| !kind.contains("html")) {
            return Ok(out.extend(row, [title.clone(), row.get("text").clone()])?);
        }
        let page = Document::from(html);
        let mut text = paragraphs(page.root())?;
        let mut heading = None;
        // A fragment, such as a feed's entry, is all article.
        if page.select("head > *, nav, header, footer, aside").exists() {
            let article = Readability::with_document(page, None, None)?.parse();
            let article = article.map_err(|_| "the page has no article")?;
            text = paragraphs(Document::from(article.content).root())?;
            heading = Some(article.title).filter(|title| !title.is_empty());
        }
        if text.is_empty() {
            return Err("the page has no text".into());
        }
        let title = if title.is_null() { heading.into() } else { title.clone() };
        Ok(out.extend(row, [title, text.into()])?)
    }
}

fn paragraphs(root: NodeRef<'_>) -> Result<String, BoxError> {
    let mut blocks = vec![String::new()];
    gather(root, 0, &mut blocks)?;
    let blocks = blocks.iter().map(|block| single_spaced(block));
    Ok(blocks.filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n"))
}

fn gather(node: NodeRef<'_>, depth: usize, blocks: &mut Vec<String>) -> Result<(), BoxError> {
    if depth > DEEPEST {
        return Err(format!("the page is nested deeper than {DEEPEST} elements").into());
    }
    let name = node.node_name().unwrap_or_default();
    let block = blocks.last_mut().expect("there is always one");
    if node.is_text() {
        block.push_str(&node.text());
    } else if &*name == "br" {
        block.push(' ');
    } else if !UNREAD.contains(&&*name) && !is_footnote_mark(node, &name) {
        let is_block = BLOCKS.split_whitespace().any(|block| block == &*name);
        blocks.extend(is_block.then(String::new));
        node.children_it(false).try_for_each(|child| gather(child, depth + 1, blocks))?;
        blocks.extend(is_block.then(String::new));
    }
    Ok(())
}

/// Such as `[12]`, which would join the end of one sentence to the start of the next.
fn is_footnote_mark(node: NodeRef<'_>, name: &str) -> bool {
    name == "sup" && node.text().trim().strip_prefix('[').is_some_and(|rest| rest.ends_with(']'))
}
