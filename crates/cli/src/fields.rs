//! Splits text into lines and their first two fields, in constant memory.
//!
//! It takes any line ending, and UTF-8 or UTF-16 with or without a byte-order mark. The first field
//! is secret, so its buffers are wiped and never copied.

use std::io::{self, Read};

use zeroize::Zeroizing;

const BUFFER: usize = 1 << 16;
const LONGEST_FIELD: usize = 128;
/// Stands for any character beyond ASCII.
const FOREIGN: u8 = 0xff;

/// The start of a field, and its whole length.
pub struct Field {
    start: Zeroizing<[u8; LONGEST_FIELD]>,
    pub length: usize,
}

impl Field {
    pub fn text(&self) -> &[u8] {
        &self.start[..self.length.min(LONGEST_FIELD)]
    }

    fn push(&mut self, character: u8) {
        if let Some(slot) = self.start.get_mut(self.length) {
            *slot = character;
        }
        self.length = self.length.saturating_add(1);
    }
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

pub struct Lines<R> {
    source: R,
    buffer: Zeroizing<Vec<u8>>,
    unread: std::ops::Range<usize>,
    encoding: Encoding,
    after_carriage_return: bool,
    /// The number of the last line read, from 1.
    pub number: u64,
    pub fields: [Field; 2],
}

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> io::Result<Self> {
        let field = || Field { start: Zeroizing::new([0; LONGEST_FIELD]), length: 0 };
        let mut lines = Self {
            source,
            buffer: Zeroizing::new(vec![0; BUFFER]),
            unread: 0..0,
            encoding: Encoding::Utf8,
            after_carriage_return: false,
            number: 0,
            fields: [field(), field()],
        };
        while lines.unread.len() < 3 && lines.fill()? {}
        (lines.encoding, lines.unread.start) = match lines.buffer[lines.unread.clone()] {
            [0xef, 0xbb, 0xbf, ..] => (Encoding::Utf8, 3),
            [0xff, 0xfe, ..] => (Encoding::Utf16(u16::from_le_bytes), 2),
            [0xfe, 0xff, ..] => (Encoding::Utf16(u16::from_be_bytes), 2),
            [0, _, ..] => (Encoding::Utf16(u16::from_be_bytes), 0),
            [_, 0, ..] => (Encoding::Utf16(u16::from_le_bytes), 0),
            _ => (Encoding::Utf8, 0),
        };
        Ok(lines)
    }

    /// Reads more; false at the end of the input.
    fn fill(&mut self) -> io::Result<bool> {
        if self.unread.is_empty() {
            self.unread = 0..0;
        }
        loop {
            match self.source.read(&mut self.buffer[self.unread.end..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                count => return count.inspect(|count| self.unread.end += count).map(|n| n > 0),
            }
        }
    }

    fn byte(&mut self) -> io::Result<Option<u8>> {
        if self.unread.is_empty() {
            self.fill()?;
        }
        Ok(self.unread.next().map(|index| self.buffer[index]))
    }

    fn character(&mut self) -> io::Result<Option<u8>> {
        let Some(first) = self.byte()? else { return Ok(None) };
        let Encoding::Utf16(decode) = self.encoding else { return Ok(Some(first)) };
        let unit: Option<u16> = self.byte()?.map(|second| decode([first, second]));
        Ok(Some(unit.filter(|unit| *unit < 0x80).map_or(FOREIGN, |unit| unit as u8)))
    }

    /// Reads the next line into `fields`, which stay empty if it is blank. False at the end.
    pub fn advance(&mut self) -> io::Result<bool> {
        self.fields.iter_mut().for_each(|field| field.length = 0);
        self.number += 1;
        let mut column: usize = 0;
        while let Some(character) = self.character()? {
            let ends_crlf = self.after_carriage_return && character == b'\n';
            self.after_carriage_return = character == b'\r';
            // Every hex digit takes the same way through these comparisons.
            if character >= b'0' || !b"\r\n\t #".contains(&character) {
                self.fields.get_mut(column).into_iter().for_each(|field| field.push(character));
            } else if character == b'#' {
                column = self.fields.len();
            } else if character == b' ' || character == b'\t' {
                column +=
                    usize::from(self.fields.get(column).is_some_and(|field| field.length > 0));
            } else if !ends_crlf {
                return Ok(true);
            }
        }
        Ok(self.fields[0].length > 0)
    }
}
