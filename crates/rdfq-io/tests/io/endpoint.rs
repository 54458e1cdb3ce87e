//! A real Oxigraph server, behind a relay that misbehaves as public endpoints do.

use crate::lines;
use crate::quirks::serve;
use rdfq_core::patch::Patch;
use rdfq_core::read::Options;
use rdfq_core::{Error, Graph, Term};
use rdfq_io::Loader;
use serde_json::Value as Json;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

struct Server(Child, String);

impl Server {
    fn start(folder: &std::path::Path, data: &std::path::Path) -> Self {
        let oxigraph = |command| {
            let mut oxigraph = Command::new("oxigraph");
            oxigraph.args([command, "--location"]).arg(folder.join("store")).stderr(Stdio::null());
            oxigraph
        };
        assert!(oxigraph("load").arg("--file").arg(data).status().unwrap().success());
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let server = Self(oxigraph("serve").args(["--bind", &address]).spawn().unwrap(), address);
        let is_up = |_| {
            std::thread::sleep(Duration::from_millis(100));
            TcpStream::connect(&server.1).is_ok()
        };
        assert!((0..300).any(is_up), "oxigraph did not start");
        server
    }

    /// Loads through a relay. `answer` gets each request's query and results, and gives the
    /// status and the body.
    fn load(
        &self,
        answer: impl Fn(&str, Json) -> (u16, String) + Send + 'static,
    ) -> Result<Graph, Error> {
        let server = self.1.clone();
        let relay = serve(move |target, _| {
            let real = ureq::get(format!("http://{server}{target}"));
            let real = real.header("Accept", "application/sparql-results+json").call().unwrap();
            answer(
                &target.replace('+', " "),
                serde_json::from_reader(real.into_body().into_reader()).unwrap(),
            )
        });
        Loader::new().with_page_size(40).load([format!("http://{relay}/query")])
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn rows(results: &mut Json) -> &mut Vec<Json> {
    results["results"]["bindings"].as_array_mut().unwrap()
}

#[test]
#[ignore = "needs oxigraph"]
fn an_endpoint_is_read_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path().join("g.trig");
    let entity =
        |n| format!("<urn:s{n}> <urn:p> {n}, 'x'@en, _:n{n} . <urn:g> {{ _:n{n} <urn:q> {n} }}\n");
    std::fs::write(&data, (0..60).map(entity).collect::<String>()).unwrap();
    let server = Server::start(folder.path(), &data);

    let whole =
        Loader::new().with_page_size(7).load([format!("http://{}/query", server.1)]).unwrap();
    let file = rdfq_io::load(&data).unwrap();
    assert_eq!((whole.len(), whole.store().term_count()), (240, file.store().term_count()));
    assert_eq!(whole.store().provenance().origins.len(), 2);

    let capped = server.load(|_, mut results| {
        rows(&mut results).truncate(25);
        (200, results.to_string())
    });
    assert_eq!(lines(&capped.unwrap()), lines(&whole));

    let error = |result: Result<Graph, Error>| result.unwrap_err().to_string();
    let failing = server.load(|query, results| {
        (if query.ends_with("OFFSET 40") { 503 } else { 200 }, results.to_string())
    });
    assert!(error(failing).contains("503"));
    let cut = server.load(|query, results| {
        let body = results.to_string();
        (200, body[..if query.ends_with("OFFSET 40") { body.len() / 2 } else { body.len() }].into())
    });
    assert!(error(cut).contains("cut short"));
    let ending_early = server.load(|query, mut results| {
        rows(&mut results).retain(|_| !query.ends_with("OFFSET 80"));
        (200, results.to_string())
    });
    assert!(error(ending_early).contains("it counts 240 statements, but gave 200"));
    for cap in [25, 1000] {
        let renaming = server.load(move |_, mut results| {
            rows(&mut results).truncate(cap);
            let terms = rows(&mut results)
                .iter_mut()
                .flat_map(|it| it.as_object_mut().unwrap().values_mut());
            let mut labels = std::collections::HashMap::new();
            for term in terms.filter(|it| it["type"] == "bnode") {
                let next = format!("b{}", labels.len());
                term["value"] =
                    labels.entry(term["value"].to_string()).or_insert(next).clone().into();
            }
            (200, results.to_string())
        });
        match cap {
            25 => assert!(error(renaming).contains("renames blank nodes")),
            _ => assert_eq!(renaming.unwrap().store().term_count(), whole.store().term_count()),
        }
    }
    let without_graphs = server
        .load(|query, results| {
            (if query.contains("GRAPH") { 400 } else { 200 }, results.to_string())
        })
        .unwrap();
    assert!(
        without_graphs.len() == 180
            && without_graphs.load_notes()[0].contains("only the default graph")
    );
}

/// 100,000 triples, in which each of 25,000 entities has a blank address with its own number.
fn addresses() -> Vec<String> {
    let entity = |n| {
        format!(
            "<urn:s{n}> a <urn:C{}> ; <urn:name> \"n{n}\" ; <urn:at> [ <urn:zip> \"z{n}\" ] .\n",
            n % 2
        )
    };
    (0..25_000).map(entity).collect()
}

/// Loads the graph `urn:g` whole, and has the store take an update of a plain fact and of a blank node's.
fn load_and_update(query: &str, update: impl Fn(&str)) {
    let loader = Loader::new().with_options(Options::new().with_graph("urn:g"));
    let graph = loader.load([query]).unwrap();
    let [at, zip] = ["urn:at", "urn:zip"].map(Term::iri);
    let address = |graph: &Graph, n: usize| {
        graph.objects(&Term::iri(&format!("urn:s{n}")), &at).next().unwrap()
    };
    let zips = |graph: &Graph, n| Vec::from_iter(graph.objects(&address(graph, n), &zip));
    assert_eq!(graph.len(), 100_000);
    (0..25_000).for_each(|n| assert_eq!(zips(&graph, n), [Term::string(&format!("z{n}"))]));

    let node = address(&graph, 7);
    let patch = format!(
        "D {node} {zip} \"z7\" <urn:g> .\nA {node} {zip} \"new\" <urn:g> .\nD <urn:s9> <urn:name> \"n9\" <urn:g> .\nA <urn:s9> <urn:name> \"m9\" <urn:g> ."
    );
    update(&Patch::parse("p", &patch).unwrap().to_sparql_update(&graph).unwrap());
    let odd = loader.with_class("urn:C1").load([query]).unwrap();
    assert!(odd.len() == 37_500 && lines(&odd).contains(&"<urn:s9> <urn:name> \"m9\"".into()));
    let asked = ureq::get(query).query("query", "ASK { GRAPH <urn:g> { <urn:s7> <urn:at> [ <urn:zip> 'new' ] FILTER NOT EXISTS { ?b <urn:zip> 'z7' } } }");
    let answer = asked
        .header("Accept", "application/sparql-results+json")
        .call()
        .unwrap()
        .into_body()
        .read_to_string()
        .unwrap();
    assert_eq!(serde_json::from_str::<Json>(&answer).unwrap()["boolean"], true);
}

#[test]
#[ignore = "needs oxigraph"]
fn oxigraph_gives_a_large_graph_and_takes_an_update() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("g.trig"), format!("<urn:g> {{ {} }}", addresses().concat()))
        .unwrap();
    let server = Server::start(folder.path(), &folder.path().join("g.trig"));
    load_and_update(&format!("http://{}/query", server.1), |update| {
        ureq::post(format!("http://{}/update", server.1)).send_form([("update", update)]).unwrap();
    });
}

#[test]
#[ignore = "needs Virtuoso"]
fn virtuoso_gives_a_large_graph_and_takes_an_update() {
    let [endpoint, port] =
        ["RDFQ_VIRTUOSO", "RDFQ_VIRTUOSO_SQL"].map(|it| std::env::var(it).unwrap());
    let mut script = tempfile::NamedTempFile::new().unwrap();
    let loads = String::from_iter(
        addresses().chunks(100).map(|it| format!("DB.DBA.TTLP('{}', '', 'urn:g');\n", it.concat())),
    );
    let grants = "GRANT SPARQL_UPDATE TO \"SPARQL\";\nDB.DBA.RDF_DEFAULT_USER_PERMS_SET('nobody', 3);\nSPARQL CLEAR GRAPH <urn:g>;\n";
    std::io::Write::write_all(&mut script, [grants, &loads].concat().as_bytes()).unwrap();
    assert!(
        Command::new("isql-vt")
            .args([&port, "dba", "dba"])
            .arg(script.path())
            .output()
            .unwrap()
            .status
            .success()
    );
    // Its default graph is the union of the others, its own among them.
    let all = rdfq_io::load(&endpoint).unwrap();
    assert!(
        all.len() > 100_000 && all.store().provenance().origins.iter().all(|it| it.graph.is_some())
    );
    load_and_update(&endpoint, |update| {
        let answer = ureq::post(&endpoint)
            .config()
            .http_status_as_error(false)
            .build()
            .send_form([("update", update)])
            .unwrap();
        assert!(answer.status().is_success(), "{:?}", answer.into_body().read_to_string());
    });
}
