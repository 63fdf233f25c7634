//! Cuts text into blocks of whole lines, and lines into cells.

use std::borrow::Cow;
use std::io::Read;

use memchr::{memchr, memchr_iter, memrchr};

use super::fault::{Reading, refuse};
use super::source::{LONGEST, Source};

const BLOCK: usize = 1 << 20;

/// The delimiter that stands for any run of spaces and tabs.
pub const SPACES: u8 = b' ';

/// Whole lines, each ended by `\n`. A `\r` can remain before that.
pub struct Block {
    pub text: Vec<u8>,
    pub first_line: u64,
    pub lines: usize,
}

pub struct Blocks<'a> {
    stream: Box<dyn Read + Send + 'a>,
    delimiter: u8,
    carried: Vec<u8>,
    next_line: u64,
    /// Whether the file's last line had no ending.
    pub ends_abruptly: bool,
}

impl<'a> Blocks<'a> {
    /// Unless `delimiter` is [`SPACES`], a quoted cell may span lines.
    pub fn new(source: Source<'a>, delimiter: u8) -> Self {
        Self {
            stream: source.into_stream(),
            delimiter,
            carried: Vec::new(),
            next_line: 1,
            ends_abruptly: false,
        }
    }

    /// The number of the last line that has been read.
    pub fn last_line(&self) -> u64 {
        (self.next_line - 1).max(1)
    }

    pub fn next(&mut self) -> Reading<Option<Block>> {
        let mut text = std::mem::take(&mut self.carried);
        loop {
            let wanted = BLOCK.max(text.len());
            text.reserve_exact(wanted + 1);
            let is_last = (&mut self.stream).take(wanted as u64).read_to_end(&mut text)? < wanted;
            if is_last && !matches!(text.last(), None | Some(b'\n')) {
                self.ends_abruptly = text.last() != Some(&b'\r');
                text.push(b'\n');
            }
            end_lines_with_newlines(&mut text);
            let end = if is_last { Some(text.len()) } else { self.last_record_end(&text) };
            match end {
                Some(0) => return Ok(None),
                Some(end) => self.carried = text.split_off(end),
                None if text.len() < LONGEST => continue,
                None => refuse!(
                    self.next_line,
                    "a line, or a quoted cell, is longer than {} MiB",
                    LONGEST >> 20
                ),
            }
            let (first_line, lines) = (self.next_line, memchr_iter(b'\n', &text).count());
            self.next_line += lines as u64;
            return Ok(Some(Block { text, first_line, lines }));
        }
    }

    fn last_record_end(&self, text: &[u8]) -> Option<usize> {
        let text = &text[..=memrchr(b'\n', text)?];
        let (mut at, mut record) = (0, 0);
        while let Some(found) = memchr(b'"', &text[at..]).filter(|_| self.delimiter != SPACES) {
            let quote = at + found;
            record = memrchr(b'\n', &text[at..quote]).map_or(record, |newline| at + newline + 1);
            let before =
                text[record..quote].iter().rev().find(|&&byte| !is_padding(byte, self.delimiter));
            at = quote + 1;
            if before.is_none_or(|&byte| byte == self.delimiter) {
                match closing_quote(text, quote, self.delimiter) {
                    Quote::Closed(end) => at = end + 1,
                    Quote::Literal => {}
                    Quote::Open => return Some(record).filter(|&end| end > 0),
                }
            }
        }
        Some(text.len())
    }

    /// Calls `each` with every line's number and cells, comments and blank lines included.
    pub fn for_each_record(
        &mut self,
        mut each: impl FnMut(u64, &[Cell]) -> Reading<()>,
    ) -> Reading<()> {
        while let Some(block) = self.next()? {
            let (mut records, mut cells) =
                (Records::new(&block.text, block.first_line, self.delimiter), Vec::new());
            while let Some(first) = records.peek() {
                let line = records.line;
                if is_comment(first)
                    && first.trim_ascii().get(1).is_none_or(|byte| !byte.is_ascii_alphanumeric())
                {
                    cells = vec![records.skip().trim_ascii().into()];
                } else {
                    records.split(&mut cells)?;
                }
                each(line, &cells)?;
            }
        }
        Ok(())
    }
}

/// Turns each `\r` that ends a line by itself into `\n`. One at the very end is left.
pub fn end_lines_with_newlines(text: &mut [u8]) {
    if memchr(b'\r', text).is_some() {
        for at in 1..text.len() {
            let is_alone = (text[at - 1] == b'\r') & (text[at] != b'\n');
            text[at - 1] = if is_alone { b'\n' } else { text[at - 1] };
        }
    }
}

pub fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start().first(), Some(b'#' | b'%'))
}

#[inline(always)]
fn is_padding(byte: u8, delimiter: u8) -> bool {
    matches!(byte, b' ' | b'\r' | b'\t') && (byte != delimiter || delimiter == SPACES)
}

enum Quote {
    /// The index of the closing quote.
    Closed(usize),
    /// The quote is part of the cell, as in `"Weird" Al`.
    Literal,
    Open,
}

fn closing_quote(text: &[u8], opening: usize, delimiter: u8) -> Quote {
    let mut at = opening + 1;
    while let Some(found) =
        memchr::memchr2(b'"', if delimiter == SPACES { b'\n' } else { b'"' }, &text[at..])
    {
        let quote = at + found;
        if text[quote] == b'\n' {
            return Quote::Literal;
        }
        let next = text[quote + 1..]
            .iter()
            .find(|&&byte| delimiter == SPACES || !is_padding(byte, delimiter));
        match next {
            Some(b'"') if text[quote + 1] == b'"' => at = quote + 2,
            Some(&byte) if byte == b'\n' || byte == delimiter || is_padding(byte, delimiter) => {
                return Quote::Closed(quote);
            }
            _ if text[quote - 1] == b'\\' => at = quote + 1,
            _ => return Quote::Literal,
        }
    }
    Quote::Open
}

pub type Cell<'a> = Cow<'a, [u8]>;

/// The records of a block.
#[derive(Clone)]
pub struct Records<'a> {
    /// What is left, which ends with `\n` or is empty.
    pub text: &'a [u8],
    pub line: u64,
    delimiter: u8,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a [u8], line: u64, delimiter: u8) -> Self {
        Self { text, line, delimiter }
    }

    /// The next line, with its ending.
    pub fn peek(&self) -> Option<&'a [u8]> {
        memchr(b'\n', self.text).map(|end| &self.text[..=end])
    }

    /// Passes over one line.
    pub fn skip(&mut self) -> &'a [u8] {
        let line = self.peek().unwrap_or(self.text);
        (self.text, self.line) = (&self.text[line.len()..], self.line + 1);
        line
    }

    /// Reads the next record into `cells`, without their padding and quotes.
    pub fn split(&mut self, cells: &mut Vec<Cell<'a>>) -> Reading<()> {
        let (text, delimiter) = (self.text, self.delimiter);
        let padding_from = |at: usize| {
            at + text[at..].iter().take_while(|&&byte| is_padding(byte, delimiter)).count()
        };
        cells.clear();
        let mut at = padding_from(0);
        while delimiter != SPACES || text[at] != b'\n' {
            if cells.len() >= LONGEST / 16 {
                refuse!(self.line, "the line has more than {} cells", LONGEST / 16);
            }
            // Nearly every cell of a matrix is one digit.
            if let [b'0'..=b'9', next, b'0'..=b'9', ..] = text[at..]
                && next == delimiter
            {
                cells.push(text[at..=at].into());
                at += 2;
                continue;
            }
            match if text[at] == b'"' { closing_quote(text, at, delimiter) } else { Quote::Literal }
            {
                Quote::Open => {
                    refuse!(self.line, "a quote is never closed: is the file truncated?")
                }
                Quote::Closed(end) => {
                    cells.push(self.unquoted(&text[at + 1..end]));
                    at = end + 1;
                }
                Quote::Literal => {
                    let ends = |&byte: &u8| {
                        byte == b'\n' || byte == delimiter || (delimiter == SPACES && byte == b'\t')
                    };
                    let len = text[at..].iter().position(ends).unwrap_or(0);
                    cells.push(text[at..at + len].trim_ascii_end().into());
                    at += len;
                }
            }
            at = padding_from(at);
            if text[at] == b'\n' {
                break;
            }
            at = padding_from(at + usize::from(delimiter != SPACES));
        }
        (self.text, self.line) = (&text[at + 1..], self.line + 1);
        Ok(())
    }

    fn unquoted(&mut self, cell: &'a [u8]) -> Cell<'a> {
        if !cell.iter().any(|byte| matches!(byte, b'"' | b'\n')) {
            return cell.into();
        }
        self.line += memchr_iter(b'\n', cell).count() as u64;
        // Quotes are doubled, unless some are not: R puts a backslash before them.
        let are_doubled = cell.split(|&byte| byte != b'"').all(|run| run.len().is_multiple_of(2));
        let escape = if are_doubled { b'"' } else { b'\\' };
        let (mut plain, mut bytes) = (Vec::new(), cell.iter().copied().peekable());
        while let Some(byte) = bytes.next() {
            plain.push(if byte == escape { bytes.next_if_eq(&b'"').unwrap_or(byte) } else { byte });
        }
        plain.into()
    }
}

/// The number of at most nine digits, without a leading zero, that starts `text`, and its length.
#[inline(always)]
pub fn leading_number(text: &[u8]) -> Option<(u32, usize)> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let window = text.first_chunk::<10>()?;
    let digits = u64::from_le_bytes(*window.first_chunk()?) ^ (0x30 * ONES);
    let len =
        ((digits.wrapping_add(0x76 * ONES) | digits) & (0x80 * ONES)).trailing_zeros() as usize / 8;
    if len == 0 || (window[0] == b'0' && len > 1) {
        return None;
    }
    // Joins neighbouring digits into pairs, fours, and then all eight.
    let mut value = digits << (64 - 8 * len);
    value = value.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
    value = value.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
    let value = (value.wrapping_mul(10_000 << 32 | 1) >> 32) as u32;
    if len == 8 && window[8].is_ascii_digit() {
        return (!window[9].is_ascii_digit())
            .then(|| (10 * value + u32::from(window[8] - b'0'), 9));
    }
    Some((value, len))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leading_numbers_match_the_standard_library() {
        for value in (0..100_000u32).map(|k| k.wrapping_mul(2_654_435_761) >> (k % 32)) {
            let (digits, after) = (value.to_string(), char::from(b"/:\n\t"[value as usize % 4]));
            let expected = (digits.len() < 10).then_some((value, digits.len()));
            assert_eq!(leading_number(format!("{digits}{after}é12345678").as_bytes()), expected);
        }
        assert_eq!([leading_number(b"012       "), leading_number(b" 12       ")], [None; 2]);
    }
}
