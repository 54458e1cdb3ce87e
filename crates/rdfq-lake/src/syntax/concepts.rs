//! Entities, relationships and their constraints.

use super::{Name, Parser, written};
use crate::concepts::{Axiom, Card, Claim, Concept, ConceptId};
use crate::selection::{Constant, Domain, OPERATORS, Pattern, Test, is_decimal};
use rdfq_core::internal::list;
use rdfq_core::{Error, Term};

impl Parser<'_> {
    pub(super) fn entity(&mut self) -> Result<(), Error> {
        let name = self.name("the entity's name")?;
        let attributes =
            if self.cursor.peek("(") { self.list(Self::attribute)? } else { Vec::new() };
        self.declare(name, attributes, Vec::new())
    }

    pub(super) fn relationship(&mut self) -> Result<(), Error> {
        let name = self.name("the relationship's name")?;
        let roles = self.list(|parser| {
            let (entity, start) = parser.known_entity()?;
            let own = (parser.model.concepts[entity].name.clone(), start);
            Ok((if parser.cursor.keyword("AS") { parser.name("a role")? } else { own }, entity))
        })?;
        if roles.len() < 2 {
            return Err(self.cursor.error_at(name.1, "a relationship needs at least two entities"));
        }
        let has_attributes = self.cursor.keyword("WITH");
        let attributes = if has_attributes { self.list(Self::attribute)? } else { Vec::new() };
        self.declare(name, attributes, roles)
    }

    fn declare(
        &mut self,
        name: Name,
        attributes: Vec<(Name, Option<Domain>)>,
        roles: Vec<(Name, ConceptId)>,
    ) -> Result<(), Error> {
        self.refuse_repeat(&name, self.model.concepts.iter().map(|concept| &*concept.name))?;
        let parts: Vec<_> =
            roles.iter().map(|it| &it.0).chain(attributes.iter().map(|it| &it.0)).collect();
        for (position, part) in parts.iter().enumerate() {
            self.refuse_repeat(part, parts[..position].iter().map(|(name, _)| &**name))?;
        }
        self.model.concepts.push(Concept {
            name: name.0,
            attributes: attributes.into_iter().map(|((name, _), domain)| (name, domain)).collect(),
            roles: roles.into_iter().map(|((name, _), entity)| (name, entity)).collect(),
            mappings: Vec::new(),
        });
        Ok(())
    }

    fn attribute(&mut self) -> Result<(Name, Option<Domain>), Error> {
        let name = self.name("an attribute")?;
        if self.cursor.peek(",") || self.cursor.peek(")") || self.cursor.keyword("text") {
            return Ok((name, None));
        }
        if self.cursor.keyword("IN") {
            let values = self.list(|parser| Ok(parser.name("a value")?.0))?;
            return Ok((name, Some(Domain::OneOf(values))));
        }
        let (domain, start) = self.name("a domain, `,` or `)`")?;
        let known = Domain::NAMED.map(|(name, _)| name).into_iter().chain(["text"]);
        let position = self.find("domain", &(domain.to_ascii_lowercase(), start), known)?;
        Ok((name, Domain::NAMED.get(position).map(|(_, domain)| domain.clone())))
    }

    fn known_entity(&mut self) -> Result<(ConceptId, usize), Error> {
        let (entity, start) = self.concept("entity")?;
        match &self.model.concepts[entity] {
            concept if concept.roles.is_empty() => Ok((entity, start)),
            concept => Err(self.cursor.error_at(start, format!("{} is no entity", concept.name))),
        }
    }

    fn name_of(&self, concept: ConceptId) -> String {
        written(&self.model.concepts[concept].name)
    }

    pub(super) fn axiom(&mut self, kind: &str, start: usize) -> Result<(), Error> {
        self.cursor.expect("(")?;
        let (arguments, claim) = match kind {
            "unique" | "notnull" => self.of_attributes(kind == "unique")?,
            "card" => self.card()?,
            "check" => self.condition()?,
            _ => {
                let (one, _) = self.known_entity()?;
                self.cursor.expect(",")?;
                let (other, _) = self.known_entity()?;
                let claim = if kind == "subset" { Claim::Subset } else { Claim::Disjoint };
                (format!("{}, {}", self.name_of(one), self.name_of(other)), claim(one, other))
            }
        };
        self.cursor.expect(")")?;
        let before = self.identifiers_in_use();
        self.model.axioms.push(Axiom { text: format!("{kind}({arguments})"), claim });
        if self.identifiers_in_use() != before {
            let cause = "this changes what identifies an entity that is already mapped; move it above the MAP";
            return Err(self.cursor.error_at(start, cause));
        }
        Ok(())
    }

    fn identifiers_in_use(&self) -> Vec<Option<Vec<String>>> {
        let mapped =
            self.model.concepts.iter().enumerate().filter(|(_, it)| !it.mappings.is_empty());
        let entities = mapped.flat_map(|(id, it)| it.roles.iter().map(|role| role.1).chain([id]));
        entities.map(|concept| self.model.identity(concept)).collect()
    }

    fn of_attributes(&mut self, is_unique: bool) -> Result<(String, Claim), Error> {
        let attribute = |parser: &mut Self| parser.name("an attribute");
        let names = if is_unique { self.some(attribute)? } else { vec![attribute(self)?] };
        self.cursor.expect(",")?;
        let (concept, _) = if is_unique { self.known_entity()? } else { self.concept("concept")? };
        self.find_attributes(concept, &names)?;
        let mut names: Vec<_> = names.into_iter().map(|(name, _)| name).collect();
        let listed = names.iter().map(|name| written(name)).collect::<Vec<_>>().join(", ");
        let listed = if names.len() > 1 { format!("({listed})") } else { listed };
        let claim = if is_unique {
            Claim::Unique(concept, names)
        } else {
            Claim::NotNull(concept, names.remove(0))
        };
        Ok((format!("{listed}, {}", self.name_of(concept)), claim))
    }

    /// A comparison with a constant or another attribute, or a pattern.
    fn condition(&mut self) -> Result<(String, Claim), Error> {
        let mut names = vec![self.name("an attribute")?];
        let operator = OPERATORS.into_iter().find(|(symbol, _)| self.cursor.accept(symbol));
        if operator.is_none() && !self.cursor.keyword("MATCHES") {
            return Err(self.cursor.expected("a comparison or MATCHES"));
        }
        let start = self.cursor.position();
        let (right, test) = match (operator, self.cursor.string()?) {
            (None, None) => return Err(self.cursor.expected("a quoted pattern")),
            (None, Some(pattern)) => {
                let refuse = |_| self.cursor.error_at(start, "this is no regular expression");
                (
                    Term::string(&pattern).to_string(),
                    Some(Test::Mismatches(Pattern(regex::Regex::new(&pattern).map_err(refuse)?))),
                )
            }
            (Some(operator), Some(text)) => {
                (Term::string(&text).to_string(), Some(Test::Fails(operator, Constant::Text(text))))
            }
            (Some(operator), None) => {
                match self.name("a number, text in quotes or an attribute")? {
                    (number, _) if is_decimal(&number) => {
                        (number.clone(), Some(Test::Fails(operator, Constant::Number(number))))
                    }
                    other => {
                        names.push(other);
                        (written(&names[1].0), None)
                    }
                }
            }
        };
        self.cursor.expect(",")?;
        let (concept, _) = self.concept("concept")?;
        self.find_attributes(concept, &names)?;
        let (left, symbol) = (names.remove(0).0, operator.map_or("MATCHES", |it| it.0));
        let text = format!("{} {symbol} {right}, {}", written(&left), self.name_of(concept));
        Ok(match (test, operator) {
            (Some(test), _) => (text, Claim::Never(concept, left, test)),
            (None, operator) => (
                text,
                Claim::Compares(
                    concept,
                    [left, names.remove(0).0],
                    operator.unwrap_or(OPERATORS[3]),
                ),
            ),
        })
    }

    fn find_attributes(&self, concept: ConceptId, names: &[Name]) -> Result<(), Error> {
        let what = format!("attribute of {} called", self.name_of(concept));
        names.iter().try_for_each(|name| {
            self.find(&what, name, self.model.attributes(concept).into_iter()).map(drop)
        })
    }

    fn card(&mut self) -> Result<(String, Claim), Error> {
        let (entity, start) = self.known_entity()?;
        let named = self.cursor.keyword("AS").then(|| self.name("a role")).transpose()?;
        self.cursor.expect(",")?;
        let (relationship, _) = self.concept("relationship")?;
        let roles = &self.model.concepts[relationship].roles;
        let names = roles.iter().map(|(name, _)| &**name);
        let named_role = named.as_ref().map(|name| self.find("role", name, names)).transpose()?;
        let fits = |&role: &usize| {
            self.model.is_a(entity, roles[role].1) && named_role.is_none_or(|named| named == role)
        };
        let (of_entity, of_relationship) = (self.name_of(entity), self.name_of(relationship));
        let role = match (0..roles.len()).filter(fits).collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            [] => Err(format!("{of_entity} has no such part in {of_relationship}")),
            ref several => {
                let options =
                    several.iter().map(|&role| format!("{of_entity} AS {}", roles[role].0));
                Err(format!("say which part is meant: {}", list(options, "or")))
            }
        };
        let role = role.map_err(|cause| self.cursor.error_at(start, cause))?;
        let min = self
            .bound()?
            .ok_or_else(|| self.cursor.error_at(start, "the minimum must be a number"))?;
        let max = self.bound()?;
        let role_name =
            named.map(|(name, _)| format!(" AS {}", written(&name))).unwrap_or_default();
        let most = max.map_or("n".into(), |max| max.to_string());
        let arguments = format!("{of_entity}{role_name}, {of_relationship}, {min}, {most}");
        Ok((arguments, Claim::Card(Card { entity, relationship, role, min, max })))
    }

    fn bound(&mut self) -> Result<Option<usize>, Error> {
        self.cursor.expect(",")?;
        if self.cursor.keyword("n") || self.cursor.accept("*") {
            return Ok(None);
        }
        let error = self.cursor.expected("a whole number or n");
        self.cursor.word("a whole number or n")?.parse().map(Some).map_err(|_| error)
    }
}
