//! Undoes gzip, bzip2 and zstd, which are told by their first bytes.

use rdfq_core::internal::thousands;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Unless the caller sets a limit, data may expand to this many bytes…
const ALLOWANCE: u64 = 256 << 20;
/// …and this many more for each compressed byte read so far. Real graphs stay under 100.
const RATIO: u64 = 500;

pub(crate) type Bytes<'a> = Box<dyn Read + Send + 'a>;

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
    Err(io::Error::other(format!("it expands past the limit of {limit}; --max-size sets another")))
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
    let (method, inner): (_, Bytes<'a>) = match magic[..] {
        [0x1f, 0x8b, ..] => ("gzip", Box::new(flate2::bufread::MultiGzDecoder::new(buffered(raw)))),
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', ..] | [b'B', b'Z', b'h', _, 0x17, ..] => {
            ("bzip2", Box::new(bzip2::bufread::MultiBzDecoder::new(buffered(raw))))
        }
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            ("zstd", Box::new(Zstd { source: buffered(raw), frame: None }))
        }
        [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            return Err(io::Error::other("xz is not read; unpack it, or use gzip, bzip2 or zstd"));
        }
        _ => return Ok(Box::new(raw)),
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
    method: &'static str,
    consumed: Arc<AtomicU64>,
    produced: u64,
    limit: Option<u64>,
}

impl Read for Expanded<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer).map_err(|cause| {
            let message = format!("its {} data is cut short or damaged ({cause})", self.method);
            io::Error::new(cause.kind(), message)
        })?;
        self.produced += read as u64;
        check_size(self.produced, self.consumed.load(Ordering::Relaxed), self.limit)?;
        Ok(read)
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
