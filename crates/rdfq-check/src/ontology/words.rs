//! The IRIs in which axioms are stated.

macro_rules! iris {
    ($namespace:literal: $($constant:ident = $name:literal),* $(,)?) => {
        $(pub(super) const $constant: &str = concat!($namespace, $name);)*
    };
}

iris!("http://www.w3.org/2000/01/rdf-schema#":
    DATATYPE = "Datatype", DOMAIN = "domain", LITERAL = "Literal", RANGE = "range",
    RDFS_CLASS = "Class", RESOURCE = "Resource", SUB_CLASS_OF = "subClassOf",
    SUB_PROPERTY_OF = "subPropertyOf",
);

iris!("http://www.w3.org/2002/07/owl#":
    ALL_DISJOINT_CLASSES = "AllDisjointClasses", ALL_DISJOINT_PROPERTIES = "AllDisjointProperties",
    ALL_VALUES_FROM = "allValuesFrom", ANNOTATION_PROPERTY = "AnnotationProperty",
    CLASS = "Class", COMPLEMENT_OF = "complementOf", DATATYPE_PROPERTY = "DatatypeProperty",
    DISJOINT_UNION_OF = "disjointUnionOf", DISJOINT_WITH = "disjointWith",
    EQUIVALENT_CLASS = "equivalentClass", EQUIVALENT_PROPERTY = "equivalentProperty",
    FUNCTIONAL = "FunctionalProperty", HAS_KEY = "hasKey", INTERSECTION_OF = "intersectionOf",
    INVERSE_FUNCTIONAL = "InverseFunctionalProperty", INVERSE_OF = "inverseOf",
    MEMBERS = "members", NAMED_INDIVIDUAL = "NamedIndividual", NOTHING = "Nothing",
    OBJECT_PROPERTY = "ObjectProperty", ON_CLASS = "onClass", ON_DATA_RANGE = "onDataRange",
    ON_PROPERTY = "onProperty", OWL = "", PROPERTY_DISJOINT_WITH = "propertyDisjointWith",
    SYMMETRIC = "SymmetricProperty", THING = "Thing", UNION_OF = "unionOf",
);

iris!("http://www.w3.org/1999/02/22-rdf-syntax-ns#": RDF = "");
iris!("http://www.w3.org/2001/XMLSchema#": ANY_URI = "anyURI", XSD = "");
