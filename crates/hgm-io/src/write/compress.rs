//! Compresses a stream on several threads.
//!
//! The stream is cut into pieces of one size, each its own gzip member or Zstandard frame, so the
//! bytes do not depend on how it was written. Plain threads do the work, because a sink must not
//! wait on rayon.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::thread::JoinHandle;

use crate::Compression;

const PIECE: usize = 4 << 20;

pub struct Compressor<'a> {
    out: &'a mut (dyn Write + Send),
    compression: Option<Compression>,
    piece: Vec<u8>,
    running: VecDeque<JoinHandle<io::Result<Vec<u8>>>>,
    threads: usize,
}

impl<'a> Compressor<'a> {
    pub fn new(out: &'a mut (dyn Write + Send), compression: Option<Compression>) -> Self {
        Self {
            out,
            compression,
            piece: Vec::new(),
            running: VecDeque::new(),
            threads: rayon::current_num_threads(),
        }
    }

    /// Starts on the piece in hand, and writes finished ones until at most `keep` are running.
    fn rotate(&mut self, compression: Compression, keep: usize) -> io::Result<()> {
        let piece = std::mem::take(&mut self.piece);
        self.running
            .push_back(std::thread::Builder::new().spawn(move || compress(&piece, compression))?);
        while let Some(oldest) =
            (self.running.len() > keep).then(|| self.running.pop_front()).flatten()
        {
            self.out
                .write_all(&oldest.join().map_err(|_| io::Error::other("compression failed"))??)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.compression.map_or(Ok(()), |compression| self.rotate(compression, 0))
    }
}

fn compress(piece: &[u8], compression: Compression) -> io::Result<Vec<u8>> {
    match compression {
        Compression::Gzip => {
            let mut encoder =
                flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(2));
            encoder.write_all(piece).and_then(|()| encoder.finish())
        }
        Compression::Zstd => {
            let mut compressor = zstd::bulk::Compressor::new(1)?;
            compressor.include_checksum(true).and_then(|()| compressor.compress(piece))
        }
    }
}

impl Write for Compressor<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(compression) = self.compression else { return self.out.write(bytes) };
        if self.piece.len() == PIECE {
            self.rotate(compression, self.threads)?;
        }
        self.piece.write(&bytes[..bytes.len().min(PIECE - self.piece.len())])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
