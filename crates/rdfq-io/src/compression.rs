//! gzip, bzip2, xz and zstd, which are told by their first bytes, and zip.

use flate2::bufread::GzDecoder;
use rdfq_core::internal::advice::MAX_SIZE;
use rdfq_core::internal::{reworded, thousands};
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use std::io::{self, BufRead, BufReader, Cursor, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Unless the caller sets a limit, data may expand to this many bytes…
const ALLOWANCE: u64 = 256 << 20;
/// …and this many more for each compressed byte read so far. Real graphs stay under 100.
const RATIO: u64 = 500;

pub(crate) type Bytes<'a> = Box<dyn Read + Send + 'a>;

#[derive(Clone, Copy)]
pub(crate) enum Method {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Method {
    pub fn of_start(start: &[u8]) -> Option<Self> {
        Some(match start {
            [0x1f, 0x8b, ..] => Self::Gzip,
            [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', ..]
            | [b'B', b'Z', b'h', _, 0x17, ..] => Self::Bzip2,
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Self::Xz,
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Self::Zstd,
            _ => return None,
        })
    }

    pub fn of_extension(extension: &str) -> Option<Self> {
        Some(match &*extension.to_ascii_lowercase() {
            "gz" | "gzip" => Self::Gzip,
            "bz2" => Self::Bzip2,
            "xz" => Self::Xz,
            "zst" | "zstd" => Self::Zstd,
            _ => return None,
        })
    }

    fn name(self) -> &'static str {
        ["gzip", "bzip2", "xz", "zstd"][self as usize]
    }

    pub fn compress(self, plain: &[u8], out: &mut dyn Write) -> io::Result<()> {
        fn fill<W: Write>(mut encoder: W, plain: &[u8]) -> io::Result<W> {
            encoder.write_all(plain).map(|()| encoder)
        }
        match self {
            Self::Gzip => fill(flate2::write::GzEncoder::new(out, Default::default()), plain)?
                .finish()
                .map(drop),
            Self::Bzip2 => fill(bzip2::write::BzEncoder::new(out, Default::default()), plain)?
                .finish()
                .map(drop),
            Self::Xz => {
                fill(lzma_rust2::XzWriter::new(out, Default::default())?, plain)?.finish().map(drop)
            }
            Self::Zstd => out.write_all(&compress_to_vec(plain, CompressionLevel::Fastest)),
        }
    }
}

/// The one file in a zip archive.
pub(crate) fn unzip(mut raw: impl Read, limit: Option<u64>) -> io::Result<Vec<u8>> {
    let (mut packed, mut plain) = (Vec::new(), Vec::new());
    raw.read_to_end(&mut packed)?;
    let mut archive = zip::ZipArchive::new(Cursor::new(&packed))?;
    let is_file = |name: &str| !name.ends_with('/') && !name.starts_with("__MACOSX/");
    let files = (0..archive.len()).filter(|&at| {
        archive.by_index_raw(at).is_ok_and(|it| it.name().is_ok_and(|it| is_file(&it)))
    });
    let files = Vec::from_iter(files);
    let [only] = files[..] else {
        return Err(io::Error::other(format!(
            "it holds {} files, and not one; unpack it",
            files.len()
        )));
    };
    let mut file = archive.by_index(only)?;
    while file.by_ref().take(1 << 20).read_to_end(&mut plain)? > 0 {
        check_size(plain.len() as u64, packed.len() as u64, limit)?;
    }
    Ok(plain)
}

/// The most that `compressed` bytes may expand to.
pub(crate) fn check_size(size: u64, compressed: u64, limit: Option<u64>) -> io::Result<()> {
    let most = limit.unwrap_or(ALLOWANCE.saturating_add(compressed.saturating_mul(RATIO)));
    if size <= most {
        return Ok(());
    }
    let limit = match limit {
        Some(limit) => format!("{} bytes", thousands(limit)),
        None => format!("256 MiB plus {RATIO} times its compressed size"),
    };
    Err(io::Error::other(format!("it expands past the limit of {limit}; to read it, {MAX_SIZE}")))
}

/// The plain bytes of `raw`. `on_read` hears how many of its own have been read.
pub(crate) fn open<'a>(
    mut raw: impl Read + Send + 'a,
    limit: Option<u64>,
    on_read: impl FnMut(u64) + Send + 'a,
) -> io::Result<Bytes<'a>> {
    let mut magic = Vec::new();
    raw.by_ref().take(10).read_to_end(&mut magic)?;
    let consumed = Arc::new(AtomicU64::new(0));
    let raw = Counted {
        inner: Cursor::new(magic.clone()).chain(raw),
        consumed: consumed.clone(),
        on_read,
    };
    let buffered = |raw| BufReader::with_capacity(64 << 10, raw);
    let Some(method) = Method::of_start(&magic) else { return Ok(Box::new(raw)) };
    let inner: Bytes<'a> = match method {
        Method::Gzip => Box::new(Gzip(Some(GzDecoder::new(buffered(raw))))),
        Method::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(buffered(raw))),
        Method::Xz => Box::new(lzma_rust2::XzReader::new(buffered(raw), true)),
        Method::Zstd => Box::new(Zstd { source: buffered(raw), frame: None }),
    };
    Ok(Box::new(Expanded { inner, method, consumed, produced: 0, limit }))
}

struct Counted<R, F> {
    inner: R,
    consumed: Arc<AtomicU64>,
    on_read: F,
}

impl<R: Read, F: FnMut(u64)> Read for Counted<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer)?;
        (self.on_read)(self.consumed.fetch_add(read as u64, Ordering::Relaxed) + read as u64);
        Ok(read)
    }
}

struct Expanded<'a> {
    inner: Bytes<'a>,
    method: Method,
    consumed: Arc<AtomicU64>,
    produced: u64,
    limit: Option<u64>,
}

impl Read for Expanded<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer).map_err(|cause| {
            let message =
                format!("its {} data is cut short or damaged ({cause})", self.method.name());
            io::Error::new(cause.kind(), reworded(message, cause))
        })?;
        self.produced += read as u64;
        check_size(self.produced, self.consumed.load(Ordering::Relaxed), self.limit)?;
        Ok(read)
    }
}

/// Its members, one after another. Tapes and some stores pad the last with zeros.
struct Gzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let read = member.read(buffer)?;
            if read > 0 || buffer.is_empty() {
                return Ok(read);
            }
            while member.get_mut().fill_buf()?.first() == Some(&0) {
                member.get_mut().consume(1);
            }
            let is_last = member.get_mut().fill_buf()?.is_empty();
            self.0 = self.0.take().filter(|_| !is_last).map(|it| GzDecoder::new(it.into_inner()));
        }
        Ok(0)
    }
}

/// ruzstd's own reader stops after the first frame, and does not compare checksums.
struct Zstd<R> {
    source: R,
    frame: Option<FrameDecoder>,
}

impl<R: BufRead> Zstd<R> {
    fn start_frame(&mut self) -> io::Result<()> {
        let mut frame = FrameDecoder::new();
        // As `zstd --long=31` writes it.
        frame.set_max_window_size(1 << 31);
        match frame.init(&mut self.source) {
            Ok(()) => self.frame = Some(frame),
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => {
                let skipped =
                    io::copy(&mut self.source.by_ref().take(length.into()), &mut io::sink())?;
                if skipped < length.into() {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
            }
            Err(cause) => return Err(io::Error::other(cause)),
        }
        Ok(())
    }
}

impl<R: BufRead> Read for Zstd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let Some(frame) = &mut self.frame else {
                if self.source.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                self.start_frame()?;
                continue;
            };
            if frame.can_collect() > 0 {
                return frame.read(buffer);
            }
            if !frame.is_finished() {
                let step =
                    frame.decode_blocks(&mut self.source, BlockDecodingStrategy::UptoBlocks(1));
                step.map_err(io::Error::other)?;
            } else if frame
                .get_checksum_from_data()
                .is_some_and(|sum| Some(sum) != frame.get_calculated_checksum())
            {
                return Err(io::Error::other("wrong checksum"));
            } else {
                self.frame = None;
            }
        }
    }
}
