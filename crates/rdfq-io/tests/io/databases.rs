//! The Direct Mapping, its way back to SQL, and R2RML, on each sort of database.

use rdfq_core::oxrdf::dataset::{CanonicalizationAlgorithm, Dataset};
use rdfq_core::patch::{Patch, Quad};
use rdfq_core::read::Options;
use rdfq_core::{Graph, Term, Triple};
use rdfq_io::Loader;
use std::path::Path;

const TABLES: &str = "CREATE TABLE town (land VARCHAR(9), code INTEGER, name VARCHAR(40), PRIMARY KEY (land, code));
    CREATE TABLE shop (id INTEGER PRIMARY KEY, land VARCHAR(9), town INTEGER, rent DECIMAL(8, 2), opened DATE,
        FOREIGN KEY (land, town) REFERENCES town (land, code));
    CREATE TABLE note (body VARCHAR(40));
    INSERT INTO town VALUES ('c/h', 1, 'Bren'), ('c/h', 2, 'Basel');
    INSERT INTO shop VALUES (7, 'c/h', 1, 9.25, '2020-03-14'), (8, NULL, NULL, NULL, NULL);
    INSERT INTO note VALUES ('x ');";

fn node(name: &str) -> Term {
    Term::iri(&format!("urn:rdfq:database/{name}"))
}

/// Loads, changes a text, a link, a null and a row with no key through SQL, and loads again.
fn round_trip(database: &str, mut run: impl FnMut(&str)) {
    run(TABLES);
    let graph = rdfq_io::load(database).unwrap();
    let (bern, basel, shop, link) = (
        node("town/land=c%2Fh;code=1"),
        node("town/land=c%2Fh;code=2"),
        node("shop/id=7"),
        node("shop#ref-land;town"),
    );
    let value =
        |graph: &Graph, entity: &Term, property: &Term| graph.objects(entity, property).next();
    assert_eq!(value(&graph, &shop, &link), Some(bern.clone()));
    assert!(
        value(&graph, &shop, &node("shop#rent")).unwrap().to_string().starts_with("\"9.25\"^^")
    );
    let note =
        graph.triples().find(|it| *it.property() == node("note#body")).unwrap().subject().clone();
    let day = value(&graph, &shop, &node("shop#opened")).unwrap();
    let changes = [
        (bern, node("town#name"), Term::string("B'ern\\'; DROP TABLE note; --\n")),
        (shop, link, basel),
        (node("shop/id=8"), node("shop#opened"), day),
        (note, node("note#body"), Term::string("it's")),
    ];
    let mut patch = Patch::new();
    for (entity, property, new) in &changes {
        let quad = |value| Quad::new(Triple::new(entity.clone(), property.clone(), value), None);
        value(&graph, entity, property).into_iter().for_each(|old| patch.remove(quad(old)));
        patch.add(quad(new.clone()));
    }
    run(&Loader::new().to_sql(database, &graph, &patch).unwrap());
    let mended = rdfq_io::load(database).unwrap();
    changes.iter().for_each(|(entity, property, new)| {
        assert_eq!(value(&mended, entity, property).as_ref(), Some(new))
    });
    assert_eq!(mended.len(), graph.len() + 1);
}

#[test]
fn sqlite() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shops");
    round_trip(path.to_str().unwrap(), |script| {
        rusqlite::Connection::open(&path).unwrap().execute_batch(script).unwrap()
    });
}

/// The address of a new and empty database, and a connection to it.
fn new_postgres(name: &str) -> (String, postgres::Client) {
    let server = std::env::var("RDFQ_POSTGRES").unwrap();
    let mut client = postgres::Client::connect(&server, postgres::NoTls).unwrap();
    ["DROP DATABASE IF EXISTS", "CREATE DATABASE"]
        .iter()
        .for_each(|it| client.batch_execute(&format!("{it} {name}")).unwrap());
    let address = format!("{}/{name}", server.rsplit_once('/').unwrap().0);
    (address.clone(), postgres::Client::connect(&address, postgres::NoTls).unwrap())
}

#[test]
#[ignore = "needs PostgreSQL"]
fn postgres() {
    let (address, mut client) = new_postgres("shops");
    round_trip(&address, |script| client.batch_execute(script).unwrap());
}

#[test]
#[ignore = "needs MariaDB"]
fn mysql() {
    use mysql::prelude::Queryable;
    let address = std::env::var("RDFQ_MYSQL").unwrap();
    let mut connection = mysql::Conn::new(
        mysql::OptsBuilder::from_opts(mysql::Opts::from_url(&address).unwrap())
            .prefer_socket(false),
    )
    .unwrap();
    connection.query_drop("DROP TABLE IF EXISTS shop, town, note").unwrap();
    round_trip(&address, |script| {
        script.split_inclusive(";\n").for_each(|it| connection.query_drop(it).unwrap())
    });
}

fn canonical(graph: &Graph) -> Dataset {
    let mut text = Vec::new();
    Patch::new().write_applied(graph, &mut text).unwrap();
    let mut dataset: Dataset =
        oxttl::NQuadsParser::new().for_slice(&text).map(Result::unwrap).collect();
    dataset.canonicalize(CanonicalizationAlgorithm::Unstable);
    dataset
}

#[test]
#[ignore = "needs the corpus, and PostgreSQL"]
fn the_w3cs_r2rml_cases() {
    /// It wants `{ID}` not to find a column called `ID`, which we find as users expect.
    const LENIENT: &str = "R2RMLTC0002f";
    let suite = Path::new(&std::env::var("RDFQ_CORPUS").unwrap()).join("databases/w3c-r2rml");
    let manifest = rdfq_io::load(suite.join("manifest.ttl")).unwrap();
    let get = |node: &Term, name: &str| {
        manifest
            .objects(node, &Term::iri(&format!("http://purl.org/NET/rdb2rdf-test#{name}")))
            .next()
    };
    let (address, mut client) = new_postgres("r2rml");
    let (mut count, mut failures) = (0, Vec::new());
    for case in manifest.triples().filter(|it| it.property().text().ends_with("#mappingDocument")) {
        let name = case.subject().text().rsplit('#').next().unwrap();
        let script = get(&get(case.subject(), "database").unwrap(), "sqlScriptFile")
            .unwrap()
            .text()
            .replace("d016", "d016-postgresql");
        client
            .batch_execute(&rdfq_io::read_text(suite.join("databases").join(script)).unwrap())
            .unwrap();
        let loader =
            Loader::new().with_options(Options::new().with_base("http://example.com/base/"));
        let found = rdfq_io::load(suite.join(name).join(case.object().text()))
            .and_then(|it| loader.with_mapping(&it).load([&address]));
        let expected = get(case.subject(), "output")
            .filter(|_| get(case.subject(), "hasExpectedOutput").unwrap().text() == "true");
        let expected =
            expected.map(|it| canonical(&rdfq_io::load(suite.join(name).join(it.text())).unwrap()));
        if found.as_ref().ok().map(canonical) != expected && name != LENIENT {
            failures.push(format!("{name}: {:?}", found.map(|it| crate::lines(&it))));
        }
        count += 1;
    }
    assert!(count == 62 && failures.is_empty(), "{count}: {}", failures.join("\n"));
}
