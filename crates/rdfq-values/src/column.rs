//! The facts of one property, and evidence against them.

use crate::Check;
use crate::data::Cell;
use crate::names::words_of;
use rdfq_check::{
    Context, Edit, Evidence, Links, Meaning, Node, Property, Role, Site, Term, Triple,
};
use rdfq_core::internal::{stand_ins, xsd};
use std::collections::BTreeMap;
use std::hash::Hash;

pub(crate) struct Column<'a> {
    pub context: &'a Context,
    pub node: Node,
    pub name: String,
    /// Those of its name, in lower case.
    pub words: Vec<String>,
    pub role: Role,
    pub by_subject: Links<'a>,
    pub by_object: Links<'a>,
    pub stand_ins: Vec<Node>,
    pub distinct: usize,
}

impl<'a> Column<'a> {
    pub fn new(context: &'a Context, property: Property<'a>) -> Option<Self> {
        let (node, store) = (property.node(), context.graph().store());
        Some(Self {
            context,
            node,
            name: context.name(node),
            words: words_of(&context.bare_name(node)).map(str::to_lowercase).collect(),
            role: context.role(node)?,
            by_subject: property.by_subject(),
            by_object: property.by_object(),
            stand_ins: stand_ins(store, store.property(node)?),
            distinct: property.by_object().groups().count(),
        })
    }

    pub fn len(&self) -> usize {
        self.by_subject.keys().len()
    }

    pub fn is_named(&self, words: &[&str]) -> bool {
        self.words.iter().any(|it| words.contains(&&**it))
    }

    /// Whether its values are shared, and stand for sorts or places.
    pub fn is_grouping(&self) -> bool {
        matches!(self.role, Role::Category | Role::Name | Role::Link | Role::Code)
            && 2 * self.distinct <= self.len()
    }

    fn is_real(&self, value: Node) -> bool {
        !self.stand_ins.contains(&value) && !self.context.is_placeholder(value)
    }

    /// Each value that is not missing in disguise, with the entities that have it.
    pub fn values(&self) -> impl Iterator<Item = (Node, &'a [Node])> {
        self.by_object.groups().filter(|it| self.is_real(it.0))
    }

    /// The values that are strings.
    pub fn texts(&self) -> impl Iterator<Item = (Node, &'a str)> {
        let values = self.values().filter(|it| self.context.meaning(it.0) == Meaning::Text);
        values.map(|(value, _)| (value, self.context.text(value)))
    }

    pub fn uses(&self, value: Node) -> usize {
        self.by_object.get(value).len()
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.values().flat_map(|(value, entities)| entities.iter().map(move |&it| (it, value)))
    }

    pub fn cells_with(&self, value: Node) -> impl Iterator<Item = Cell> + use<'a> {
        self.by_object.get(value).iter().map(move |&entity| (entity, value))
    }

    pub fn grouped_by(&self, other: &Column<'_>) -> BTreeMap<Option<Node>, Vec<Cell>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        self.cells().for_each(|cell| groups.entry(other.of(cell.0)).or_default().push(cell));
        groups
    }

    /// The value of an entity that has just one.
    pub fn of(&self, entity: Node) -> Option<Node> {
        match *self.by_subject.get(entity) {
            [value] if self.is_real(value) => Some(value),
            _ => None,
        }
    }

    pub fn number(&self, value: Node) -> Option<f64> {
        match self.context.meaning(value) {
            Meaning::Number(number) if number.is_finite() => Some(number),
            _ => None,
        }
    }

    /// `text` with the datatype or the language of `model`, or as a string if it does not fit that.
    pub fn like(&self, model: Node, text: &str) -> Term {
        let datatype = self.context.datatype(model).unwrap_or(xsd::STRING);
        match self.context.language(model) {
            Some(language) => Term::tagged(text, language),
            None if Meaning::of(text, datatype) == Meaning::IllTyped => Term::string(text),
            None => Term::typed(text, datatype),
        }
    }

    pub fn fact(&self, (entity, value): Cell) -> Triple {
        self.context.triple([entity, self.node, value])
    }

    /// Evidence against a cell, which is wrong with this `chance`.
    pub fn doubt(&self, check: Check, claim: &str, cell: Cell, chance: f64) -> Evidence {
        let doubt = Evidence::new(check.name(), claim).at(Site::Value(self.fact(cell)));
        doubt.with_severity(check.severity()).with_estimate(chance)
    }

    /// `doubt`, with the fix that gives the cell the `new` value, if that is known.
    pub fn mended(&self, doubt: Evidence, cell: Cell, new: Option<Term>) -> Evidence {
        let edit = new.map(|new| Edit::replace(self.fact(cell), new));
        edit.into_iter().fold(doubt, Evidence::with_edit)
    }

    /// Evidence against the column, or one of its values, for a fault that is made throughout and so
    /// takes one decision.
    pub fn habit(
        &self,
        case: &Case,
        value: Option<Node>,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Evidence {
        let site =
            Site::Column(self.context.term(self.node), value.map(|it| self.context.term(it)));
        let doubt =
            Evidence::new(case.check.name(), &case.claim).at(site).with_estimate(case.chance);
        edits.into_iter().fold(doubt.with_reason(&case.reason), Evidence::with_edit)
    }

    /// Evidence against each of `cells`.
    pub fn doubts(&self, cells: impl IntoIterator<Item = Cell>, case: &Case) -> Vec<Evidence> {
        let doubt = |cell| {
            let doubt = self.doubt(case.check, &case.claim, cell, case.chance);
            self.mended(doubt.with_reason(&case.reason), cell, case.new.clone())
        };
        cells.into_iter().map(doubt).collect()
    }
}

/// What there is to say against a value.
pub(crate) struct Case {
    pub check: Check,
    /// One sentence for all with this cause.
    pub claim: String,
    pub reason: String,
    pub chance: f64,
    pub new: Option<Term>,
}

/// The item with the greatest total weight, the least of equals, and that weight.
pub(crate) fn commonest<T: Ord + Hash>(
    items: impl IntoIterator<Item = (T, usize)>,
) -> Option<(T, usize)> {
    let mut totals = rustc_hash::FxHashMap::<T, usize>::default();
    items.into_iter().for_each(|(item, weight)| *totals.entry(item).or_default() += weight);
    totals.into_iter().max_by(|a, b| a.1.cmp(&b.1).then_with(|| b.0.cmp(&a.0)))
}
