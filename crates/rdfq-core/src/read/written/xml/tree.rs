//! The elements of RDF/XML, with their places and the parts that they play.

use crate::read::problems::{Fault, excerpt};
use crate::read::written::splice::Span;
use crate::vocabulary::rdf;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// `rdf:RDF`
    Root,
    Node,
    Property,
    /// A property, by its `rdf:parseType`.
    Resource,
    Collection,
    Markup,
    WithinMarkup,
}

pub(super) struct Attribute {
    /// From its name to its closing quote.
    pub span: Span,
    /// Within the quotes.
    pub value: Span,
    pub name: String,
    /// With entities expanded.
    pub text: String,
    is_in_rdf: bool,
}

pub(super) struct Element {
    pub span: Span,
    pub name: Span,
    /// Empty, and at the end of `span`, for `<empty/>`.
    pub content: Span,
    pub attributes: Vec<Attribute>,
    pub role: Role,
    /// Whether its name is other than `rdf:Description`.
    pub is_typed: bool,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
}

pub(super) struct Tree<'t> {
    pub text: &'t str,
    pub elements: Vec<Element>,
    /// Those of the DOCTYPE, expanded.
    pub entities: FxHashMap<String, String>,
}

impl Attribute {
    pub fn is_rdf(&self, name: &str) -> bool {
        self.is_in_rdf && self.name.rsplit(':').next() == Some(name)
    }

    pub fn is_property(&self) -> bool {
        const SYNTAX: [&str; 11] = [
            "about",
            "annotation",
            "annotationNodeID",
            "bagID",
            "datatype",
            "ID",
            "nodeID",
            "parseType",
            "resource",
            "type",
            "version",
        ];
        !self.name.starts_with("xml")
            && !self.name.starts_with("its:")
            && !SYNTAX.iter().any(|it| self.is_rdf(it))
    }
}

impl Element {
    pub fn rdf(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|it| it.is_rdf(name))
    }

    /// The attribute that names the node which it is, or which it links to.
    pub fn identity(&self) -> Option<&Attribute> {
        let id = self.rdf("ID").filter(|_| self.role == Role::Node);
        ["about", "resource", "nodeID"].iter().find_map(|it| self.rdf(it)).or(id)
    }

    pub fn is_node(&self) -> bool {
        let describes =
            |it: &Attribute| it.is_property() || (it.is_rdf("type") && self.identity().is_some());
        matches!(self.role, Role::Node | Role::Resource) || self.attributes.iter().any(describes)
    }

    pub fn is_empty_tag(&self) -> bool {
        self.content.start == self.span.end
    }

    /// Where one more attribute would go.
    pub fn attributes_end(&self) -> usize {
        self.attributes.last().map_or(self.name.end, |it| it.span.end)
    }
}

impl<'t> Tree<'t> {
    pub fn parse(text: &'t str) -> Result<Self, Fault> {
        let mut plain = text.to_owned();
        crate::read::xml::entities::blank_comments(&mut plain);
        let mut tree = Self { text, elements: Vec::new(), entities: FxHashMap::default() };
        let (mut reader, mut open) = (Reader::from_str(&plain), None);
        loop {
            let start = reader.buffer_position() as usize;
            let event =
                reader.read_event().map_err(|it| Fault::new(start, excerpt(&it.to_string())))?;
            let span = start..reader.buffer_position() as usize;
            match event {
                Event::Start(tag) => open = Some(tree.push(&tag, span, open)),
                Event::Empty(tag) => _ = tree.push(&tag, span, open),
                Event::End(_) if let Some(at) = open => {
                    let element = &mut tree.elements[at];
                    (element.content.end, element.span.end, open) =
                        (span.start, span.end, element.parent);
                }
                Event::DocType(_) => tree.declare(&plain[span]),
                Event::Eof => return Ok(tree),
                _ => {}
            }
        }
    }

    fn declare(&mut self, doctype: &str) {
        for declaration in doctype.split("<!ENTITY").skip(1) {
            let (name, rest) =
                declaration.trim_start().split_once(char::is_whitespace).unwrap_or_default();
            let rest = rest.trim_start();
            if let Some(value) = rest.chars().next().and_then(|quote| rest.split(quote).nth(1)) {
                self.entities.insert(name.into(), self.expanded(value));
            }
        }
    }

    fn expanded(&self, written: &str) -> String {
        let entity = |name: &str| {
            self.entities
                .get(name)
                .map(String::as_str)
                .or(quick_xml::escape::resolve_xml_entity(name))
        };
        quick_xml::escape::unescape_with(written, entity).map_or(written.into(), Into::into)
    }

    fn push(&mut self, tag: &BytesStart<'_>, span: Span, parent: Option<usize>) -> usize {
        let (at, text) = (self.elements.len(), self.text);
        let span_of = |part: &[u8]| {
            let start = span.start + "<".len() + (part.as_ptr().addr() - tag.as_ptr().addr());
            start..start + part.len()
        };
        let attributes = tag.attributes().flatten().map(|it| {
            let (name, value) = (span_of(it.key.0), span_of(&it.value));
            let expanded = self.expanded(&text[value.clone()]);
            Attribute {
                span: name.start..value.end + 1,
                value,
                name: text[name].into(),
                text: expanded,
                is_in_rdf: false,
            }
        });
        let (name, content) = (span_of(tag.name().0), span.end..span.end);
        let (attributes, children, role) = (Vec::from_iter(attributes), Vec::new(), Role::Node);
        self.elements.push(Element {
            span,
            name: name.clone(),
            content,
            attributes,
            role,
            is_typed: true,
            parent,
            children,
        });
        parent.into_iter().for_each(|it| self.elements[it].children.push(at));

        let in_rdf = |name: &str| {
            self.namespace(at, name.split_once(':').map_or("", |it| it.0)) == Some(rdf::NAMESPACE)
        };
        let is_rdf = |local: &str| {
            text[name.clone()].rsplit(':').next() == Some(local) && in_rdf(&text[name.clone()])
        };
        let (is_root, is_typed) = (is_rdf("RDF"), !is_rdf("Description"));
        let marks = Vec::from_iter(self.elements[at].attributes.iter().map(|it| in_rdf(&it.name)));
        let outer = parent.map(|it| self.elements[it].role);
        let element = &mut self.elements[at];
        element.attributes.iter_mut().zip(marks).for_each(|(it, mark)| it.is_in_rdf = mark);
        element.is_typed = is_typed;
        element.role = match (outer, element.rdf("parseType").map(|it| &*it.text)) {
            (None, _) if is_root => Role::Root,
            (None | Some(Role::Root | Role::Property | Role::Collection), _) => Role::Node,
            (Some(Role::Markup | Role::WithinMarkup), _) => Role::WithinMarkup,
            (_, None) => Role::Property,
            (_, Some("Resource")) => Role::Resource,
            (_, Some("Collection")) => Role::Collection,
            _ => Role::Markup,
        };
        at
    }

    /// The element itself, and then those around it.
    pub fn ancestry(&self, element: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(element), |&it| self.elements[it].parent)
    }

    /// The attributes that hold in an element, the nearest first.
    pub fn inherited(&self, element: usize) -> impl Iterator<Item = &Attribute> {
        let all = self.ancestry(element).flat_map(|it| &self.elements[it].attributes);
        all.filter(|it| it.name.starts_with("xml"))
    }

    pub fn namespace(&self, element: usize, prefix: &str) -> Option<&str> {
        let declares = |it: &&Attribute| {
            it.name.strip_prefix("xmlns").map(|it| it.trim_start_matches(':')) == Some(prefix)
        };
        self.inherited(element).find(declares).map(|it| &*it.text)
    }

    /// The element that describes the value of a property, if one does.
    pub fn node_in(&self, property: usize) -> Option<usize> {
        let element = &self.elements[property];
        let nested = element.children.first().filter(|_| element.role == Role::Property);
        element.is_node().then_some(property).or(nested.copied())
    }
}
