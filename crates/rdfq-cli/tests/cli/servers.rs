//! Servers on loopback: a real Oxigraph, and a web site that does as a test says.

use crate::support::Scratch;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn oxigraph(folder: &Scratch, address: &str) -> Process {
    let arguments = ["serve", "--location", &folder.path("store"), "--bind", address];
    let server =
        Process(Command::new("oxigraph").args(arguments).stderr(Stdio::null()).spawn().unwrap());
    let is_up = |_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        TcpStream::connect(address).is_ok()
    };
    assert!((0..300).any(is_up), "oxigraph did not start");
    server
}

pub fn free_address() -> String {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}

/// Serves until the tests end, and gives its address. `answer` gets a request's path and how often
/// it was asked for before, and gives the status with any headers, and the body.
pub fn site(answer: impl Fn(&str, usize) -> (String, Vec<u8>) + Send + 'static) -> String {
    use std::io::{BufRead, BufReader, Read, Write};
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut asked = Vec::new();
        for mut client in listener.incoming().map(Result::unwrap) {
            let mut request = BufReader::new(&client);
            let lines = request.by_ref().lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let length = head
                .iter()
                .find_map(|it| it.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
            let _may_have_left = request.read_exact(&mut vec![0; length.unwrap_or(0)]);
            let path = head[0].split(' ').nth(1).unwrap().to_owned();
            let (status, body) = answer(&path, asked.iter().filter(|it| **it == path).count());
            asked.push(path);
            let head = format!(
                "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
                body.len()
            );
            let _may_have_left = client.write_all(&[head.as_bytes(), &body].concat());
        }
    });
    address
}

pub fn curl(arguments: &[&str]) -> String {
    let output = Command::new("curl").arg("-sSf").args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
