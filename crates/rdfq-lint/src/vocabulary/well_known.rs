//! The terms of the well-known vocabularies, as their specifications list them.

use crate::namespaces::SCHEMA_ORG;

/// Each prefix and namespace with its terms, deprecated ones and reserved names of inverses included.
pub(super) const WELL_KNOWN: &[(&str, &str, &str)] = &[
    (
        "rdf",
        "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
        "Alt Bag CompoundLiteral HTML JSON List PlainLiteral Property PropositionForm Seq \
         Statement XMLLiteral dirLangString direction first langRange langString language nil \
         object predicate propositionFormObject propositionFormPredicate propositionFormSubject \
         reifies rest subject type value",
    ),
    (
        "rdfs",
        "http://www.w3.org/2000/01/rdf-schema#",
        "Class Container ContainerMembershipProperty Datatype Literal Proposition Resource \
         comment domain isDefinedBy label member range seeAlso subClassOf subPropertyOf",
    ),
    (
        "owl",
        "http://www.w3.org/2002/07/owl#",
        "AllDifferent AllDisjointClasses AllDisjointProperties Annotation AnnotationProperty \
         AsymmetricProperty Axiom Class DataRange DatatypeProperty DeprecatedClass \
         DeprecatedProperty FunctionalProperty InverseFunctionalProperty IrreflexiveProperty \
         NamedIndividual NegativePropertyAssertion Nothing ObjectProperty Ontology \
         OntologyProperty ReflexiveProperty Restriction SymmetricProperty Thing \
         TransitiveProperty allValuesFrom annotatedProperty annotatedSource annotatedTarget \
         assertionProperty backwardCompatibleWith bottomDataProperty bottomObjectProperty \
         cardinality complementOf datatypeComplementOf deprecated differentFrom disjointUnionOf \
         disjointWith distinctMembers equivalentClass equivalentProperty hasKey hasSelf hasValue \
         imports incompatibleWith intersectionOf inverseOf maxCardinality maxQualifiedCardinality \
         members minCardinality minQualifiedCardinality onClass onDataRange onDatatype \
         onProperties onProperty oneOf priorVersion propertyChainAxiom propertyDisjointWith \
         qualifiedCardinality rational real sameAs someValuesFrom sourceIndividual \
         targetIndividual targetValue topDataProperty topObjectProperty unionOf versionIRI \
         versionInfo withRestrictions",
    ),
    (
        "xsd",
        "http://www.w3.org/2001/XMLSchema#",
        "ENTITIES ENTITY ID IDREF IDREFS NCName NMTOKEN NMTOKENS NOTATION Name QName \
         anyAtomicType anySimpleType anyType anyURI assertion base64Binary boolean byte date \
         dateTime dateTimeStamp dayTimeDuration decimal double duration enumeration \
         explicitTimezone float fractionDigits gDay gMonth gMonthDay gYear gYearMonth hexBinary \
         int integer language length long maxExclusive maxInclusive maxLength minExclusive \
         minInclusive minLength negativeInteger nonNegativeInteger nonPositiveInteger \
         normalizedString pattern positiveInteger precisionDecimal short string time token \
         totalDigits unsignedByte unsignedInt unsignedLong unsignedShort whiteSpace \
         yearMonthDuration",
    ),
    (
        "skos",
        "http://www.w3.org/2004/02/skos/core#",
        "Collection Concept ConceptScheme OrderedCollection altLabel broadMatch broader \
         broaderTransitive changeNote closeMatch definition editorialNote exactMatch example \
         hasTopConcept hiddenLabel historyNote inScheme mappingRelation member memberList \
         narrowMatch narrower narrowerTransitive notation note prefLabel related relatedMatch \
         scopeNote semanticRelation topConceptOf",
    ),
    (
        "dc",
        "http://purl.org/dc/elements/1.1/",
        "contributor coverage creator date description format identifier language publisher \
         relation rights source subject title type",
    ),
    (
        "dcterms",
        "http://purl.org/dc/terms/",
        "Agent AgentClass BibliographicResource Box DCMIType DDC FileFormat Frequency IMT ISO3166 \
         ISO639-2 ISO639-3 Jurisdiction LCC LCSH LicenseDocument LinguisticSystem Location \
         LocationPeriodOrJurisdiction MESH MediaType MediaTypeOrExtent MethodOfAccrual \
         MethodOfInstruction NLM Period PeriodOfTime PhysicalMedium PhysicalResource Point Policy \
         ProvenanceStatement RFC1766 RFC3066 RFC4646 RFC5646 RightsStatement SizeOrDuration \
         Standard TGN UDC URI W3CDTF abstract accessRights accrualMethod accrualPeriodicity \
         accrualPolicy alternative audience available bibliographicCitation conformsTo \
         contributor coverage created creator date dateAccepted dateCopyrighted dateSubmitted \
         description educationLevel extent format hasFormat hasPart hasVersion identifier \
         instructionalMethod isFormatOf isPartOf isReferencedBy isReplacedBy isRequiredBy \
         isVersionOf issued language license mediator medium modified provenance publisher \
         references relation replaces requires rights rightsHolder source spatial subject \
         tableOfContents temporal title type valid",
    ),
    (
        "dcmitype",
        "http://purl.org/dc/dcmitype/",
        "Collection Dataset Event Image InteractiveResource MovingImage PhysicalObject Service \
         Software Sound StillImage Text",
    ),
    (
        "foaf",
        "http://xmlns.com/foaf/0.1/",
        "Agent Document Group Image LabelProperty OnlineAccount OnlineChatAccount \
         OnlineEcommerceAccount OnlineGamingAccount Organization Person PersonalProfileDocument \
         Project account accountName accountServiceHomepage age aimChatID based_near birthday \
         currentProject depiction depicts dnaChecksum familyName family_name firstName focus \
         fundedBy geekcode gender givenName givenname holdsAccount homepage icqChatID img \
         interest isPrimaryTopicOf jabberID knows lastName logo made maker mbox mbox_sha1sum \
         member membershipClass msnChatID myersBriggs name nick openid page pastProject phone \
         plan primaryTopic publications schoolHomepage sha1 skypeID status surname theme \
         thumbnail tipjar title topic topic_interest weblog workInfoHomepage workplaceHomepage \
         yahooChatID",
    ),
    (
        "prov",
        "http://www.w3.org/ns/prov#",
        "Accept Activity ActivityInfluence Agent AgentInfluence Association Attribution Bundle \
         Collection Communication Contribute Contributor Copyright Create Creator Delegation \
         Derivation Dictionary DirectQueryService EmptyCollection EmptyDictionary End Entity \
         EntityInfluence Generation Influence Insertion InstantaneousEvent Invalidation \
         KeyEntityPair Location Modify Organization Person Plan PrimarySource Publish Publisher \
         Quotation Removal Replace Revision RightsAssignment RightsHolder Role ServiceDescription \
         SoftwareAgent Start Submit Usage actedOnBehalfOf activity activityOfInfluence agent \
         agentOfInfluence alternateOf aq asInBundle atLocation atTime category component \
         constraints contributed definition derivedByInsertionFrom derivedByRemovalFrom \
         describesService dictionary dm editorialNote editorsDefinition ended endedAtTime entity \
         entityOfInfluence generalizationOf generated generatedAsDerivation generatedAtTime \
         hadActivity hadDelegate hadDerivation hadDictionaryMember hadGeneration hadInfluence \
         hadMember hadPlan hadPrimarySource hadRevision hadRole hadUsage has_anchor \
         has_provenance has_query_service influenced influencer informed insertedKeyEntityPair \
         invalidated invalidatedAtTime inverse locationOf mentionOf n order pairEntity pairKey \
         pingback provenanceUriTemplate qualifiedAssociation qualifiedAssociationOf \
         qualifiedAttribution qualifiedAttributionOf qualifiedCommunication \
         qualifiedCommunicationOf qualifiedDelegation qualifiedDelegationOf qualifiedDerivation \
         qualifiedDerivationOf qualifiedEnd qualifiedEndOf qualifiedForm qualifiedGeneration \
         qualifiedGenerationOf qualifiedInfluence qualifiedInfluenceOf qualifiedInsertion \
         qualifiedInvalidation qualifiedInvalidationOf qualifiedPrimarySource qualifiedQuotation \
         qualifiedQuotationOf qualifiedRemoval qualifiedRevision qualifiedSourceOf qualifiedStart \
         qualifiedStartOf qualifiedUsage qualifiedUsingActivity quotedAs removedKey revisedEntity \
         sharesDefinitionWith specializationOf started startedAtTime todo unqualifiedForm used \
         value wasActivityOfInfluence wasAssociateFor wasAssociatedWith wasAttributedTo \
         wasDerivedFrom wasEndedBy wasGeneratedBy wasInfluencedBy wasInformedBy wasInvalidatedBy \
         wasMemberOf wasPlanOf wasPrimarySourceOf wasQuotedFrom wasRevisionOf wasRoleIn \
         wasStartedBy wasUsedBy wasUsedInDerivation",
    ),
    (
        "dcat",
        "http://www.w3.org/ns/dcat#",
        "Catalog CatalogRecord DataService Dataset DatasetSeries Distribution Relationship \
         Resource Role accessService accessURL bbox byteSize catalog centroid compressFormat \
         contactPoint dataset distribution downloadURL endDate endpointDescription endpointURL \
         first hadRole hasCurrentVersion hasVersion inCatalog inSeries isDistributionOf \
         isVersionOf keyword landingPage last mediaType next nextVersion packageFormat prev \
         previousVersion qualifiedRelation record resource seriesMember servesDataset service \
         spatialResolutionInMeters startDate temporalResolution theme themeTaxonomy version",
    ),
];

/// Those whose names are so many, or so plain, that to find one here does not show it was meant.
pub(super) const SPECIAL: &[(&str, &str, &str)] = &[
    (
        "skosxl",
        "http://www.w3.org/2008/05/skos-xl#",
        "Label altLabel hiddenLabel labelRelation literalForm prefLabel",
    ),
    (
        "org",
        "http://www.w3.org/ns/org#",
        "ChangeEvent FormalOrganization Head Membership Organization OrganizationalCollaboration \
         OrganizationalUnit Post Role Site basedAt changedBy classification hasMember \
         hasMembership hasPost hasPrimarySite hasRegisteredSite hasSite hasSubOrganization \
         hasUnit headOf heldBy holds identifier linkedTo location member memberDuring memberOf \
         organization originalOrganization postIn purpose remuneration reportsTo resultedFrom \
         resultingOrganization role roleProperty siteAddress siteOf subOrganizationOf \
         transitiveSubOrganizationOf unitOf",
    ),
    (
        "time",
        "http://www.w3.org/2006/time#",
        "DateTimeDescription DateTimeInterval DayOfWeek Duration DurationDescription Friday \
         GeneralDateTimeDescription GeneralDurationDescription Instant Interval January Monday \
         MonthOfYear ProperInterval Saturday Sunday TRS TemporalDuration TemporalEntity \
         TemporalPosition TemporalUnit Thursday TimePosition TimeZone Tuesday Wednesday Year \
         after before day dayOfWeek dayOfYear days generalDay generalMonth generalYear \
         hasBeginning hasDateTimeDescription hasDuration hasDurationDescription hasEnd hasTRS \
         hasTemporalDuration hasTime hasXSDDuration hour hours inDateTime inTemporalPosition \
         inTimePosition inXSDDate inXSDDateTime inXSDDateTimeStamp inXSDgYear inXSDgYearMonth \
         inside intervalAfter intervalBefore intervalContains intervalDisjoint intervalDuring \
         intervalEquals intervalFinishedBy intervalFinishes intervalIn intervalMeets \
         intervalMetBy intervalOverlappedBy intervalOverlaps intervalStartedBy intervalStarts \
         minute minutes month monthOfYear months nominalPosition numericDuration numericPosition \
         second seconds timeZone unitDay unitHour unitMinute unitMonth unitSecond unitType \
         unitWeek unitYear week weeks xsdDateTime year years",
    ),
    (
        "vcard",
        "http://www.w3.org/2006/vcard/ns#",
        "Acquaintance Address AddressBook Agent BBS Car Cell Child Colleague Contact Coresident \
         Coworker Crush Date Dom Email Emergency Fax Female Friend Gender Group Home ISDN \
         Individual Internet Intl Kin Kind Label Location Male Me Met Modem Msg Muse Name \
         Neighbor None Organization Other PCS Pager Parcel Parent Postal Pref RelatedType Sibling \
         Spouse Sweetheart Tel TelephoneType Text TextPhone Type Unknown VCard Video Voice WebID \
         Work X400 additional-name adr agent anniversary bday category class country-name email \
         extended-address family-name fn geo given-name groupIndex hasAdditionalName hasAddress \
         hasCalendarBusy hasCalendarLink hasCalendarRequest hasCategory hasCountryName hasEmail \
         hasFN hasFamilyName hasGender hasGeo hasGivenName hasHonorificPrefix hasHonorificSuffix \
         hasInstantMessage hasKey hasLanguage hasLocality hasLogo hasMember hasName hasNickname \
         hasNote hasOrganizationName hasOrganizationUnit hasPhoto hasPostalCode hasRegion \
         hasRelated hasRole hasSound hasSource hasStreetAddress hasTelephone hasTitle hasUID \
         hasURL hasValue honorific-prefix honorific-suffix inAddressBook includesGroup key label \
         language latitude locality logo longitude mailer n nameEmailIndex nickname note org \
         organization-name organization-unit photo post-office-box postal-code prodid region rev \
         role sort-string sound street-address tel title tz url value",
    ),
    (
        "qb",
        "http://purl.org/linked-data/cube#",
        "Attachable AttributeProperty CodedProperty ComponentProperty ComponentSet \
         ComponentSpecification DataSet DataStructureDefinition DimensionProperty \
         HierarchicalCodeList MeasureProperty Observation ObservationGroup Slice SliceKey \
         attribute codeList component componentAttachment componentProperty componentRequired \
         concept dataSet dimension hierarchyRoot measure measureDimension measureType observation \
         observationGroup order parentChildProperty slice sliceKey sliceStructure structure",
    ),
    (
        "geo",
        "http://www.opengis.net/ont/geosparql#",
        "Feature FeatureCollection Geometry GeometryCollection SpatialObject \
         SpatialObjectCollection asDGGS asGML asGeoJSON asKML asWKT coordinateDimension \
         defaultGeometry dggsLiteral dimension ehContains ehCoveredBy ehCovers ehDisjoint \
         ehEquals ehInside ehMeet ehOverlap geoJSONLiteral gmlLiteral hasArea hasBoundingBox \
         hasCentroid hasDefaultGeometry hasGeometry hasLength hasMetricArea hasMetricLength \
         hasMetricPerimeterLength hasMetricSize hasMetricSpatialAccuracy \
         hasMetricSpatialResolution hasMetricVolume hasPerimeterLength hasSerialization hasSize \
         hasSpatialAccuracy hasSpatialResolution hasVolume isEmpty isSimple kmlLiteral rcc8dc \
         rcc8ec rcc8eq rcc8ntpp rcc8ntppi rcc8po rcc8tpp rcc8tppi sfContains sfCrosses sfDisjoint \
         sfEquals sfIntersects sfOverlaps sfTouches sfWithin spatialDimension wktLiteral",
    ),
    (
        "wgs",
        "http://www.w3.org/2003/01/geo/wgs84_pos#",
        "Point SpatialThing alt lat lat_long location long",
    ),
    ("schema", SCHEMA_ORG[0], SCHEMA_ORG_TERMS),
    ("schema", SCHEMA_ORG[1], SCHEMA_ORG_TERMS),
];

/// Of release 30.0, with the pending and the retired ones.
const SCHEMA_ORG_TERMS: &str = include_str!("schema_org.txt");
