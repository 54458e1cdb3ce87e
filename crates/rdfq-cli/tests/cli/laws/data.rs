//! Dirty data, drawn at random or taken from the corpus, in a form that can be shuffled.

use fastrand::Rng;
use rdfq::Graph;
use rdfq::patch::Patch;
use rdfq::read::{Format, Options, Reader};

const RDF_TYPE: &str = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>";
const LABEL: &str = "<http://www.w3.org/2000/01/rdf-schema#label>";
const CITIES: [&str; 6] = ["Birmingham", "Leeds", "Manchester", "Norwich", "Sheffield", "York"];

/// A table's header and rows, or lines of N-Quads.
#[derive(Clone)]
pub struct File {
    pub name: String,
    pub header: Option<String>,
    pub lines: Vec<String>,
}

pub fn load(files: &[&File]) -> Graph {
    let read = |reader: Reader, file: &&File| {
        let format = if file.header.is_some() { Format::Csv } else { Format::NQuads };
        let text: String =
            file.header.iter().chain(&file.lines).map(|line| format!("{line}\n")).collect();
        reader.read(&file.name, format, text.as_bytes()).unwrap()
    };
    files.iter().fold(Reader::new(Options::new()).unwrap(), read).finish().unwrap()
}

impl File {
    pub fn graph(&self) -> Graph {
        load(&[self])
    }

    pub fn of_graph(graph: &Graph) -> Self {
        let mut text = Vec::new();
        Patch::new().write_applied(graph, &mut text).unwrap();
        let lines = String::from_utf8(text).unwrap().lines().map(str::to_owned).collect();
        Self { name: "graph.nq".into(), header: None, lines }
    }

    pub fn of_table(text: &str) -> Self {
        let records = csv::ReaderBuilder::new()
            .has_headers(false)
            .from_reader(text.as_bytes())
            .into_records();
        let quoted = |cell: &str| format!("\"{}\"", cell.replace('"', "\"\""));
        let mut lines = records.map(|it| Vec::from_iter(it.unwrap().iter().map(quoted)).join(","));
        Self { name: "table.csv".into(), header: lines.next(), lines: lines.collect() }
    }

    /// The same data in another order, and with other labels for its blank nodes.
    pub fn shuffled(&self, random: &mut Rng) -> Self {
        let salt = random.u64(..);
        let relabelled = |word: &str| {
            let hash = word
                .bytes()
                .fold(salt, |hash, byte| Rng::with_seed(hash ^ u64::from(byte)).u64(..));
            if word.starts_with("_:") { format!("_:n{hash:x}") } else { word.to_owned() }
        };
        let line = |line: &String| match line.split_once('"') {
            _ if self.header.is_some() => line.clone(),
            Some((start, rest)) => {
                format!("{}\"{rest}", Vec::from_iter(start.split(' ').map(relabelled)).join(" "))
            }
            None => Vec::from_iter(line.split(' ').map(relabelled)).join(" "),
        };
        let mut lines: Vec<_> = self.lines.iter().map(line).collect();
        random.shuffle(&mut lines);
        Self { lines, ..self.clone() }
    }

    /// A table or a graph, whose own terms all have `name` in them.
    pub fn dirty(name: &str, is_table: bool, random: &mut Rng) -> Self {
        let shops: Vec<_> =
            (0..random.usize(150..500)).map(|number| shop(number, random)).collect();
        if is_table {
            let has_key = random.bool();
            let row = |cells: &[String; 5]| cells[usize::from(!has_key)..].join(",");
            let mut lines: Vec<_> = shops.iter().map(row).collect();
            lines.extend([lines[3].clone(), lines[4].clone()]);
            let header =
                row(&[&format!("{name}_id"), "zip", "city", "opened", "closed"].map(str::to_owned));
            return Self { name: format!("{name}.csv"), header: Some(header), lines };
        }
        let own = |local: &str| format!("<http://{name}.org/{local}>");
        let iri = |number: usize| {
            own(&format!("shop{}{number}", if number % 97 == 5 { "&eacute;" } else { "" }))
        };
        let date = |text: &str| format!("\"{text}\"^^<http://www.w3.org/2001/XMLSchema#date>");
        let mut lines = Vec::new();
        for (number, [id, zip, city, opened, closed]) in shops.iter().enumerate() {
            let (shop, place) = (iri(number), format!("_:{name}{number}"));
            let label = if random.u8(..60) == 0 {
                "<http://www.w3.org/2000/01/rdf-schema#lable>"
            } else {
                LABEL
            };
            let pad = if random.u8(..10) == 0 { " " } else { "" };
            let facts = [
                [&shop, RDF_TYPE, &own("Shop")],
                [&shop, label, &format!("\"Shop {id}{pad}\"")],
                [&shop, &own("opened"), &date(opened)],
                [&shop, &own("closed"), &date(closed)],
                [&shop, &own("rival"), &iri(random.usize(..shops.len()))],
                [&shop, &own("at"), &place],
                [&place, &own("zip"), &format!("\"{zip}\"")],
                [&place, &own("city"), &format!("\"{city}\"")],
            ]
            .map(|terms| terms.join(" ") + " .");
            lines.extend(facts.into_iter().filter(|_| random.u16(..400) > 0));
        }
        Self { name: format!("{name}.nq"), header: None, lines }
    }
}

fn shop(number: usize, random: &mut Rng) -> [String; 5] {
    let (zip, year) = (random.usize(..18), random.u16(1950..2000));
    let mut years = [year, year + random.u16(1..20)];
    let mut city = CITIES[zip % 6].to_owned();
    match random.u8(..150) {
        0 => city.replace_range(2..3, "x"),
        1 => city = CITIES[(zip + 1) % 6].into(),
        2 => city = "N/A".into(),
        3 => city.push_str("&#39;s"),
        4 => years.reverse(),
        _ => {}
    }
    let id = format!("S{:03}", if number == 20 { 21 } else { number });
    [id, format!("Z{zip}"), city, format!("{}-03-14", years[0]), format!("{}-07-21", years[1])]
}
