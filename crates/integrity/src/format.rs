//! The tag file, as docs/guide/integrity.md lays it out.

use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::path::Path;

use lanecurve::modular::{Modulus, Residue};
use sha2::{Digest, Sha256};

use crate::Error::{self, Format};
use crate::input::open_at;

const MAGIC: &[u8; 15] = b"lanecurve tags\0";
const VERSION: u8 = 1;
pub const NUMBER_BYTES: usize = 256;
pub const HEADER_BYTES: u64 = 32 + NUMBER_BYTES as u64;
const DIGEST_BYTES: u64 = 32;
/// A weight has so many bytes, and so has each digit of the sum.
pub const DIGIT_BYTES: u64 = 16;
const SEGMENT_SIZES: [u64; 2] = [256, 128 << 10];

const DAMAGED: Error = Format("the tag file is damaged or cut off");

pub type Number = [u8; NUMBER_BYTES];

/// How a file is cut up.
#[derive(Clone, Copy)]
pub struct Shape {
    pub length: u64,
    pub segment: u64,
}

impl Shape {
    /// About as many powers as tags, which makes both the tag file and the check smallest.
    pub fn of(length: u64) -> Self {
        let balanced = length.saturating_mul(DIGIT_BYTES).isqrt().next_power_of_two();
        Self { length, segment: balanced.clamp(SEGMENT_SIZES[0], SEGMENT_SIZES[1]) }
    }

    pub fn segments(self) -> u64 {
        self.length.div_ceil(self.segment)
    }

    /// The digits of a sum: those of a segment, one for the weight, and one for carries.
    pub fn powers(self) -> u64 {
        self.segment / DIGIT_BYTES + 2
    }

    pub fn header(self, modulus: &Number) -> Vec<u8> {
        [&MAGIC[..], &[VERSION], &self.length.to_be_bytes(), &self.segment.to_be_bytes(), modulus]
            .concat()
    }
}

/// The smaller of y and N - y. The check cannot tell them apart, so only one is valid.
pub fn encode(value: &Residue) -> Number {
    let [plus, minus] = [value, &-value].map(|value| -> Number {
        let mut bytes: Number = [0; _];
        value.write_be_bytes(&mut bytes).expect("the modulus has this length");
        bytes
    });
    plus.min(minus)
}

/// A tag file whose header, length and digest are right.
pub struct Tags<'a> {
    path: &'a Path,
    pub shape: Shape,
    pub modulus: Modulus,
    /// (N - 1) / 2.
    largest: Number,
}

impl<'a> Tags<'a> {
    pub fn open(path: &'a Path) -> Result<Self, Error> {
        let mut file = open_at(path, 0).map_err(Error::Tags)?;
        let mut header = Vec::new();
        (&mut file).take(HEADER_BYTES).read_to_end(&mut header).map_err(Error::Tags)?;
        let fields = match header.strip_prefix(MAGIC) {
            None => return Err(Format("this is not a tag file")),
            Some([VERSION, fields @ ..]) if header.len() as u64 == HEADER_BYTES => fields,
            Some([] | [VERSION, ..]) => return Err(DAMAGED),
            Some(_) => {
                return Err(Format("the tag file's version is unknown; try a newer lanecurve"));
            }
        };
        let (integers, n) = fields.split_at(16);
        let [length, segment] =
            [0, 1].map(|index| u64::from_be_bytes(integers.as_chunks().0[index]));
        if !segment.is_power_of_two() || !(SEGMENT_SIZES[0]..=SEGMENT_SIZES[1]).contains(&segment) {
            return Err(DAMAGED);
        }
        let shape = Shape { length, segment };
        let numbers = (shape.powers() + shape.segments()).checked_mul(NUMBER_BYTES as u64);
        let size = file.metadata().map_err(Error::Tags)?.len();
        let numbers =
            numbers.filter(|bytes| size.checked_sub(HEADER_BYTES + DIGEST_BYTES) == Some(*bytes));
        if !is_sealed(&header, file, numbers.ok_or(DAMAGED)?).map_err(Error::Tags)? {
            return Err(DAMAGED);
        }

        let modulus = Modulus::from_be_bytes(n).ok().filter(|_| n[0] >= 0x80);
        let modulus =
            modulus.ok_or(Format("the tag file's modulus is not odd and of 2048 bits"))?;
        let largest =
            std::array::from_fn(|i| n[i] >> 1 | i.checked_sub(1).map_or(0, |above| n[above] << 7));
        Ok(Self { path, shape, modulus, largest })
    }

    /// The powers come first, then the tags.
    pub fn numbers(
        &self,
        range: Range<u64>,
    ) -> Result<impl Iterator<Item = Result<Residue<'_>, Error>>, Error> {
        let file = open_at(self.path, HEADER_BYTES + range.start * NUMBER_BYTES as u64);
        let mut file = BufReader::new(file.map_err(Error::Tags)?);
        Ok(range.map(move |_| {
            let mut number: Number = [0; _];
            file.read_exact(&mut number).map_err(Error::Tags)?;
            // A zero would make the whole product zero.
            if number == [0; NUMBER_BYTES] || number > self.largest {
                return Err(Format("the tag file holds a number that is zero or too large"));
            }
            Ok(self.modulus.reduce(&number))
        }))
    }
}

/// Whether the digest that follows so many more bytes is that of the whole.
fn is_sealed(header: &[u8], mut file: impl Read, mut left: u64) -> io::Result<bool> {
    let (mut digest, mut buffer) = (Sha256::new_with_prefix(header), vec![0; 1 << 16]);
    while left > 0 {
        let part = &mut buffer[..left.min(1 << 16) as usize];
        file.read_exact(part)?;
        digest.update(&*part);
        left -= part.len() as u64;
    }
    let stored = &mut buffer[..DIGEST_BYTES as usize];
    file.read_exact(stored)?;
    Ok(digest.finalize()[..] == *stored)
}
