//! Streams JSON, one row to a line, made on every thread.

use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter};

use super::rows::Milli;
use super::subject::Output;

/// The `format` of every JSON file.
pub(super) const FORMAT: u32 = 1;

/// Rows that one thread makes at a time: few enough to stay in its cache.
const CHUNK_ROWS: usize = 64;
/// Chunks for each thread between two writes.
const CHUNKS_A_THREAD: usize = 4;

/// An object being written, key by key.
pub(super) struct Object<'a> {
    out: &'a mut dyn Output,
}

impl<'a> Object<'a> {
    /// Opens it with its first key.
    pub fn open(out: &'a mut dyn Output, key: &str, value: impl Serialize) -> io::Result<Self> {
        write!(out, "{{\"{key}\":")?;
        serialise(&mut *out, &value)?;
        Ok(Self { out })
    }

    pub fn field(&mut self, key: &str, value: impl Serialize) -> io::Result<()> {
        write!(self.out, ",\"{key}\":")?;
        serialise(&mut *self.out, &value)
    }

    /// A list of `count` rows, which are never all in memory.
    pub fn rows<T: Serialize>(
        &mut self,
        key: &str,
        count: usize,
        row: impl Fn(usize) -> T + Sync,
    ) -> io::Result<()> {
        write!(self.out, ",\n\"{key}\":[")?;
        let batch_rows = CHUNK_ROWS * CHUNKS_A_THREAD * rayon::current_num_threads();
        let (mut full, mut filling) = (Vec::new(), Vec::new());
        for start in (0..count).step_by(batch_rows) {
            let batch = start..count.min(start + batch_rows);
            let (written, filled) =
                rayon::join(|| drain(self.out, &mut full), || fill(&mut filling, batch, &row));
            written.and(filled)?;
            std::mem::swap(&mut full, &mut filling);
        }
        drain(self.out, &mut full)?;
        self.out.write_all(b"]")
    }

    pub fn close(self) -> io::Result<()> {
        self.out.write_all(b"}\n")
    }
}

fn fill<T: Serialize>(
    chunks: &mut Vec<Vec<u8>>,
    batch: Range<usize>,
    row: &(impl Fn(usize) -> T + Sync),
) -> io::Result<()> {
    chunks.resize_with(batch.len().div_ceil(CHUNK_ROWS), Vec::new);
    chunks.par_iter_mut().enumerate().try_for_each(|(number, chunk)| {
        // The threads would otherwise fight over the cache line that holds their lengths.
        let mut text = std::mem::take(chunk);
        for index in batch.clone().skip(number * CHUNK_ROWS).take(CHUNK_ROWS) {
            text.extend_from_slice(if index == 0 { b"\n" } else { b",\n" });
            serialise(&mut text, &row(index))?;
        }
        *chunk = text;
        Ok(())
    })
}

fn drain(out: &mut dyn Output, chunks: &mut [Vec<u8>]) -> io::Result<()> {
    chunks.iter_mut().try_for_each(|chunk| out.write_all(chunk).map(|()| chunk.clear()))
}

fn serialise(out: impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, Thousandths))?)
}

/// A small file, indented for people to read.
pub(super) fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every key is text") + "\n"
}

/// Prints a whole number of thousandths from its digits, which is quicker than finding a float's shortest form.
struct Thousandths;

impl Formatter for Thousandths {
    #[inline]
    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        if Milli(value).get() != value {
            return CompactFormatter.write_f64(out, value);
        }
        let thousandths = Milli(value).thousandths();
        if thousandths < 0 {
            out.write_all(b"-")?;
        }
        let (whole, part) = (thousandths.unsigned_abs() / 1000, thousandths.unsigned_abs() % 1000);
        out.write_all(itoa::Buffer::new().format(whole).as_bytes())?;
        if part != 0 {
            let digit = |unit: u64| b'0' + (part / unit % 10) as u8;
            out.write_all(&[b'.', digit(100), digit(10), digit(1)])?;
        }
        Ok(())
    }
}
