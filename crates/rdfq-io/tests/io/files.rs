use crate::lines;
use rdfq_io::{Loader, load, read_text, save};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use std::error::Error as _;
use std::fs;
use std::io::Read;

fn compress(suffix: &str, text: &str) -> Vec<u8> {
    let (bytes, mut packed) = (text.as_bytes(), Vec::new());
    match suffix {
        "GZ" => flate2::read::GzEncoder::new(bytes, Default::default()).read_to_end(&mut packed),
        "bz2" => bzip2::read::BzEncoder::new(bytes, Default::default()).read_to_end(&mut packed),
        _ => return compress_to_vec(bytes, CompressionLevel::Fastest),
    }
    .unwrap();
    packed
}

fn triples(numbers: std::ops::Range<usize>) -> String {
    numbers.map(|number| format!("<urn:s{number}> <urn:p> \"{number}\" .\n")).collect()
}

#[test]
fn compressed_files_are_read_through_every_member_and_never_in_part() {
    let folder = tempfile::tempdir().unwrap();
    let skipping =
        Loader::new().with_options(rdfq_core::read::Options::new().with_skip_invalid(true));
    for suffix in ["GZ", "bz2", "zst"] {
        let path = folder.path().join(format!("g.nt.{suffix}"));
        let packed = compress(suffix, &triples(0..50));
        fs::write(&path, [packed.clone(), compress(suffix, &triples(50..80))].concat()).unwrap();
        assert_eq!(load(&path).unwrap().len(), 80);
        assert_eq!(read_text(&path).unwrap(), triples(0..80));
        let error = Loader::new().with_max_size(1000).load([&path]).unwrap_err().to_string();
        assert!(error.contains("limit on the expanded size"), "{error}");
        for length in 10..packed.len() {
            fs::write(&path, &packed[..length]).unwrap();
            let error = skipping.load([&path]).unwrap_err();
            assert!(error.to_string().contains("cut short or damaged"), "{error}");
            let decoders = error.source().and_then(|it| it.source());
            assert!(decoders.is_some_and(|it| it.is::<std::io::Error>()), "{error:?}");
        }
    }
}

#[test]
fn a_folder_gives_each_known_file_once_and_notes_the_others() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("inner")).unwrap();
    for (name, text) in
        [("a.ttl", "[] <urn:p> 1 ."), ("inner/b.CSV", "x\n1"), ("notes.md", "?"), (".c.nt", "?")]
    {
        fs::write(path(name), text).unwrap();
    }
    let graph = Loader::new().load([folder.path(), &path("a.ttl")]).unwrap();
    assert_eq!(lines(&graph).len(), 2);
    assert!(graph.load_notes()[0].starts_with("left out 1 file of no known format"));
    assert!(load(path("notes.md")).unwrap_err().to_string().contains("name the format"));
}

#[test]
fn a_file_is_saved_whole_or_not_at_all_with_ordinary_permissions() {
    let folder = tempfile::tempdir().unwrap();
    let [saved, ordinary] = ["saved", "ordinary"].map(|name| folder.path().join(name));
    save(&saved, |out| out.write_all("\u{feff}one".as_bytes())).unwrap();
    save(&saved, |out| out.write_all(b"two").and(Err(std::io::Error::other("full")))).unwrap_err();
    assert_eq!(read_text(&saved).unwrap(), "one");
    fs::write(&ordinary, "").unwrap();
    assert_eq!(saved.metadata().unwrap().permissions(), ordinary.metadata().unwrap().permissions());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
