//! Tagging.

use std::io::{BufWriter, Write};
use std::iter::successors;
use std::ops::Range;
use std::path::Path;

use lanecurve::guarded;
use lanecurve::modular::{Modulus, STACK, pow_batch};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use crate::format::{DIGIT_BYTES, NUMBER_BYTES, Number, Shape, encode};
use crate::input::{Input, on_all_cores};
use crate::remainder::Remainders;
use crate::{Error, Progress, ROUND, modulus};

/// More than the arrays of moduli and residues take, with the copies that moving them makes.
const SECRET_STACK: usize = STACK + (256 << 10);
const BATCH: u64 = 8;

/// Writes the tags of a regular file, under a fresh modulus whose factors it then wipes.
///
/// # Errors
/// If the file cannot be read or changes meanwhile, or `out` fails. What was written is then no tag file.
pub fn tag(file: &Path, out: impl Write, progress: Progress) -> Result<(), Error> {
    let input = Input::new(file)?;
    guarded::<SECRET_STACK, _>(|| {
        let (n, order) = modulus::draw()?;
        let modulus = Modulus::from_be_bytes(&n).expect("it is odd");
        Tagger { shape: Shape::of(input.length), input, modulus, order, progress }.write(&n, out)
    })
}

struct Tagger<'a> {
    input: Input<'a>,
    shape: Shape,
    modulus: Modulus,
    order: Modulus,
    progress: Progress<'a>,
}

impl Tagger<'_> {
    fn write(&self, n: &Number, out: impl Write) -> Result<(), Error> {
        let (mut out, mut digest) = (BufWriter::new(out), Sha256::new());
        let mut put = |bytes: &[u8]| -> Result<(), Error> {
            digest.update(bytes);
            out.write_all(bytes).map_err(Error::Tags)
        };
        put(&self.shape.header(n))?;

        let radix = [&[1][..], &[0; DIGIT_BYTES as usize]].concat();
        let powers =
            successors(Some(self.modulus.reduce(&[2])), |power| Some(power.pow_public(&radix)));
        powers.take(self.shape.powers() as usize).try_for_each(|power| put(&encode(&power)))?;

        for start in (0..self.shape.segments()).step_by(ROUND as usize) {
            let round = start..self.shape.segments().min(start + ROUND);
            let parts = on_all_cores(round, |part| self.tags_then_wipe(part))?;
            parts.iter().try_for_each(|tags| put(tags.as_flattened()))?;
        }
        self.input.ensure_unchanged()?;
        out.write_all(&digest.finalize()).and_then(|()| out.flush()).map_err(Error::Tags)
    }

    fn tags_then_wipe(&self, segments: Range<u64>) -> Result<Vec<Number>, Error> {
        guarded::<SECRET_STACK, _>(|| self.tags(segments))
    }

    fn tags(&self, segments: Range<u64>) -> Result<Vec<Number>, Error> {
        let (mut tags, remainders) = (Vec::new(), Remainders::new(&self.order, self.shape.segment));
        for start in segments.clone().step_by(BATCH as usize) {
            // Each would reveal a multiple of the order.
            let mut exponents = Zeroizing::new([[0; NUMBER_BYTES]; BATCH as usize]);
            let (batch, mut powers) = (start..segments.end.min(start + BATCH), Vec::new());
            self.input.read(self.shape.segment, batch, 1, |segment| {
                let exponent = remainders.of(segment);
                exponent.write_be_bytes(&mut exponents[powers.len()]).expect("it fits");
                powers.push(self.modulus.reduce(&[2]));
                (self.progress)(segment.len() as u64, self.input.length);
            })?;
            let count = powers.len();
            pow_batch(&mut powers, &exponents[..count]).expect("the lengths match");
            tags.extend(powers.iter().map(encode));
        }
        Ok(tags)
    }
}

#[test]
fn the_factors_leave_nothing_on_a_stack() {
    use testkit::stack::{PAINT, area_after};

    // A wipe leaves a few frames of its own.
    let is_wiped = |call: &mut dyn FnMut()| {
        let stack = area_after::<{ 1 << 20 }>(call);
        stack.iter().filter(|byte| ![0, PAINT].contains(byte)).count() < 400
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, [7; 4096]).unwrap();
    assert!(is_wiped(&mut || tag(file.path(), std::io::sink(), &|_, _| ()).unwrap()));

    let [modulus, order] = [0xfb, 0x9d].map(|byte| Modulus::from_be_bytes(&[byte; 256]).unwrap());
    let (input, shape) = (Input::new(file.path()).unwrap(), Shape::of(4096));
    let tagger = Tagger { input, shape, modulus, order, progress: &|_, _| () };
    assert!(is_wiped(&mut || _ = tagger.tags_then_wipe(0..9).unwrap()));
    assert!(!is_wiped(&mut || _ = tagger.tags(0..9).unwrap()), "missed the control");
}
