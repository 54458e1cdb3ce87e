//! A real Oxigraph server, behind a relay that misbehaves as public endpoints do.

use crate::lines;
use rdfq_core::{Error, Graph};
use rdfq_io::Loader;
use serde_json::Value as Json;
use std::io::{BufRead, BufReader, Write};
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
        let server =
            Self(oxigraph("serve-read-only").args(["--bind", &address]).spawn().unwrap(), address);
        let is_up = |_| {
            std::thread::sleep(Duration::from_millis(100));
            TcpStream::connect(&server.1).is_ok()
        };
        assert!((0..300).any(is_up), "oxigraph did not start");
        server
    }

    /// Loads through a relay. `answer` gets each request's number and results, and gives the
    /// status and the body.
    fn load(
        &self,
        answer: impl Fn(usize, Json) -> (u16, String) + Send + 'static,
    ) -> Result<Graph, Error> {
        let (relay, server) = (TcpListener::bind("127.0.0.1:0").unwrap(), self.1.clone());
        let address = format!("http://{}/query", relay.local_addr().unwrap());
        std::thread::spawn(move || {
            for (number, client) in relay.incoming().map(Result::unwrap).enumerate() {
                let request = BufReader::new(&client).lines().map(Result::unwrap);
                let head: Vec<_> = request.take_while(|line| !line.is_empty()).collect();
                let real =
                    ureq::get(format!("http://{server}{}", head[0].split(' ').nth(1).unwrap()));
                let real = real.header("Accept", "application/sparql-results+json").call().unwrap();
                let (status, body) = answer(
                    number,
                    serde_json::from_reader(real.into_body().into_reader()).unwrap(),
                );
                let _ = write!(&client, "HTTP/1.1 {status} X\r\nConnection: close\r\n\r\n{body}");
            }
        });
        Loader::new().with_page_size(40).load([address])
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
    let failing =
        server.load(|number, results| (if number < 3 { 200 } else { 503 }, results.to_string()));
    assert!(error(failing).contains("503"));
    let cut = server.load(|number, results| {
        let body = results.to_string();
        (200, body[..if number == 2 { body.len() / 2 } else { body.len() }].into())
    });
    assert!(error(cut).contains("cut short"));
    let ending_early = server.load(|number, mut results| {
        rows(&mut results).retain(|_| number != 3);
        (200, results.to_string())
    });
    assert!(error(ending_early).contains("it counts 240 statements, but gave 200"));
    let renaming = server.load(|number, mut results| {
        rows(&mut results).truncate(25);
        let label = r#""type":"bnode","value":""#;
        (200, results.to_string().replace(label, &format!("{label}page{number}")))
    });
    assert!(error(renaming).contains("renames blank nodes"));
}
