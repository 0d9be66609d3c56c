//! Checking, and finding the damage.

use std::ops::Range;
use std::path::Path;

use lanecurve::modular::Residue;

use crate::format::Tags;
use crate::input::{Input, on_all_cores};
use crate::powers::product_of_powers;
use crate::sum::Sum;
use crate::{Error, Progress, ROUND};

/// The search stops after so many damaged segments, as each takes several checks to find.
pub const MAX_NAMED: usize = 16;

/// Whether a file is what was tagged.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Verdict {
    /// It is.
    Intact,
    /// Its length differs.
    OtherLength {
        /// The length that it had.
        tagged: u64,
        /// The length that it has.
        found: u64,
    },
    /// These are the bytes of its first damaged segments, at most [`MAX_NAMED`].
    Damaged(Vec<Range<u64>>),
}

/// Compares a regular file with its tags, which must come from a source that you trust.
///
/// # Errors
/// If either cannot be read, the tag file is refused, or the file changes meanwhile.
pub fn check(file: &Path, tags: &Path, progress: Progress) -> Result<Verdict, Error> {
    let checker = Checker { input: Input::new(file)?, tags: Tags::open(tags)? };
    let (shape, found) = (checker.tags.shape, checker.input.length);
    if found != shape.length {
        return Ok(Verdict::OtherLength { tagged: shape.length, found });
    }
    let mut damaged: Vec<u64> = Vec::new();
    for start in (0..shape.segments()).step_by(ROUND as usize) {
        checker.search(start..shape.segments().min(start + ROUND), &mut damaged, progress)?;
    }
    checker.input.ensure_unchanged()?;
    let bytes = |index: &u64| index * shape.segment..found.min((index + 1) * shape.segment);
    Ok(if damaged.is_empty() {
        Verdict::Intact
    } else {
        Verdict::Damaged(damaged.iter().map(bytes).collect())
    })
}

struct Checker<'a> {
    input: Input<'a>,
    tags: Tags<'a>,
}

impl Checker<'_> {
    /// Bisects the segments if they fail.
    fn search(
        &self,
        segments: Range<u64>,
        damaged: &mut Vec<u64>,
        progress: Progress,
    ) -> Result<(), Error> {
        if damaged.len() == MAX_NAMED || self.are_intact(segments.clone(), progress)? {
            return Ok(());
        }
        let (before, middle) = (damaged.len(), segments.start.midpoint(segments.end));
        if middle == segments.start {
            damaged.push(middle);
        } else {
            self.search(segments.start..middle, damaged, &|_, _| ())?;
            self.search(middle..segments.end, damaged, &|_, _| ())?;
        }
        // A failure stands even if the next reading is right.
        if damaged.len() == before { Err(Error::Changed) } else { Ok(()) }
    }

    fn are_intact(&self, segments: Range<u64>, progress: Progress) -> Result<bool, Error> {
        let Tags { shape, modulus, .. } = &self.tags;
        let (mut sum, mut from_tags) = (Sum::new(shape.segment), modulus.one());
        for (part, product) in on_all_cores(segments, |part| self.weigh(part, progress))? {
            sum.add(&part);
            from_tags *= &product;
        }
        let parts = on_all_cores(0..shape.powers(), |digits| {
            let terms = self
                .tags
                .numbers(digits.clone())?
                .zip(digits.clone().map(|index| sum.digit(index)));
            product_of_powers(modulus, digits.end - digits.start, terms)
        })?;
        let from_file = parts.iter().fold(modulus.one(), |product, part| &product * part);
        Ok(from_file == from_tags || from_file == -&from_tags)
    }

    /// Draws a weight for each segment, and applies them to the segments and to their tags.
    fn weigh(&self, segments: Range<u64>, progress: Progress) -> Result<(Sum, Residue<'_>), Error> {
        let (shape, count) = (self.tags.shape, segments.end - segments.start);
        let mut weights: Vec<[u8; 16]> = vec![[0; _]; count as usize];
        getrandom::fill(weights.as_flattened_mut())?;

        let (mut sum, mut index) = (Sum::new(shape.segment), 0);
        self.input.read(shape.segment, segments.clone(), |segment, bytes| {
            sum.add_product(segment, u128::from_le_bytes(weights[index]));
            index += 1;
            progress(bytes, shape.length);
        })?;
        let tags =
            self.tags.numbers(shape.powers() + segments.start..shape.powers() + segments.end)?;
        let terms = tags.zip(weights.into_iter().map(u128::from_le_bytes));
        Ok((sum, product_of_powers(&self.tags.modulus, count, terms)?))
    }
}
