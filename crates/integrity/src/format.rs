//! The tag file, as docs/guide/integrity.md lays it out.

use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use lanecurve::modular::{Modulus, Residue};
use sha2::{Digest, Sha256};

use crate::Error::{self, Format};
use crate::input::{Stamp, open_at};

const MAGIC: &[u8; 15] = b"lanecurve tags\0";
const VERSION: u8 = 1;
pub const NUMBER_BYTES: usize = 256;
pub const HEADER_BYTES: u64 = 32 + NUMBER_BYTES as u64;
const DIGEST_BYTES: u64 = 32;
/// A weight has so many bytes, and so has each digit of the sum.
pub const DIGIT_BYTES: u64 = 16;
const MIN_SEGMENT: u64 = 256;
pub const MAX_SEGMENT: u64 = 128 << 10;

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
        Self { length, segment: balanced.clamp(MIN_SEGMENT, MAX_SEGMENT) }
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
    stamp: Stamp,
    pub shape: Shape,
    pub modulus: Modulus,
    /// (N - 1) / 2.
    largest: Number,
}

impl<'a> Tags<'a> {
    pub fn open(path: &'a Path) -> Result<Self, Error> {
        let stamp = Stamp::of(path).map_err(Error::Tags)?;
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
        if !segment.is_power_of_two() || !(MIN_SEGMENT..=MAX_SEGMENT).contains(&segment) {
            return Err(DAMAGED);
        }
        let shape = Shape { length, segment };
        let numbers = (shape.powers() + shape.segments()).checked_mul(NUMBER_BYTES as u64);
        let numbers = numbers
            .filter(|bytes| stamp.length.checked_sub(HEADER_BYTES + DIGEST_BYTES) == Some(*bytes));
        if !is_sealed(&header, file, numbers.ok_or(DAMAGED)?).map_err(Error::Tags)? {
            return Err(DAMAGED);
        }

        let modulus = Modulus::from_be_bytes(n).ok().filter(|_| n[0] >= 0x80);
        let modulus =
            modulus.ok_or(Format("the tag file's modulus is not odd and of 2048 bits"))?;
        let largest =
            std::array::from_fn(|i| n[i] >> 1 | i.checked_sub(1).map_or(0, |above| n[above] << 7));
        Ok(Self { path, stamp, shape, modulus, largest })
    }

    /// The product of these numbers, each to its exponent. The powers come first, then the tags.
    ///
    /// It takes variable time. Weights need to be secret only until their segments have been read.
    pub fn product_of_powers(
        &self,
        numbers: Range<u64>,
        exponents: impl Iterator<Item = u128>,
    ) -> Result<Residue<'_>, Error> {
        let mut bases: Vec<Number> = vec![[0; _]; (numbers.end - numbers.start) as usize];
        open_at(self.path, HEADER_BYTES + numbers.start * NUMBER_BYTES as u64)
            .and_then(|mut file| file.read_exact(bases.as_flattened_mut()))
            .map_err(Error::Tags)?;
        // A zero would make the whole product zero.
        if bases.iter().any(|base| *base == [0; NUMBER_BYTES] || *base > self.largest) {
            return Err(Format("the tag file holds a number that is zero or too large"));
        }
        let mut terms: Vec<_> = bases.iter_mut().map(|base| &mut base[..]).zip(exponents).collect();
        Ok(self.modulus.product_of_powers_vartime(&mut terms).expect("the modulus has this length"))
    }

    /// The digest vouches only for what the file held when it was opened.
    pub fn ensure_unchanged(&self) -> Result<(), Error> {
        let is_same = Stamp::of(self.path).map_err(Error::Tags)? == self.stamp;
        if is_same { Ok(()) } else { Err(Format("the tag file changed while it was read")) }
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
