//! The list of checks.

rdfq_check::checks! {
    MistypedNamespace = "mistyped-namespace", Error, "A known term in a namespace that is nearly right";
    UnknownTerm = "unknown-term", Error, "A term that its vocabulary does not have";
    MisspeltTerm = "misspelt-term", Warning, "A rare property or class one slip away from a common one";
    IllTyped = "ill-typed", Error, "A value that its datatype does not allow";
    MisfitCell = "misfit-cell", Hint, "A cell that lacks the type of the rest of its column";
    InvalidLanguageTag = "invalid-language-tag", Error, "A language tag that is not well formed";
    OuterWhiteSpace = "outer-white-space", Warning, "Text that starts or ends with white space";
    ControlCharacter = "control-character", Warning, "Text with a control character other than a tab or a line end";
    GarbledText = "garbled-text", Warning, "Text or an IRI that was decoded in the wrong encoding";
    HtmlEntity = "html-entity", Warning, "Plain text or an IRI with an HTML entity";
    Placeholder = "placeholder", Warning, "A value that only says that the value is missing";
    MissingScheme = "missing-scheme", Error, "A web or mail address whose scheme is missing or broken";
    InvisibleCharacter = "invisible-character", Error, "An IRI with a character that cannot be seen";
    InvalidIri = "invalid-iri", Error, "An IRI that is not well formed in some other way";
    RelativeIri = "relative-iri", Hint, "A file with relative IRIs and no base";
    MisspeltLink = "misspelt-link", Warning, "A link to an undescribed IRI one slip away from a described one";
    DanglingLink = "dangling-link", Hint, "A link to an undescribed IRI in one of the data's own namespaces";
    ReplacedLink = "replaced-link", Warning, "A link to an IRI that the data says is replaced";
    DeprecatedLink = "deprecated-link", Hint, "A link to an IRI that is deprecated, and has no single successor";
    SelfLoop = "self-loop", Error, "An entity that is directly above itself in a hierarchy";
    Cycle = "cycle", Warning, "Entities that are above each other in a hierarchy";
    MissingInverse = "missing-inverse", Warning, "A link with no link back, where nearly all have one";
    LabelClash = "label-clash", Error, "Two preferred SKOS labels in one language, or one label in two roles";
    SharedIdentifier = "shared-identifier", Warning, "Entities that share an identifier: a duplicate or a wrong link";
    SharedMatch = "shared-match", Hint, "Concepts that are each the exact match of one other concept";
    Skipped = "skipped", Error, "Broken input that the reader passed over";
    ShortRow = "short-row", Warning, "A row with fewer cells than the header";
    UnknownLanguage = "unknown-language", Warning, "A language tag of two letters that names no language";
    LiteralForLink = "literal-for-link", Error, "A literal where a link belongs";
    LinkForLiteral = "link-for-literal", Warning, "A link where a literal belongs";
    WrongDatatype = "wrong-datatype", Warning, "A literal that is not of its property's datatype";
    OutsideDomain = "outside-domain", Error, "A property on an entity that cannot be in its domain";
    OutsideRange = "outside-range", Error, "A link to an entity that cannot be in its property's range";
    UnexpectedClass = "unexpected-class", Hint, "An entity whose classes are unrelated to a domain or a range";
    DisjointClasses = "disjoint-classes", Error, "An entity in two disjoint classes";
    DisjointProperties = "disjoint-properties", Error, "One value for two disjoint properties";
    EmptyClass = "empty-class", Error, "A class that can have no member";
    TooManyValues = "too-many-values", Error, "More values than a functional property or a cardinality allows";
    TooFewValues = "too-few-values", Hint, "Fewer values than a cardinality asks for";
    SharedKey = "shared-key", Warning, "Entities that share a key which the ontology states";
    SameAndDifferent = "same-and-different", Error, "Entities that are stated to be both the same and different";
    DoubtfulAxiom = "doubtful-axiom", Warning, "An axiom that most of its uses break";
    DeprecatedTerm = "deprecated-term", Warning, "A use of a deprecated class or property";
    MixedNamespaces = "mixed-namespaces", Warning, "Both the http and the https form of schema.org";
    SharedLabel = "shared-label", Hint, "Concepts of one scheme with the same preferred label";
    MissingLanguage = "missing-language", Hint, "A concept with no preferred label in a language that nearly all have";
    TopConceptWithParent = "top-concept-with-parent", Warning, "A top concept that has a broader one in its scheme";
    RelatedInHierarchy = "related-in-hierarchy", Warning, "A concept that is related to one above it";
    RedundantBroader = "redundant-broader", Hint, "A broader link that other links imply";
    OrphanConcept = "orphan-concept", Hint, "A concept with no link to another, where nearly all have one";
    MappingClash = "mapping-clash", Error, "Mappings between two concepts that exclude each other";
    RepeatedObservation = "repeated-observation", Error, "Observations of a cube that agree in every dimension";
    MissingDimension = "missing-dimension", Error, "An observation that lacks a dimension of its cube";
    UnlistedCode = "unlisted-code", Error, "A code that is not in its dimension's list";
}

impl Check {
    /// Whether its fixes, as a rule, only spell the same thing rightly.
    pub(crate) fn keeps_meaning(self) -> bool {
        matches!(
            self,
            Self::MistypedNamespace
                | Self::IllTyped
                | Self::InvalidLanguageTag
                | Self::OuterWhiteSpace
                | Self::ControlCharacter
                | Self::GarbledText
                | Self::HtmlEntity
                | Self::InvisibleCharacter
                | Self::InvalidIri
        )
    }
}
