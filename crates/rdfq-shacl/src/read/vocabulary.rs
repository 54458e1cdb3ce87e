//! The properties in SHACL's namespace that we know. Any other may ask for a check that we lack.

use super::Reader;
use crate::model::SH;

pub(super) const NEED_A_PATH: [&str; 6] =
    ["minCount", "maxCount", "lessThan", "lessThanOrEquals", "uniqueLang", "values"];

/// Those that are checked, and those that ask for no check.
const FOR_SHAPES: &str = "agentInstruction and class closed codeIdentifier datatype deactivated \
    declare defaultValue description disjoint equals expression flags group hasValue \
    ignoredProperties in intent labelTemplate languageIn lessThan lessThanOrEquals maxCount \
    maxExclusive maxInclusive maxLength maxListLength memberShape message minCount minExclusive \
    minInclusive minLength minListLength name node nodeByExpression nodeKind nodeValidator not \
    optional or order parameter path pattern prefixes property propertyValidator qualifiedMaxCount \
    qualifiedMinCount qualifiedValueShape qualifiedValueShapesDisjoint reificationRequired \
    reifierShape rootClass rule severity shape singleLine someValue sparql subsetOf uniqueLang \
    uniqueMembers uniqueValuesFor unit validator values xone";

/// Those of paths, queries, rules, expressions, graphs and reports.
const FOR_OTHERS: &str = "alternativePath annotationProperty annotationValue annotationVarName ask \
    bodyExpression condition conformanceDisallows conforms construct count detail distinct else entailment exists \
    filterShape focusNode if intersection inversePath minus namespace nodes object oneOrMorePath \
    predicate prefix result resultAnnotation resultMessage resultPath resultSeverity returnType \
    select shapesGraph shapesGraphWellFormed sourceConstraint sourceConstraintComponent sourceShape \
    sparqlExpr subject suggestedShapesGraph then union value zeroOrMorePath zeroOrOnePath";

pub(super) fn is_for_shapes(name: &str) -> bool {
    FOR_SHAPES.split(' ').any(|known| known == name)
}

impl Reader<'_> {
    /// Those of shapes are left out, since each is a flaw of its shape.
    pub(super) fn unknown_properties(&self) -> Vec<String> {
        let unknown = self.graph.properties().filter_map(|property| {
            let name = property.text().strip_prefix(SH)?;
            let is_known = is_for_shapes(name) || FOR_OTHERS.split(' ').any(|known| known == name);
            let subjects = (!is_known).then(|| self.subjects_of(&property))?;
            subjects.iter().any(|it| !self.positions.contains_key(it)).then(|| name.to_owned())
        });
        unknown.collect()
    }
}
