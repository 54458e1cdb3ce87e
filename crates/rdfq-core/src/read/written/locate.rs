//! Where facts and entities are written.

use super::Sources;
use super::cells::Table;
use super::draft::{Labels, is_table, syntax};
use super::outline::Statement;
use super::text::Text;
use super::turtle::Scanner;
use crate::findings::Place;
use crate::graph::{File, Store, TermId};
use crate::read::Format;
use crate::read::chunks::{Chunk, Chunks, decode};
use crate::read::sink::Source;
use crate::vocabulary::rdf;
use crate::{Error, Graph, Location, Triple};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// A fact, and which of its terms to point at. For its subject, any statement about that will do.
struct Target {
    number: usize,
    fact: Triple,
    position: usize,
}

type Found = Vec<(usize, Location)>;

impl Sources {
    /// For each entity, property and value, where the value is written, or else the entity.
    #[doc(hidden)]
    pub fn locate(&self, graph: &Graph, places: &[Place]) -> Result<Vec<Option<Location>>, Error> {
        let store = graph.store();
        let mut by_file = FxHashMap::<&str, Vec<Target>>::default();
        for (number, place) in places.iter().enumerate() {
            let Some((ids, position)) = fact_for(store, place) else { continue };
            let target = Target { number, fact: store.triple(ids), position };
            store
                .origins_of(ids)
                .next()
                .map(|it| &*it.source)
                .into_iter()
                .zip([target])
                .for_each(|(name, it)| by_file.entry(name).or_default().push(it));
        }
        let files = store
            .provenance()
            .files
            .par_iter()
            .filter_map(|it| Some((it, by_file.get(&*it.name)?)));
        let mut locations = vec![None; places.len()];
        for found in
            files.map(|(file, targets)| self.find(store, file, targets)).collect::<Vec<_>>()
        {
            found?.into_iter().for_each(|(number, location)| locations[number] = Some(location));
        }
        Ok(locations)
    }

    fn find(&self, store: &Store, file: &File, targets: &[Target]) -> Result<Found, Error> {
        let Some(bytes) = self.open(&file.name)? else { return Ok(Vec::new()) };
        let (source, mut search) =
            (Source::new(&file.name, &self.options), Search::new(file, targets));
        if matches!(file.format, Format::NTriples | Format::NQuads) {
            let mut chunks =
                Chunks::new(&file.name, &self.options, decode(bytes, self.options.encoding()));
            while !chunks.is_done && !search.wanted.is_empty() {
                search.lines(&source, file.format, &chunks.next_chunk()?);
            }
            return Ok(search.found);
        }
        let chunk = Text::read(&file.name, file.format, bytes, &self.options)?.chunk;
        if is_table(file.format) {
            let table = Table::new(&source, file.format, &chunk)?;
            let find = |it: &Target| Some((cell(store, &table, &chunk, it)?, it.number));
            let mut cells = Vec::from_iter(targets.iter().filter_map(find));
            // Lines are counted on from the last place.
            cells.sort_unstable();
            return Ok(cells
                .into_iter()
                .map(|(at, number)| (number, chunk.location(&file.name, at)))
                .collect());
        }
        if matches!(file.format, Format::Turtle | Format::TriG) {
            let mut scanner = Scanner::new(&source, file.format, &chunk.text);
            while let Some(statements) =
                scanner.next_statements().filter(|_| !search.wanted.is_empty())
            {
                search.look_at(&chunk, &statements);
            }
        } else if let Ok(syntax) = syntax(&source, file.format, &chunk) {
            search.look_at(&chunk, syntax.statements());
        }
        Ok(search.found)
    }
}

fn cell(store: &Store, table: &Table<'_>, chunk: &Chunk, target: &Target) -> Option<usize> {
    let (row, cells) = table.row(target.fact.subject().row()?)?;
    let (column, text) =
        (target.fact.property().column()?, store.provenance().cell_text(&target.fact)?);
    let own = cells
        .iter()
        .find(|it| it.column == column && it.text == text)
        .filter(|_| target.position > 0);
    Some(own.map_or(row.start, |it| it.span.end - chunk.text[it.span.clone()].trim_start().len()))
}

/// The fact that shows a place best.
fn fact_for(store: &Store, place: &Place) -> Option<([TermId; 3], usize)> {
    let [entity, property, value] =
        place.each_ref().map(|it| it.as_ref().and_then(|it| store.id(it)));
    let linked_to = |node| {
        store
            .properties()
            .iter()
            .find_map(|it| Some(([*it.by_object().get(node).first()?, it.id(), node], 2)))
    };
    let described = |node| {
        let properties = store.properties_of(node);
        let property = store
            .iri_id(rdf::TYPE)
            .filter(|it| properties.contains(it))
            .or(properties.first().copied());
        property.map(|it| ([node, it, store.objects(node, it)[0]], 0)).or_else(|| linked_to(node))
    };
    let Some(entity) = entity else {
        let with_value = property
            .zip(value)
            .and_then(|(by, to)| Some(([*store.subjects(by, to).first()?, by, to], 2)));
        let in_use = || {
            store
                .property(property?)?
                .by_subject()
                .pairs()
                .next()
                .zip(property)
                .map(|((from, to), by)| ([from, by, to], 1))
        };
        return with_value
            .or_else(|| described(value?))
            .or_else(in_use)
            .filter(|_| place[0].is_none());
    };
    let values = property.map_or(&[][..], |it| store.objects(entity, it));
    let shown = value.filter(|it| values.binary_search(it).is_ok()).or(values.first().copied());
    property
        .zip(shown)
        .map(|(property, value)| ([entity, property, value], 2))
        .or_else(|| described(entity))
}

struct Search<'f> {
    name: &'f str,
    /// By the key of the subject, and in the file's own labels. What is found is taken out.
    wanted: FxHashMap<String, Vec<Target>>,
    found: Found,
}

impl<'f> Search<'f> {
    fn new(file: &'f File, targets: &[Target]) -> Self {
        let (labels, mut wanted) = (Labels::of(file), FxHashMap::<_, Vec<_>>::default());
        for target in targets {
            let [subject, property, value] = target.fact.terms().map(|it| labels.term(it));
            let key = subject.as_ref().key().to_owned();
            wanted
                .entry(key)
                .or_default()
                .push(Target { fact: Triple::new(subject, property, value), ..*target });
        }
        wanted.values_mut().for_each(|it| it.sort_by(|x, y| x.order().cmp(&y.order())));
        Self { name: &file.name, wanted, found: Vec::new() }
    }

    fn look_at(&mut self, chunk: &Chunk, statements: &[Statement]) {
        for statement in statements {
            let key = statement.term(0).as_ref().key();
            let Some(targets) = self.wanted.get_mut(key) else { continue };
            for order in [Some(statement.quad.triple()), None] {
                let same = targets.partition_point(|it| it.order() < order)
                    ..targets.partition_point(|it| it.order() <= order);
                let found = targets.drain(same).map(|it| {
                    (it.number, chunk.location(self.name, statement.places[it.position]))
                });
                self.found.extend(found);
            }
            if targets.is_empty() {
                self.wanted.remove(key);
            }
        }
    }

    /// A line is parsed only if its subject is wanted, or is not written as its key.
    fn lines(&mut self, source: &Source<'_>, format: Format, chunk: &Chunk) {
        let (mut scanner, mut unwanted) = (Scanner::new(source, format, &chunk.text), "");
        for line in chunk.lines().filter(|it| !it.is_empty()) {
            let text = &chunk.text[line.clone()];
            if !unwanted.is_empty() && text.starts_with(unwanted) {
                continue;
            }
            let end = memchr::memchr(b' ', text.as_bytes()).filter(|&end| is_key(&text[..end]));
            match end.filter(|&end| !self.wanted.contains_key(&text[..end])) {
                Some(end) => unwanted = &text[..=end],
                None => {
                    scanner.go_to(line.start);
                    self.look_at(chunk, &scanner.next_statements().unwrap_or_default());
                }
            }
        }
    }
}

impl Target {
    fn order(&self) -> Option<&Triple> {
        (self.position > 0).then_some(&self.fact)
    }
}

fn is_key(written: &str) -> bool {
    let is_plain = |inside: &str| memchr::memchr3(b'\\', b'<', b'\t', inside.as_bytes()).is_none();
    match written.strip_prefix('<').and_then(|it| it.strip_suffix('>')) {
        Some(iri) => is_plain(iri) && crate::read::iri::has_scheme(iri),
        None => written.starts_with("_:") && is_plain(written),
    }
}
