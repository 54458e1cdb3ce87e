//! Each check on a small graph: what it finds, what it leaves alone, and what its fix gives.

use rdfq_core::read::{Format, Options, Reader};
use rdfq_core::{Control, Error, Graph, Term, Triple, Verdict};
use rdfq_lint::{Check, Lint};
use std::time::Duration;

const PREFIXES: &str = "PREFIX : <http://e.org/>
    PREFIX dc: <http://purl.org/dc/elements/1.1/> PREFIX dct: <http://purl.org/dc/terms/>
    PREFIX foaf: <http://xmlns.com/foaf/0.1/> PREFIX owl: <http://www.w3.org/2002/07/owl#>
    PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#>
    PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
    PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
    PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n";

fn read(format: Format, text: &str) -> Graph {
    let reader = Reader::new(Options::new().with_skip_invalid(true)).unwrap();
    reader.read("data", format, text.as_bytes()).unwrap().finish().unwrap()
}

fn graph(turtle: &str) -> Graph {
    read(Format::TriG, &format!("{PREFIXES}{turtle}"))
}

fn kinds(lint: &Lint, graph: &Graph) -> Vec<String> {
    lint.run(graph).unwrap().findings().iter().map(|finding| finding.kind().to_owned()).collect()
}

/// The statement for each of 30 entities, whose numbers take the place of `%`.
fn many(statement: &str) -> String {
    (0..30).map(|number| statement.replace('%', &number.to_string()) + " .\n").collect()
}

/// Beside `context`, `wrong` has only faults of `check`, and the patch makes it `mended`.
#[track_caller]
fn assert_mends(check: Check, context: &str, wrong: &str, mended: &str) {
    let [wrong, mended] = [wrong, mended].map(|text| graph(&format!("{context}{text}")));
    let found = kinds(&Lint::new(), &wrong);
    assert!(!found.is_empty() && found.iter().all(|kind| kind == check.name()), "{found:?}");
    let patched = Lint::new().run(&wrong).unwrap().patch().apply(&wrong).unwrap();
    assert_eq!(Vec::from_iter(patched.triples()), Vec::from_iter(mended.triples()));
    assert!(!kinds(&Lint::new().without(check), &wrong).contains(&check.to_string()));
}

#[track_caller]
fn assert_reports(check: Check, turtle: &str) {
    assert_mends(check, turtle, "", "");
}

#[track_caller]
fn assert_quiet(turtle: &str) {
    assert_eq!(kinds(&Lint::new(), &graph(turtle)), [""; 0], "{turtle}");
}

#[test]
fn faulty_values_are_mended() {
    for (check, wrong, mended) in [
        (Check::UnknownTerm, "'1901-02-03'^^xsd:dateTimes", "'1901-02-03'^^xsd:date"),
        (
            Check::UnknownTerm,
            "'1901-02-03T04:05:06'^^xsd:datetime",
            "'1901-02-03T04:05:06'^^xsd:dateTime",
        ),
        (Check::UnknownTerm, "'a'^^xsd:String", "'a'"),
        (Check::MistypedNamespace, "'1'^^<http://www.w3.org/2001/XMLSchema/int>", "'1'^^xsd:int"),
        (Check::MistypedNamespace, "'1'^^<xsd:int>", "'1'^^xsd:int"),
        (Check::IllTyped, "' 1.5'^^xsd:decimal", "1.5"),
        (Check::IllTyped, "'1.5'^^xsd:integer", "1.5"),
        (Check::IllTyped, "'-40-01-01'^^xsd:date", "'-0040-01-01'^^xsd:date"),
        (Check::IllTyped, "'12:00:00-0800'^^xsd:time", "'12:00:00-08:00'^^xsd:time"),
        (Check::IllTyped, "'True'^^xsd:boolean", "true"),
        (Check::IllTyped, "'2023-02-30'^^xsd:date", "'2023-02-30'^^xsd:date"),
        (Check::IllTyped, "'20230228'^^xsd:date", "'20230228'^^xsd:date"),
        (Check::InvalidLanguageTag, "'a'@en_US", "'a'@en-us"),
        (Check::InvalidLanguageTag, "'a'@english", "'a'@english"),
        (Check::OuterWhiteSpace, "'a b\\u00A0'@en", "'a b'@en"),
        (Check::ControlCharacter, "'it\\u0092s\\u0000'", "'it’s'"),
        (Check::GarbledText, "'JÃ¼lich'", "'Jülich'"),
        (Check::GarbledText, "'JÃƒÂ¼lich'", "'Jülich'"),
        (Check::GarbledText, "'MartÂ¡n'", "'MartÂ¡n'"),
        (Check::GarbledText, "'Jï¿½lich'", "'Jï¿½lich'"),
        (Check::GarbledText, "'Â¡hola!'", "'¡hola!'"),
        (Check::GarbledText, "'J\\uFFFDlich'", "'J\\uFFFDlich'"),
        (Check::HtmlEntity, "'J&amp;uuml;lich'", "'Jülich'"),
        (Check::HtmlEntity, "' J&#252;lich'", "'Jülich'"),
        (Check::Placeholder, "'x', 'NULL', ''^^xsd:date", "'x'"),
        (Check::MissingScheme, "<http:/a.org/b>", "<http://a.org/b>"),
        (Check::InvisibleCharacter, "<http://a.org/b\\u200B>", "<http://a.org/b>"),
        (Check::InvisibleCharacter, "<http://a.org/b-c\\u00A0d>", "<http://a.org/b-c-d>"),
        (Check::InvalidIri, "<http://a.org/b c>", "<http://a.org/b%20c>"),
        (Check::InvalidIri, "<http://a.org/b#c#d>", "<http://a.org/b#c#d>"),
    ] {
        assert_mends(check, ":a :p ", &format!("{wrong} ."), &format!("{mended} ."));
    }
}

#[test]
fn sound_values_are_left_alone() {
    assert_quiet(
        r#":a :p "NA", "R&D; more", "<p>A &amp; B</p>", " &amp;"^^rdf:HTML, "\n two\n lines\n",
            "a"@zh-Hant-TW, "a"@x-own, ""^^xsd:hexBinary, "„Gruß“", "می‌خواهم", " 1"^^:own,
            <mailto:a@b.org>, <http://a.org/?b=1&c=2>, foaf:, <http://xmlns.com/foaf/0.1/index.rdf> ;
        rdf:_12 1 ; skos:broader :b, :c . :b skos:broader :d . :c skos:broader :d ."#,
    );
}

#[test]
fn a_term_that_does_not_exist_gets_the_likely_one() {
    for (wrong, mended) in [
        ("skos:defintion 'x'", "skos:definition 'x'"),
        ("rdf:label 'x'", "rdfs:label 'x'"),
        ("dc:created 'x'", "dct:created 'x'"),
        ("dct:partOf :b", "dct:isPartOf :b"),
        ("a foaf:person", "a foaf:Person"),
        ("foaf:shoeSize 9", "foaf:shoeSize 9"),
    ] {
        assert_mends(Check::UnknownTerm, ":a ", &format!("{wrong} ."), &format!("{mended} ."));
    }
    let wrong = "<http://www.w3.org/2002/07/owlsameAs> :b ; a <https://xmlns.com/foaf/0.1/Agent> .";
    assert_mends(Check::MistypedNamespace, ":a ", wrong, "owl:sameAs :b ; a foaf:Agent .");
}

#[test]
fn an_ontology_closes_only_its_own_namespace() {
    let ontology = graph(
        "<http://e.org/> a owl:Ontology . :Person a owl:Class . :birthDate a rdf:Property .
         <http://schema.org/name> a rdf:Property .",
    );
    let data = graph(":ada a :Person ; :brithDate 1815 ; <http://schema.org/knows> :mary .");
    assert_eq!(kinds(&Lint::new(), &data), [""; 0]);
    let report = Lint::new().with_ontology(&ontology).run(&data).unwrap();
    let groups = Vec::from_iter(report.findings().groups().iter().map(|group| group.text()));
    assert_eq!(groups, [":brithDate is not in the ontology; :birthDate is likely meant"]);
}

#[test]
fn a_rare_term_is_a_slip_only_among_like_entities() {
    let context = many(":s% a :Single ; :bSide 1 ; :license 2");
    let (wrong, mended) = (":x a :Singel . :y :licnese 2 .", ":x a :Single . :y :license 2 .");
    assert_mends(Check::MisspeltTerm, &context, wrong, mended);
    assert_quiet(&format!(
        "{context} :x :aSide 1 . :y :licensee 1 ; :channel 4 . :s1 :licenses 3 ."
    ));
}

#[test]
fn only_links_into_the_own_namespaces_dangle() {
    let context =
        many(":s% a :C ; :p 1 ; :q 2 ; :near :s%") + ":valencia a :C ; :p 1 ; :q 2 ; :r 3 .";
    assert_mends(Check::MisspeltLink, &context, ":s1 :see :valenica .", ":s1 :see :valencia .");
    assert_reports(Check::DanglingLink, &format!("{context} :s1 :near :s77 ."));
    assert_quiet(&format!("{context} :s1 :near <http://other.org/valenica> ; :gender :female ."));
}

#[test]
fn links_follow_replacements_to_their_end() {
    let context = ":old dct:isReplacedBy :newer . :newest dct:replaces :newer .";
    assert_mends(Check::ReplacedLink, context, ":a :p :old .", ":a :p :newest .");
    assert_quiet(&format!("{context} :newest :p :old . :a skos:exactMatch :old ."));
    assert_reports(Check::DeprecatedLink, ":a :p :old . :old owl:deprecated true .");
    assert_reports(Check::DeprecatedLink, ":a :p :old . :old dct:isReplacedBy :b, :c .");
}

#[test]
fn hierarchies_have_no_loops() {
    assert_mends(Check::SelfLoop, ":a skos:broader :b .", ":a skos:broader :a .", "");
    assert_mends(Check::SelfLoop, ":p a owl:IrreflexiveProperty .", ":a :p :a .", "");
    assert_quiet(&(many(":c% rdfs:subClassOf :c%") + ":a skos:broader :b . :b skos:narrower :a ."));
    let cycle = graph(
        ":a skos:broader :b . :c skos:narrower :b . :c skos:broader :a . :d skos:broader :c .",
    );
    let report = Lint::new().run(&cycle).unwrap();
    assert_eq!(
        Vec::from_iter(report.findings().iter().map(ToString::to_string)),
        ["c · broader · a: c is below a, which is below b, which is below c"]
    );
}

#[test]
fn an_inverse_is_missing_only_where_nearly_all_have_one() {
    let context = many(":a% :wrote :b% . :b% :author :a%") + ":a1 :wrote :b2 .";
    assert_mends(Check::MissingInverse, &context, "", ":b2 :author :a1 .");
    assert_quiet(&format!("{context} :b2 :editor :a1 ."));
    assert_quiet(&format!("{context} :a1 :wrote :b3, :b4, :b5 ."));
}

#[test]
fn skos_labels_must_not_clash() {
    let context = ":a skos:prefLabel 'A'@en, 'A'@de ; skos:altLabel 'A'@fr .";
    assert_mends(Check::LabelClash, context, ":a skos:altLabel 'A'@en .", "");
    assert_reports(Check::LabelClash, &format!("{context} :a skos:prefLabel 'B'@en ."));
}

#[test]
fn entities_that_share_an_identifier_are_never_merged() {
    let context = many(":s% :customerId 'c%' ; :name 'n%' ; skos:exactMatch <urn:x:%>");
    assert_reports(Check::SharedIdentifier, &format!("{context} :t :customerId 'c1' ."));
    assert_reports(Check::SharedMatch, &format!("{context} :t skos:exactMatch <urn:x:1> ."));
    assert_quiet(&format!("{context} :t :name 'n1' . :u :customerId 'c2' ; owl:sameAs :s2 ."));
    assert_quiet(&format!("{context} :t a :Order ; :customerId 'c1' ."));
}

#[test]
fn a_rename_reaches_every_place_and_named_graph() {
    let quads =
        ":g { <http://e.org/J&uuml;lich> foaf:nmae 'J ' . :a :p <http://e.org/J&uuml;lich> }
        :h { :a :p :Jülich }";
    let (wrong, mut out) = (graph(quads), Vec::new());
    Lint::new().run(&wrong).unwrap().patch().write_applied(&wrong, &mut out).unwrap();
    assert_eq!(
        String::from_utf8(out).unwrap().replace("http://e.org/", ""),
        "<a> <p> <Jülich> <g> .\n<a> <p> <Jülich> <h> .\n\
         <Jülich> <http://xmlns.com/foaf/0.1/name> \"J\" <g> .\n"
    );
}

#[test]
fn addresses_that_were_run_together_are_not_encoded_into_one() {
    let data = read(Format::NTriples, "<urn:a> <urn:p> <http://a.org/ or http://b.org/> .");
    assert_eq!(kinds(&Lint::new(), &data), ["invalid-iri"]);
    assert!(Lint::new().run(&data).unwrap().patch().is_empty());
}

#[test]
fn what_the_reader_saw_is_listed_once() {
    let data =
        read(Format::NTriples, "<urn:a b> <urn:p> <c> .\nbroken\n<urn:a> <urn:p> <www.a.org> .");
    let mut all = kinds(&Lint::new(), &data);
    all.sort_unstable();
    assert_eq!(all, ["invalid-iri", "missing-scheme", "relative-iri", "skipped"]);
    let lint = Lint::new().without(Check::Skipped).without(Check::InvalidIri);
    assert_eq!(kinds(&lint, &data), ["missing-scheme", "relative-iri"]);
}

#[test]
fn tables_are_linted_by_cell() {
    let rows: String = (0..30).map(|number| format!("{number},Ada,{}\n", 20 + number)).collect();
    assert_eq!(kinds(&Lint::new(), &read(Format::Csv, &format!("id,name,age\n{rows}"))), [""; 0]);
    let dirty = read(Format::Csv, &format!("id,name,age\n{rows}1,N/A,4x\n"));
    let expected = ["misfit-cell", "placeholder", "shared-identifier", "shared-identifier"];
    let mut all = kinds(&Lint::new(), &dirty);
    all.sort_unstable();
    assert_eq!(all, expected);
    let cells = Lint::new().run(&dirty).unwrap().patch().cells(&dirty);
    assert_eq!(cells, Some(vec![(31, "name".into(), String::new())]));
}

#[test]
fn hints_do_not_fail_and_a_run_cut_short_does_not_pass() {
    let data = graph(":a :p :old . :old owl:deprecated true .");
    assert_eq!(Lint::new().run(&data).unwrap().verdict(), Verdict::Conforms);
    let control = Control::new().with_time_limit(Duration::ZERO);
    let lint = Lint::new().with_control(control.clone());
    assert_eq!(lint.run(&data).unwrap().verdict(), Verdict::Unknown);
    control.cancel();
    assert!(matches!(lint.run(&data), Err(Error::Cancelled)));
}

#[test]
fn mangled_terms_cause_no_panic_and_the_patch_applies() {
    let pieces = Vec::from_iter(
        "http://|file:///|www.|a.org|/|#|:|@|&|amp;|&#|1|-|é|Ã|©|â€|\u{92}|\u{200b}| |\"|is|\
         http://www.w3.org/2001/XMLSchema#|http://www.w3.org/2004/02/skos/core#|broader|date|id"
            .split('|'),
    );
    let mut rng = fastrand::Rng::with_seed(1);
    let mut term = |is_value: bool| {
        let mut text =
            || (0..rng.usize(..4)).map(|_| pieces[rng.usize(..pieces.len())]).collect::<String>();
        let (text, other) = (text(), text());
        match rng.usize(..4) {
            0 if is_value => Term::typed(&text, &other),
            1 if is_value => Term::tagged(&text, &other),
            2 if is_value => Term::typed(&text, "http://www.w3.org/2001/XMLSchema#date"),
            _ => Term::iri(&text),
        }
    };
    for _ in 0..20 {
        let data: Graph =
            (0..300).map(|_| Triple::new(term(false), term(false), term(true))).collect();
        let report = Lint::new().run(&data).unwrap();
        assert!(!report.patch().is_empty());
        report.patch().apply(&data).unwrap();
    }
}

#[test]
fn every_check_is_in_the_docs_with_its_severity() {
    let docs = concat!(
        include_str!("../../../docs/lint.md"),
        include_str!("../../../docs/vocabularies.md")
    );
    for check in Check::ALL {
        assert!(docs.contains(&format!("| `{check}` | {} |", check.severity())), "{check}");
        assert_eq!(check.name().parse::<Check>().unwrap(), *check);
    }
}

#[test]
#[allow(clippy::disallowed_methods, reason = "it reads the sources")]
fn the_checks_need_only_the_public_api() {
    let mut open = vec![std::path::PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/src"))];
    while let Some(path) = open.pop() {
        match std::fs::read_dir(&path) {
            Ok(entries) => open.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => {
                let source = std::fs::read_to_string(&path).unwrap();
                for hidden in ["internal", ".store()", ".names()", "particulars", ".index()"] {
                    assert!(!source.contains(hidden), "{} uses {hidden}", path.display());
                }
            }
        }
    }
}
