//! The parameters of SHACL Core.

use super::{Flaw, Read, Reader, vocabulary};
use crate::expression::Expression;
use crate::model::{Comparison, Constraint, NODE_KINDS, Order, Shape, Target, sh};
use crate::pattern::Pattern;
use rdfq_core::internal::{Value, rdfs, xsd};
use rdfq_core::path::{Path, internal::Walk};
use rdfq_core::{Term, TermKind};
use std::collections::{BTreeMap, BTreeSet};

impl Reader<'_> {
    /// The constraint that one value of a parameter states, if any. A target goes into the shape.
    pub(super) fn parameter(
        &mut self,
        shape: &mut Shape,
        name: &str,
        value: Term,
    ) -> Read<Option<Constraint>> {
        use Constraint as C;
        let id = &shape.id;
        let wrong = |what| self.wrong(name, &value, what);
        let range = |order| match value.kind() {
            TermKind::Literal => Ok(C::Range(order, value.clone())),
            _ => Err(wrong("a literal")),
        };
        if ["datatype", "nodeKind", "in", "languageIn", "values"].contains(&name)
            || name.starts_with("min")
            || name.starts_with("max")
        {
            self.one(id, name)?;
        }
        if shape.path.is_none() && vocabulary::NEED_A_PATH.contains(&name) {
            return Err(format!("sh:{name} needs a sh:path").into());
        }
        let kind = |term: &Term| {
            NODE_KINDS
                .into_iter()
                .find(|kind| sh(kind) == *term)
                .ok_or_else(|| wrong("a node kind"))
        };
        Ok(Some(match name {
            "target" | "targetNode" | "targetClass" | "targetSubjectsOf" | "targetObjectsOf"
            | "targetWhere" => return self.target(shape, name, value).map(|()| None),
            "rule" => return self.rule(shape, &value).map(|()| None),
            "class" if self.is_list(&value) => C::ClassIn(self.iris(name, &value)?),
            "class" => C::Class(self.iri(name, &value)?),
            "datatype" if self.is_list(&value) => C::DatatypeIn(self.iris(name, &value)?),
            "datatype" => C::Datatype(self.iri(name, &value)?),
            "nodeKind" if self.is_list(&value) => {
                C::NodeKindIn(self.list(&value)?.iter().map(kind).collect::<Read<_>>()?)
            }
            "nodeKind" => C::NodeKind(kind(&value)?),
            "rootClass" => C::RootClass(self.iris(name, &value)?),
            "minCount" => C::MinCount(self.count(name, &value)?),
            "maxCount" => C::MaxCount(self.count(name, &value)?),
            "minLength" => C::MinLength(self.count(name, &value)?),
            "maxLength" => C::MaxLength(self.count(name, &value)?),
            "minListLength" => C::MinListLength(self.count(name, &value)?),
            "maxListLength" => C::MaxListLength(self.count(name, &value)?),
            "minExclusive" => range(Order::Above)?,
            "minInclusive" => range(Order::AtLeast)?,
            "maxInclusive" => range(Order::AtMost)?,
            "maxExclusive" => range(Order::Below)?,
            "pattern" if value.datatype() != Some(xsd::STRING) => return Err(wrong("a string")),
            "pattern" => {
                let flags = self.one(id, "flags")?;
                C::Pattern(Pattern::new(value.text(), flags.as_ref().map_or("", Term::text))?)
            }
            "languageIn" => C::LanguageIn(self.list(&value)?),
            "uniqueLang" if self.is_set(id, name)? => C::UniqueLang,
            "singleLine" if self.is_set(id, name)? => C::SingleLine,
            "uniqueMembers" if self.is_set(id, name)? => C::UniqueMembers,
            "reificationRequired" if self.is_set(id, name)? => {
                Self::on_one_property(shape, name, C::ReificationRequired)?
            }
            "reifierShape" => {
                Self::on_one_property(shape, name, C::ReifierShape(self.refer(&value)?))?
            }
            "uniqueValuesFor" => C::UniqueValuesFor(self.iris(name, &value)?),
            "equals" => self.comparison(Comparison::Equals, name, &value)?,
            "disjoint" => self.comparison(Comparison::Disjoint, name, &value)?,
            "subsetOf" => self.comparison(Comparison::SubsetOf, name, &value)?,
            "lessThan" => self.comparison(Comparison::Before(Order::Below), name, &value)?,
            "lessThanOrEquals" => {
                self.comparison(Comparison::Before(Order::AtMost), name, &value)?
            }
            "not" => C::Not(self.refer(&value)?),
            "and" => C::And(self.refer_to_all(&value)?),
            "or" => C::Or(self.refer_to_all(&value)?),
            "xone" => C::Xone(self.refer_to_all(&value)?),
            "node" => C::Node(self.refer(&value)?),
            "someValue" => C::SomeValue(self.refer(&value)?),
            "memberShape" => C::MemberShape(self.refer(&value)?),
            "nodeByExpression" if value.kind() == TermKind::Iri => {
                C::NodeByExpression(self.refer(&value)?)
            }
            "nodeByExpression" => {
                return Err(Flaw::Unsupported(format!("sh:{name} is supported only with an IRI")));
            }
            "property" if self.all(&value, "path").is_empty() => {
                return Err(wrong("a shape with a sh:path"));
            }
            "property" => C::Property(self.refer(&value)?),
            "qualifiedMinCount" | "qualifiedMaxCount" => {
                let Some(own) = self.one(id, "qualifiedValueShape")? else { return Ok(None) };
                let shapes = [vec![own.clone()], self.siblings(id, &own)?].concat();
                let shapes = shapes.iter().map(|shape| self.refer(shape)).collect::<Read<_>>()?;
                let count = self.count(name, &value)?;
                C::Qualified { shapes, is_max: name == "qualifiedMaxCount", count }
            }
            "closed" if value == sh("ByTypes") || self.is_set(id, name)? => {
                self.closed(id, &value)?
            }
            "hasValue" => C::HasValue(value),
            "in" => C::In(self.list(&value)?),
            "sparql" => C::Sparql(self.sparql_constraint(shape, &value)?.into()),
            "expression" => C::Expression(self.computation(name, value)?.into()),
            "values" => C::Values(self.computation(name, value)?.into()),
            _ if vocabulary::is_for_shapes(name) => return Ok(None),
            _ => return Err(Flaw::Unsupported(format!("sh:{name} is not supported"))),
        }))
    }

    fn wrong(&self, name: &str, value: &Term, what: &str) -> Flaw {
        format!("sh:{name} must be {what}, not {}", self.names.turtle(value)).into()
    }

    fn iri(&self, name: &str, value: &Term) -> Read<Term> {
        match value.kind() {
            TermKind::Iri => Ok(value.clone()),
            _ => Err(self.wrong(name, value, "an IRI")),
        }
    }

    /// One IRI, or a list of them.
    fn iris(&self, name: &str, value: &Term) -> Read<Vec<Term>> {
        let members = if self.is_list(value) { self.list(value)? } else { vec![value.clone()] };
        members.iter().map(|member| self.iri(name, member)).collect()
    }

    fn count(&self, name: &str, value: &Term) -> Read<u64> {
        let is_number = matches!(Value::of(value.as_ref()), Value::Number(_));
        let count = value.text().parse().ok().filter(|_| is_number);
        count.ok_or_else(|| self.wrong(name, value, "a whole number"))
    }

    fn on_one_property(shape: &Shape, name: &str, constraint: Constraint) -> Read<Constraint> {
        let property = shape.path.as_ref().and_then(Path::as_property);
        property
            .map(|_| constraint)
            .ok_or(format!("sh:{name} needs one property as sh:path").into())
    }

    fn comparison(&self, comparison: Comparison, name: &str, value: &Term) -> Read<Constraint> {
        let path = self.path(value, &mut 0).map_err(|_| self.wrong(name, value, "a path"))?;
        Ok(match (comparison, path) {
            (Comparison::Equals, Path::Property(other)) => Constraint::Equals(other),
            (Comparison::Disjoint, Path::Property(other)) => Constraint::Disjoint(other),
            (Comparison::Before(order), Path::Property(other)) => Constraint::Before(order, other),
            (_, path) => Constraint::Compare(comparison, path),
        })
    }

    fn target(&mut self, shape: &mut Shape, name: &str, value: Term) -> Read<()> {
        let is_blank = value.kind() == TermKind::Blank;
        match name {
            "target" => shape.selectors.extend(self.custom_target(shape, &value)?),
            "targetWhere" => {
                let filter = Expression::Filter(self.refer(&value)?, Expression::EveryNode.into());
                shape.selectors.push(filter);
            }
            "targetNode" if is_blank && self.is_computed(&value) => {
                shape.selectors.push(self.computation(name, value)?.expression);
            }
            "targetNode" => shape.targets.push(Target::Node(value)),
            "targetClass" => shape.targets.push(Target::Class(self.iri(name, &value)?)),
            // Published shapes put paths here, and the rest of them is worth checking.
            _ if is_blank => {
                return Err(Flaw::Unsupported(format!("sh:{name} takes a property, not a path")));
            }
            "targetSubjectsOf" => shape.targets.push(Target::SubjectsOf(self.iri(name, &value)?)),
            _ => shape.targets.push(Target::ObjectsOf(self.iri(name, &value)?)),
        }
        Ok(())
    }

    fn listed_properties(&self, shape: &Term) -> Vec<Term> {
        self.all(shape, "property").iter().flat_map(|it| self.all(it, "path")).collect()
    }

    fn closed(&self, shape: &Term, how: &Term) -> Read<Constraint> {
        let ignored = self.one(shape, "ignoredProperties")?;
        let ignored = ignored.map_or(Ok(Vec::new()), |list| self.list(&list))?;
        if *how != sh("ByTypes") {
            return Ok(Constraint::Closed([ignored, self.listed_properties(shape)].concat()));
        }
        let by_class = self.properties_by_class.get_or_init(|| self.allowed_by_class().into());
        Ok(Constraint::ClosedByTypes(ignored, by_class.clone()))
    }

    /// What the shapes of a class list, with those of its superclasses and of their `sh:node`.
    fn allowed_by_class(&self) -> BTreeMap<Term, BTreeSet<Term>> {
        let [subclass, target] = [Term::iri(rdfs::SUB_CLASS_OF), sh("targetClass")];
        let targeted = self.objects_of(&target);
        let classes = self.subjects_of(&subclass).into_iter().chain(self.classes.clone());
        let steps =
            vec![subclass.into(), Path::Inverse(Box::new(target.into())), sh("node").into()];
        let walk = Walk::new(&Path::ZeroOrMore(Path::Alternative(steps).into()), self.store());
        let allowed = |class: Term| {
            let shapes = walk.ends(self.store().id(&class).as_slice(), self.store());
            (class, shapes.iter().flat_map(|&id| self.listed_properties(&self.term(id))).collect())
        };
        classes.chain(targeted).map(allowed).collect()
    }

    pub(super) fn objects_of(&self, property: &Term) -> Vec<Term> {
        let index = self.store().property_named(property.text());
        index.iter().flat_map(|it| it.by_object().groups()).map(|(id, _)| self.term(id)).collect()
    }

    fn siblings(&self, shape: &Term, own: &Term) -> Read<Vec<Term>> {
        let is_disjoint = self.is_set(shape, "qualifiedValueShapesDisjoint")?;
        let Some(start) = self.store().id(shape).filter(|_| is_disjoint) else { return Ok(vec![]) };
        let [property, qualified] = ["property", "qualifiedValueShape"].map(|p| Path::from(sh(p)));
        let path =
            Path::Sequence(vec![Path::Inverse(property.clone().into()), property, qualified]);
        let ends = Walk::new(&path, self.store()).ends(&[start], self.store());
        Ok(ends.into_iter().map(|id| self.term(id)).filter(|other| other != own).collect())
    }
}
