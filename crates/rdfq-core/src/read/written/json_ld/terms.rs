//! What the contexts of a document say of its keys, whatever their scope. That is enough to tell its
//! nodes from its values. What they mean is the reader's business.

use crate::read::Options;
use crate::read::written::json::{Kind, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(super) struct Definition {
    pub id: String,
    /// The type that it gives to strings.
    pub coercion: Option<String>,
    pub containers: Vec<String>,
    pub is_reverse: bool,
    pub has_language: bool,
    pub has_context: bool,
}

#[derive(Default)]
pub(super) struct Terms {
    definitions: FxHashMap<String, Definition>,
    loaded: FxHashSet<String>,
    contexts: usize,
    /// Whether plain strings may be given a language.
    pub has_language: bool,
}

impl Definition {
    pub fn has(&self, container: &str) -> bool {
        self.containers.iter().any(|it| it == container)
    }

    /// Whether its values read as they would under a full IRI.
    pub fn is_plain(&self) -> bool {
        self.coercion.is_none() && !self.has_language && self.holds_values()
    }

    /// Whether it takes values, and not a map or a list of them.
    pub fn holds_values(&self) -> bool {
        !self.is_reverse && !self.has_context && self.containers.iter().all(|it| it == "@set")
    }
}

impl Terms {
    pub fn of(tree: &Tree<'_>, options: &Options) -> Self {
        let mut terms = Self::default();
        terms.read(tree, options);
        terms
    }

    fn read(&mut self, tree: &Tree<'_>, options: &Options) {
        for at in (0..tree.values.len()).filter(|&it| tree.key(it) == "@context") {
            self.contexts += 1;
            members(tree, at).into_iter().for_each(|it| self.read_context(tree, it, options));
        }
    }

    fn read_context(&mut self, tree: &Tree<'_>, context: usize, options: &Options) {
        if tree.values[context].kind == Kind::String && self.loaded.insert(tree.scalar(context)) {
            let bytes =
                options.context_loader.as_ref().and_then(|it| it.0(&tree.scalar(context)).ok());
            let text = String::from_utf8(bytes.unwrap_or_default()).unwrap_or_default();
            if let Ok(remote) = Tree::parse(&text, 0..text.len()) {
                self.contexts -= 1;
                self.read(&remote, options);
            }
        }
        for &term in &tree.values[context].children {
            let member = |key| tree.member(term, key);
            self.has_language |= tree.key(term) == "@language";
            let containers = member("@container").map_or(Vec::new(), |it| members(tree, it));
            let definition = Definition {
                id: tree.scalar(member("@id").unwrap_or(term)),
                coercion: member("@type").map(|it| tree.scalar(it)),
                containers: containers.into_iter().map(|it| tree.scalar(it)).collect(),
                is_reverse: member("@reverse").is_some(),
                has_language: member("@language").is_some(),
                has_context: member("@context").is_some(),
            };
            self.definitions.entry(tree.key(term).into()).or_insert(definition);
        }
    }

    pub fn get(&self, key: &str) -> Option<&Definition> {
        self.definitions.get(key).filter(|_| !key.starts_with('@'))
    }

    /// The keyword that a key stands for, or else the key.
    pub fn keyword<'a>(&'a self, key: &'a str) -> &'a str {
        self.get(key).map(|it| &*it.id).filter(|it| it.starts_with('@')).unwrap_or(key)
    }

    /// Whether a key means the same everywhere.
    pub fn is_uniform(&self) -> bool {
        self.contexts <= 1
    }

    /// The key to write for a keyword.
    pub fn alias<'a>(&'a self, keyword: &'a str) -> &'a str {
        let aliases = self.definitions.iter().filter(|it| it.1.id == keyword && self.is_uniform());
        aliases.map(|it| &**it.0).min().unwrap_or(keyword)
    }

    /// With a prefix, if the document has one for it.
    pub fn compact(&self, iri: &str) -> String {
        let prefixes = self.definitions.iter().filter(|(name, it)| {
            self.is_uniform()
                && it.is_plain()
                && it.id.ends_with(['/', '#'])
                && !name.contains(['@', ':'])
        });
        let short = prefixes.filter_map(|(prefix, it)| {
            let local =
                iri.strip_prefix(&*it.id).filter(|it| !it.is_empty() && !it.contains('/'))?;
            Some(format!("{prefix}:{local}")).filter(|it| self.get(it).is_none())
        });
        short.min_by_key(|it| (it.len(), it.clone())).unwrap_or_else(|| iri.into())
    }
}

/// The values of an array, or else the value itself.
pub(super) fn members(tree: &Tree<'_>, value: usize) -> Vec<usize> {
    if tree.values[value].kind == Kind::Array {
        tree.values[value].children.clone()
    } else {
        vec![value]
    }
}
