//! Opens a file, undoes its compression, and tells its format.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::ReadOptions;
use super::fault::{Reading, refuse};
use crate::format::{Format, inner_extension};

/// How much of a file is looked at to tell what it is.
pub const HEAD: usize = 1 << 20;

/// The longest line, string or tag.
pub const LONGEST: usize = 1 << 26;

type Stream<'a> = Box<dyn Read + Send + 'a>;

pub fn open(path: &Path) -> Reading<Stream<'static>> {
    Ok(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// A stream whose start can be looked at before it is read.
pub struct Source<'a> {
    pub head: Vec<u8>,
    rest: Stream<'a>,
}

impl<'a> Source<'a> {
    fn new(mut rest: Stream<'a>, look_at: usize) -> Reading<Self> {
        let mut head = Vec::new();
        (&mut rest).take(look_at as u64).read_to_end(&mut head)?;
        Ok(Self { head, rest })
    }

    /// Whether `head` is the whole file.
    pub fn is_short(&self) -> bool {
        self.head.len() < HEAD
    }

    pub fn into_stream(self) -> Stream<'a> {
        Box::new(Cursor::new(self.head).chain(self.rest))
    }

    fn unpacked(stream: Stream<'a>) -> Reading<Self> {
        let raw = Self::new(stream, 512)?;
        let buffered = |raw: Self| BufReader::with_capacity(1 << 17, raw.into_stream());
        // The third byte of gzip's signature is its only method, and the fourth its flags.
        match raw.head[..] {
            [0x1f, 0x8b, 8, 0..32, ..] => {
                Self::new(Box::new(flate2::bufread::MultiGzDecoder::new(buffered(raw))), 512)
            }
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Self::new(Box::new(zstd::Decoder::with_buffer(buffered(raw))?), 512)
            }
            _ => Ok(raw),
        }
    }

    /// The stream as text, in UTF-8 if its encoding is known.
    pub fn text(stream: Stream<'a>, options: &ReadOptions) -> Reading<Self> {
        Self::unpacked(stream)?.decoded(options)
    }

    fn decoded(self, options: &ReadOptions) -> Reading<Self> {
        let encoding = options.encoding.as_ref().map(|label| {
            let unknown = || {
                hgm_core::Error::parameter(
                    "encoding",
                    label,
                    "a name such as windows-1252 or utf-16le",
                )
            };
            encoding_rs::Encoding::for_label(label.as_bytes()).ok_or_else(unknown)
        });
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder
            .encoding(encoding.transpose()?)
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true);
        let text = Self::new(Box::new(decoder.build(self.into_stream())), HEAD)?;
        let archives: [(usize, &[u8], &str); 5] = [
            (0, b"PK\x03\x04", "zip archive or a workbook"),
            (0, b"BZh91AY", "bzip2 file"),
            (0, b"\xfd7zXZ", "xz file"),
            (257, b"ustar\0", "tar archive"),
            (257, b"ustar  \0", "tar archive"),
        ];
        if let Some((.., kind)) = archives
            .iter()
            .find(|(at, magic, _)| text.head.get(*at..).is_some_and(|head| head.starts_with(magic)))
        {
            refuse!(None, "this is a {kind}: unpack it, or save it as CSV");
        }
        if text.head.contains(&0) {
            refuse!(
                None,
                "this is not text. Give --from bin for binary pairs, or --encoding utf-16le for UTF-16 without a byte-order mark"
            );
        }
        Ok(text)
    }

    /// The format, by the contents first and the name second. `None` is some kind of table.
    pub fn identify(
        stream: Stream<'a>,
        name: &Path,
        options: &ReadOptions,
    ) -> Reading<(Option<Format>, Self)> {
        let by_name = Format::of_extension(&inner_extension(name));
        // Binary pairs have no signature, and can begin like any other.
        if options.format.or(by_name) == Some(Format::Bin)
            && crate::Compression::of_path(name).is_none()
            && name != "-"
        {
            return Ok((Some(Format::Bin), Self::new(stream, 0)?));
        }
        let source = Self::unpacked(stream)?;
        let is_npz = || {
            source.head.starts_with(b"PK\x03\x04")
                && memchr::memmem::find(&source.head, b".npy").is_some()
        };
        let by_signature = match source.head[..] {
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Some(Format::Npy),
            [b'P', b'A', b'R', b'1', 0x15 | 0x26, ..] => Some(Format::Parquet),
            _ => is_npz().then_some(Format::Npz),
        };
        if let Some(format) =
            options.format.or(by_signature).or(by_name).filter(|format| format.is_binary())
        {
            return Ok((Some(format), source));
        }
        let text = source.decoded(options)?;
        // Edge lists are also saved as `.net`, and Pajek files always show what they are.
        let by_name = by_name.filter(|format| {
            matches!(format, Format::Mtx | Format::Metis | Format::Gml | Format::GraphMl)
        });
        Ok((options.format.or(text_format(&text.head)).or(by_name), text))
    }
}

fn text_format(head: &[u8]) -> Option<Format> {
    let text = String::from_utf8_lossy(&head[..head.len().min(1 << 14)]).to_lowercase();
    let mut lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    let banner = lines.clone().next()?;
    if banner.starts_with('%') && banner.trim_start_matches(['%', ' ']).starts_with("matrixmarket")
    {
        return Some(Format::Mtx);
    }
    if banner.starts_with("% metis") {
        return Some(Format::Metis);
    }
    let first = lines.find(|line| !line.starts_with(['#', '%']))?;
    let opens_graph = text
        .match_indices("graph")
        .any(|(at, word)| text[at + word.len()..].trim_start().starts_with('['));
    match first.split([' ', '\t', '[']).next()? {
        "*vertices" | "*network" => Some(Format::Pajek),
        "graph" | "creator" | "version" if opens_graph => Some(Format::Gml),
        word if ["<?xml", "<graphml", "<!--", "<!doctype", "<html"]
            .iter()
            .any(|start| word.starts_with(start)) =>
        {
            Some(Format::GraphMl)
        }
        _ => None,
    }
}

/// A buffered stream that counts lines, and ends early if one item takes more than [`LONGEST`].
pub struct Counted<'a> {
    inner: BufReader<Stream<'a>>,
    pub line: u64,
    budget: usize,
}

impl<'a> Counted<'a> {
    pub fn new(source: Source<'a>) -> Self {
        Self {
            inner: BufReader::with_capacity(1 << 16, source.into_stream()),
            line: 1,
            budget: LONGEST,
        }
    }

    /// Ends one item, and starts the next.
    pub fn next_item(&mut self) -> Reading<()> {
        if std::mem::replace(&mut self.budget, LONGEST) == 0 {
            refuse!(self.line, "a word, a string or a tag is longer than {} MiB", LONGEST >> 20);
        }
        Ok(())
    }
}

impl Read for Counted<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(out)?;
        self.consume(len);
        Ok(len)
    }
}

impl BufRead for Counted<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let buffer = self.inner.fill_buf()?;
        Ok(&buffer[..buffer.len().min(self.budget)])
    }

    #[inline]
    fn consume(&mut self, len: usize) {
        self.line +=
            self.inner.buffer()[..len].iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.budget -= len;
        self.inner.consume(len);
    }
}
