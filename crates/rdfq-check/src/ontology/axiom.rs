//! The axioms that constrain properties, read as their authors meant them.

use super::sources::{Name, Sources};
use super::words::*;
use rdfq_core::internal::rdf;
use std::collections::{BTreeMap, BTreeSet};

/// What an axiom asks of a property. Several classes or datatypes are alternatives.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Demand {
    Link,
    Literal,
    Datatype(Vec<Name>),
    Domain(Vec<Name>),
    Range(Vec<Name>),
    /// So many values, of this class or datatype if one is named.
    AtMost(usize, Option<Name>),
    AtLeast(usize, Option<Name>),
    /// No two entities share a value of the property, and of each of these others.
    Key(Vec<Name>),
    /// No entity has one value for both the property and this other one.
    Apart(Name),
}

#[derive(Clone, Debug)]
pub struct Axiom {
    pub property: Name,
    /// The class, often a restriction, to whose members it is confined.
    pub within: Option<Name>,
    pub demand: Demand,
    /// Whether a common vocabulary states it, so that no data puts it in doubt.
    pub is_common: bool,
}

impl Axiom {
    /// The classes in which its test must place entities.
    pub(super) fn classes(&self) -> impl Iterator<Item = Name> {
        let named = match &self.demand {
            Demand::Domain(classes) | Demand::Range(classes) => classes.as_slice(),
            Demand::AtMost(_, class) | Demand::AtLeast(_, class) => class.as_slice(),
            _ => &[],
        };
        named.iter().copied().chain(self.within)
    }
}

/// The axioms about the properties that are `is_stated` in the data, in the order of their
/// properties. A least number of values is asked of the others too.
pub(super) fn read(sources: &Sources, is_stated: &dyn Fn(Name) -> bool) -> Vec<Axiom> {
    let mut reader = Reader { sources, is_stated, axioms: BTreeMap::new() };
    reader.characteristics();
    reader.domains_and_ranges();
    reader.cardinalities();
    reader.keys_and_disjointness();
    let axioms = &reader.axioms;
    // Who declares a common property anew, as the other kind, means it.
    let is_overruled = |property, demand: &Demand| {
        let opposite = match demand {
            Demand::Link => Demand::Literal,
            Demand::Literal => Demand::Link,
            _ => return false,
        };
        axioms.contains_key(&(property, None, opposite))
    };
    let axioms =
        axioms.iter().filter(|&(it, &is_common)| !(is_common && is_overruled(it.0, &it.2)));
    axioms
        .map(|(&(property, within, ref demand), &is_common)| Axiom {
            property,
            within,
            demand: demand.clone(),
            is_common,
        })
        .collect()
}

struct Reader<'a> {
    sources: &'a Sources,
    is_stated: &'a dyn Fn(Name) -> bool,
    axioms: BTreeMap<(Name, Option<Name>, Demand), bool>,
}

impl Reader<'_> {
    fn add(&mut self, property: Name, within: Option<Name>, demand: Demand, is_common: bool) {
        if (self.is_stated)(property) || matches!(demand, Demand::AtLeast(..)) {
            *self.axioms.entry((property, within, demand)).or_default() |= is_common;
        }
    }

    fn characteristics(&mut self) {
        for (class, demand) in [
            (OBJECT_PROPERTY, Demand::Link),
            (DATATYPE_PROPERTY, Demand::Literal),
            (FUNCTIONAL, Demand::AtMost(1, None)),
            (INVERSE_FUNCTIONAL, Demand::Key(Vec::new())),
        ] {
            let Some(class) = self.sources.named(class) else { continue };
            for property in self.sources.subjects(rdf::TYPE, class) {
                if (self.is_stated)(property) {
                    let is_common = self.sources.is_common(property, rdf::TYPE, class);
                    self.add(property, None, demand.clone(), is_common);
                }
            }
        }
    }

    /// Two domains make an intersection in RDFS, but those who write them nearly always mean either.
    fn domains_and_ranges(&mut self) {
        let sources = self.sources;
        for side in [DOMAIN, RANGE] {
            let properties = sources.pairs(side).into_iter().map(|it| it.0);
            for property in BTreeSet::from_iter(properties.filter(|&it| (self.is_stated)(it))) {
                let stated = sources.values(property, side);
                let is_common = stated.iter().all(|&it| sources.is_common(property, side, it));
                match self.alternatives(stated) {
                    Some(classes) if side == RANGE => {
                        self.range(property, None, classes, is_common)
                    }
                    Some(classes) => self.add(property, None, Demand::Domain(classes), is_common),
                    None => {}
                }
            }
        }
        for (restriction, filler) in sources.pairs(ALL_VALUES_FROM) {
            for property in sources.values(restriction, ON_PROPERTY) {
                if let Some(classes) = self.alternatives(vec![filler]) {
                    self.range(property, Some(restriction), classes, false);
                }
            }
        }
    }

    fn range(&mut self, property: Name, within: Option<Name>, range: Vec<Name>, is_common: bool) {
        let is = |class| self.sources.is_instance(property, class);
        let is_link = !is(DATATYPE_PROPERTY) && !is(ANNOTATION_PROPERTY);
        if range.iter().all(|&it| self.is_datatype(it)) {
            if !is(OBJECT_PROPERTY) {
                self.add(property, within, Demand::Literal, is_common);
                self.add(property, within, Demand::Datatype(range), is_common);
            }
        } else {
            if is_link && range.iter().all(|&it| self.is_class(it)) {
                self.add(property, within, Demand::Link, is_common);
            }
            self.add(property, within, Demand::Range(range), is_common);
        }
    }

    fn cardinalities(&mut self) {
        let sources = self.sources;
        for (name, is_least, is_most) in [
            ("cardinality", true, true),
            ("qualifiedCardinality", true, true),
            ("minCardinality", true, false),
            ("minQualifiedCardinality", true, false),
            ("maxCardinality", false, true),
            ("maxQualifiedCardinality", false, true),
        ] {
            for (restriction, number) in sources.pairs(&format!("{OWL}{name}")) {
                let Ok(number) = sources.text(number).trim().parse() else { continue };
                let counted = [ON_CLASS, ON_DATA_RANGE].map(|it| sources.values(restriction, it));
                let counted = counted.concat().pop().filter(|&it| !self.is_everything(it));
                let counted = counted.filter(|&it| sources.text(it) != LITERAL);
                let least = (is_least && number > 0).then_some(Demand::AtLeast(number, counted));
                let most = is_most.then_some(Demand::AtMost(number, counted));
                for property in sources.values(restriction, ON_PROPERTY) {
                    for demand in least.iter().chain(&most) {
                        self.add(property, Some(restriction), demand.clone(), false);
                    }
                }
            }
        }
    }

    fn keys_and_disjointness(&mut self) {
        let sources = self.sources;
        for (class, list) in sources.pairs(HAS_KEY) {
            if let Some((&first, others)) = sources.list(list).split_first() {
                self.add(first, Some(class), Demand::Key(others.to_vec()), false);
            }
        }
        let mut pairs = sources.pairs(PROPERTY_DISJOINT_WITH);
        for set in sources.instances(ALL_DISJOINT_PROPERTIES) {
            let members = sources.items(set, MEMBERS);
            pairs.extend(members.iter().flat_map(|&a| members.iter().map(move |&b| (a, b))));
        }
        for (a, b) in pairs.into_iter().filter(|(a, b)| a != b) {
            self.add(a, None, Demand::Apart(b), false);
            self.add(b, None, Demand::Apart(a), false);
        }
    }

    /// The named classes in `open` and in its unions, unless one of them may hold anything.
    fn alternatives(&self, mut open: Vec<Name>) -> Option<Vec<Name>> {
        let mut seen = BTreeSet::new();
        while let Some(class) = open.pop() {
            if seen.insert(class) && !self.sources.is_iri(class) {
                let parts = self.sources.items(class, UNION_OF);
                open.extend((!parts.is_empty()).then_some(parts)?);
            }
        }
        seen.retain(|&it| self.sources.is_iri(it));
        let is_open = seen.is_empty() || seen.iter().any(|&it| self.is_everything(it));
        (!is_open).then(|| seen.into_iter().collect())
    }

    fn is_everything(&self, class: Name) -> bool {
        [THING, RESOURCE].contains(&self.sources.text(class))
    }

    fn is_datatype(&self, name: Name) -> bool {
        let iri = self.sources.text(name);
        let of_rdf = ["langString", "dirLangString", "PlainLiteral", "XMLLiteral", "HTML", "JSON"];
        iri == LITERAL
            || iri.starts_with(XSD)
            || iri.strip_prefix(RDF).is_some_and(|it| of_rdf.contains(&it))
            || self.sources.is_instance(name, DATATYPE)
    }

    /// schema.org's `Text` and `Date` are classes by declaration, and stand for literals.
    fn is_class(&self, name: Name) -> bool {
        let sources = self.sources;
        let types = sources.data().property_named(rdf::TYPE).zip(name.node());
        let has_members = types.is_some_and(|(types, it)| !types.by_object().get(it).is_empty());
        let is_declared = [CLASS, RDFS_CLASS].iter().any(|it| sources.is_instance(name, it))
            && !sources.text(name).contains("://schema.org/")
            && sources.values(name, SUB_CLASS_OF).iter().all(|&it| !self.is_datatype(it));
        !self.is_datatype(name) && (has_members || is_declared)
    }
}
