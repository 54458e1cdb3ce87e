//! Profiles of small tables and graphs.

use rdfq_core::read::{Format, Options, Reader};
use rdfq_core::{Graph, Term, Verdict};
use rdfq_dc::Check;
use rdfq_profile::{Profile, Profiler, Side, Spill, Task};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

fn tables<T: AsRef<str>>(files: &[(T, T)]) -> Graph {
    let mut reader = Reader::new(Options::new().with_delimiter(',').with_header_line(1)).unwrap();
    for (name, text) in files {
        let name = format!("{}.csv", name.as_ref());
        reader = reader.read(&name, Format::Csv, text.as_ref().as_bytes()).unwrap();
    }
    reader.finish().unwrap()
}

fn sentences(profile: &Profile) -> Vec<String> {
    let mut all: Vec<_> = profile.inclusions().iter().map(ToString::to_string).collect();
    for table in profile.tables() {
        all.extend(table.keys().iter().map(ToString::to_string));
        all.extend(table.functional_dependencies().iter().map(ToString::to_string));
        all.extend(table.order_dependencies().iter().map(ToString::to_string));
    }
    all
}

fn says(profiler: Profiler, rows: &str, sentence: &str) -> bool {
    sentences(&profiler.run(&tables(&[("t", rows)])).unwrap()).iter().any(|each| each == sentence)
}

const POKEMON: &str = "Name,Sex,Weight,Size,Type,Weak
Nidoran,w,7.0,0.4,poison,ground\nNidoran,m,9.0,0.5,poison,ground\nPikachu,m/w,6.0,0.4,electric,ground
Vulpix,m/w,9.9,0.6,fire,water\nSandshrew,m/w,12.0,0.6,ground,grass\nAbra,m/w,19.5,0.9,psychic,ghost
Ninetales,m/w,19.9,1.1,fire,water\nKadabra,m/w,56.5,1.3,psychic,ghost
Mewtwo,,122.0,2.0,psychic,ghost\nGyarados,m/w,235.0,6.5,water,electric\n";

#[test]
fn the_pokemon_and_the_mayors_have_their_dependencies() {
    for sentence in
        ["Name and Sex are a key", "Type determines Weak", "as Weight rises, Size never falls"]
    {
        assert!(says(Profiler::new(), POKEMON, sentence), "{sentence}");
    }
    assert!(!says(Profiler::new(), POKEMON, "Name is a key"));
    let people = "Name,Postcode,City,Mayor\nThomas,14482,Potsdam,Jakobs\nSarah,14482,Potsdam,Jakobs
Peter,60329,Frankfurt,Feldmann\nJasmine,01069,Dresden,Orosz\nThomas,14482,Potsdam,Jakobs\n";
    assert!(says(Profiler::new(), people, "Postcode determines City"));
    assert!(says(Profiler::new(), people, "Postcode determines Mayor"));
}

#[test]
fn whether_missing_values_agree_is_an_option() {
    let rows = "a,b\n,1\nNULL,2\nx,2\n";
    assert!(!says(Profiler::new(), rows, "a is a key"));
    assert!(says(Profiler::new().with_missing_equal(false), rows, "a is a key"));
}

#[test]
fn text_is_ordered_by_code_point_and_numbers_by_value() {
    assert!(says(Profiler::new(), "a,b\nB,2\na,9\na b,10\n", "as a rises, b never falls"));
}

#[test]
fn an_approximate_dependency_names_its_exceptions() {
    let graph = tables(&[("t", "zip,city\n1,Oslo\n1,Olso\n1,Oslo\n2,Bern\n2,Bern\n3,Bern\n")]);
    let profile = Profiler::new().with_tolerance(0.2).run(&graph).unwrap();
    let first = &profile.tables()[0].functional_dependencies()[0];
    assert_eq!(first.to_string(), "zip determines city");
    assert_eq!(first.exceptions(), [Term::iri("urn:rdfq:table:data:row:2")]);
    let report = Check::new().run(&graph, &profile.to_rules(&graph)).unwrap();
    assert_eq!(report.rules()[0].exceptions(), first.exceptions());
}

#[test]
fn columns_have_statistics() {
    let profile = Profiler::new().run(&tables(&[("t", POKEMON)])).unwrap();
    let [_, sex, weight, ..] = profile.tables()[0].columns() else { panic!() };
    assert_eq!((sex.value_type(), sex.missing(), sex.distinct()), ("text", 1, 3));
    assert_eq!(
        (sex.commonest(), &sex.patterns()[0]),
        (&[(Term::string("m/w"), 7)][..], &("a/a".into(), 7))
    );
    assert_eq!(
        weight.range().map(|(least, most)| [least.text(), most.text()]),
        Some(["6.0", "235.0"])
    );
}

#[test]
fn a_graph_is_profiled_by_class() {
    let graph = Graph::from_turtle(
        "PREFIX : <urn:> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
         :Port rdfs:subClassOf :Town . :oslo a :Port ; :code 1 . :bern a :Town ; :code 1 .
         :ada a :Person ; :code 1 ; :home :oslo ; :tag 1, 2 . :bo a :Person ; :code 2 ; :home :bern ; :tag 2 .
         :cy a :Person ; :code 3 ; :home :bern ; :tag 3 .",
    )
    .unwrap();
    let profile = Profiler::new().run(&graph).unwrap();
    assert!(sentences(&profile).contains(&"home lies within the class Town".into()));
    assert!(sentences(&profile).contains(&"tag is a key".into()));
    assert!(profile.to_owl().ends_with("\n\n<urn:Person> owl:hasKey ( <urn:code> ) .\n"));
    let rules = profile.to_rules(&graph);
    assert!(!rules.is_empty());
    assert_eq!(Check::new().run(&graph, &rules).unwrap().verdict(), Verdict::Conforms);
}

#[test]
fn foreign_keys_rank_above_accidents() {
    let customers: String = (1..40).map(|id| format!("{id},C{id}\n")).collect();
    let orders: String =
        (1..90).map(|id| format!("{id},{},{}\n", 1 + id % 30, 1 + id % 3)).collect();
    let graph = tables(&[
        ("customers".to_owned(), format!("id,name\n{customers}")),
        ("orders".to_owned(), format!("id,customer_id,quantity\n{orders}")),
    ]);
    let profile = Profiler::new().run(&graph).unwrap();
    let likely = profile.inclusions().iter().take_while(|each| each.is_foreign_key());
    let likely: Vec<_> = likely.map(ToString::to_string).collect();
    assert_eq!(likely, ["orders.customer_id lies within customers.id"]);
    assert!(sentences(&profile).contains(&"customers.id lies within orders.id".into()));
}

type Cells = Vec<Vec<Option<u32>>>;
/// A table's number and some of its columns, for each side.
type Included = [(usize, Vec<usize>); 2];

fn csv(number: usize, rows: &Cells) -> (String, String) {
    let line = |cells: Vec<String>| cells.join(",") + "\n";
    let cell = |cell: &Option<u32>| cell.map_or("?".into(), |value| value.to_string());
    let header = line((0..rows[0].len()).map(|column| format!("c{column}")).collect());
    let body: String = rows.iter().map(|row| line(row.iter().map(cell).collect())).collect();
    (format!("t{number}"), header + &body)
}

fn found(profile: &Profile) -> BTreeSet<Included> {
    let number = |text: &str| text.rsplit(['t', 'c']).next().unwrap().parse().unwrap();
    let side = |side: &Side| {
        (
            number(side.table().unwrap()),
            side.properties().iter().map(|p| number(p.text())).collect(),
        )
    };
    profile.inclusions().iter().map(|each| [side(each.from()), side(each.to())]).collect()
}

fn holds(data: &[Cells], sides: &Included) -> bool {
    let [from, to] = sides.each_ref().map(|(table, columns)| -> BTreeSet<Vec<u32>> {
        data[*table].iter().filter_map(|row| columns.iter().map(|&at| row[at]).collect()).collect()
    });
    let without =
        |at: usize| sides.clone().map(|(t, all)| (t, [&all[..at], &all[at + 1..]].concat()));
    let width = sides[0].1.len();
    !from.is_empty()
        && from.is_subset(&to)
        && (width == 1 || (0..width).all(|at| holds(data, &without(at))))
}

#[test]
fn inclusions_equal_brute_force() {
    const WIDTH: usize = 3;
    let mut lists: Vec<Vec<usize>> = vec![vec![]];
    for at in 0..1 + WIDTH + WIDTH * (WIDTH - 1) {
        let list = lists[at].clone();
        lists.extend((0..WIDTH).filter(|c| !list.contains(c)).map(|c| [&list[..], &[c]].concat()));
    }
    let sides: Vec<_> =
        lists[1..].iter().flat_map(|list| [0, 1].map(|t| (t, list.clone()))).collect();
    let (mut random, mut widest) = (fastrand::Rng::with_seed(4), 0);
    for _ in 0..150 {
        let mut cells = |rows: usize| -> Cells {
            let mut cell = || Some(random.u32(..2)).filter(|_| random.u8(..9) > 0);
            (0..rows).map(|_| (0..WIDTH).map(|_| cell()).collect()).collect()
        };
        let data = [cells(3), cells(6)];
        let pairs = sides.iter().flat_map(|a| sides.iter().map(move |b| [a.clone(), b.clone()]));
        let is_candidate = |[from, to]: &Included| {
            from.1.len() == to.1.len()
                && from.1.is_sorted()
                && (from.0 != to.0 || from.1.iter().all(|column| !to.1.contains(column)))
        };
        let expected: BTreeSet<_> =
            pairs.filter(is_candidate).filter(|each| holds(&data, each)).collect();
        widest = expected.iter().map(|[from, _]| from.1.len()).fold(widest, usize::max);
        let profile = Profiler::new().run(&tables(&[csv(0, &data[0]), csv(1, &data[1])])).unwrap();
        assert_eq!(found(&profile), expected, "{data:?}");
    }
    assert_eq!(widest, WIDTH);
}

#[derive(Clone, Default)]
struct Shelf(Arc<Mutex<Vec<Vec<u8>>>>);

impl Spill for Shelf {
    fn put(&self, bytes: &[u8]) -> std::io::Result<u64> {
        let mut pieces = self.0.lock().unwrap();
        pieces.push(bytes.to_vec());
        Ok(pieces.len() as u64 - 1)
    }

    fn take(&self, ticket: u64) -> std::io::Result<Vec<u8>> {
        Ok(self.0.lock().unwrap()[ticket as usize].clone())
    }
}

#[test]
fn a_thousand_columns_give_the_same_inclusions_within_a_small_budget() {
    const BUDGET: usize = 100_000;
    let mut random = fastrand::Rng::with_seed(5);
    let mut data: Vec<Cells> = (0..50)
        .map(|_| (0..100).map(|_| (0..20).map(|_| Some(random.u32(..100_000))).collect()).collect())
        .collect();
    for (table, row) in (1..50).flat_map(|table| (0..100).map(move |row| (table, row))) {
        let parent = data[table - 1][row / 2].clone();
        data[table][row][..2].copy_from_slice(&parent[7..9]);
    }
    let files: Vec<_> = data.iter().enumerate().map(|(number, rows)| csv(number, rows)).collect();
    assert!(files.iter().map(|(_, text)| text.len()).sum::<usize>() > 5 * BUDGET);
    let profiler = Profiler::new().with_tasks([Task::Inclusion]);
    let whole = profiler.run(&tables(&files)).unwrap();
    assert_eq!(whole.inclusions().len(), 49 * 3);

    let shelf = Shelf::default();
    let part = |at: usize| {
        let options = Options::new().with_table_name(&files[at].0);
        Reader::new(options)?.read("part.csv", Format::Csv, files[at].1.as_bytes())?.finish()
    };
    let spilled =
        profiler.with_memory_budget(BUDGET, shelf.clone()).run_on_parts(50, part).unwrap();
    assert_eq!(found(&spilled), found(&whole));
    assert!(shelf.0.lock().unwrap().iter().map(Vec::len).sum::<usize>() > 5 * BUDGET);
}

#[test]
fn a_copy_of_a_key_is_no_foreign_key_to_it() {
    let graph = tables(&[("t", "code,old_code,parent_code\nab,ab,cd\ncd,cd,cd\nef,ef,ab\n")]);
    let profile = Profiler::new().run(&graph).unwrap();
    let is_foreign_key = |sentence: &str| {
        profile.inclusions().iter().find(|it| it.to_string() == sentence).unwrap().is_foreign_key()
    };
    assert!(!is_foreign_key("data.old_code lies within data.code"));
    assert!(is_foreign_key("data.parent_code lies within data.code"));
}

#[test]
fn classes_with_the_same_profile_are_written_once() {
    let turtle = "@prefix : <http://example.org/> .
        :a a :Cat, :Pet ; :legs 4 . :b a :Cat, :Pet ; :legs 3 . :c a :Cat, :Pet ; :legs 4 .";
    let graph = Graph::from_turtle(turtle).unwrap();
    let mut text = Vec::new();
    Profiler::new().run(&graph).unwrap().write_text(&mut text, 10).unwrap();
    let text = String::from_utf8(text).unwrap();
    assert!(text.contains("Pet: 3 entities, just as Cat"), "{text}");
    assert_eq!(text.matches("distinct").count(), 1, "{text}");
}
