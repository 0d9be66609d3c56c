//! Checking, and finding the damage.

use std::num::NonZero;
use std::ops::Range;
use std::path::Path;

use lanecurve::modular::Residue;

use crate::format::Tags;
use crate::input::{Input, on_all_cores};
use crate::sum::Columns;
use crate::{Error, Progress, ROUND};

/// They share one pass over the sum, and stay with it in a second-level cache.
const SEGMENTS_AT_ONCE: usize = 4;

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
    /// These are the bytes of its first damaged segments.
    Damaged(Vec<Range<u64>>),
}

/// Compares a regular file with its tags, which must come from a source that you trust.
///
/// It stops once it has found `most_named` damaged segments, as each takes several checks to find.
///
/// # Errors
/// If either cannot be read, the tag file is refused, or the file changes meanwhile.
pub fn check(
    file: &Path,
    tags: &Path,
    most_named: NonZero<usize>,
    progress: Progress,
) -> Result<Verdict, Error> {
    let checker = Checker { input: Input::new(file)?, tags: Tags::open(tags)?, most_named };
    let (shape, found) = (checker.tags.shape, checker.input.length);
    if found != shape.length {
        return Ok(Verdict::OtherLength { tagged: shape.length, found });
    }
    let mut damaged: Vec<u64> = Vec::new();
    let searched = (0..shape.segments()).step_by(ROUND as usize).try_for_each(|start| {
        checker.search(start..shape.segments().min(start + ROUND), &mut damaged, progress)
    });
    // A change is the cause of whatever else went wrong.
    checker.tags.ensure_unchanged().and(checker.input.ensure_unchanged()).and(searched)?;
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
    most_named: NonZero<usize>,
}

impl Checker<'_> {
    /// Bisects the segments if they fail.
    fn search(
        &self,
        segments: Range<u64>,
        damaged: &mut Vec<u64>,
        progress: Progress,
    ) -> Result<(), Error> {
        if damaged.len() == self.most_named.get() || self.are_intact(segments.clone(), progress)? {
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
        let (mut sum, mut from_tags) = (vec![0; 2 * shape.powers() as usize], modulus.one());
        for (columns, product) in on_all_cores(segments, |part| self.weigh(part, progress))? {
            columns.add_to(&mut sum);
            from_tags *= &product;
        }
        let parts = on_all_cores(0..shape.powers(), |powers| {
            let digits = sum.as_chunks().0[powers.start as usize..].iter();
            let digits = digits.map(|&[low, high]| u128::from(high) << 64 | u128::from(low));
            self.tags.product_of_powers(powers, digits)
        })?;
        let from_file = parts.iter().fold(modulus.one(), |product, part| &product * part);
        Ok(from_file == from_tags || from_file == -&from_tags)
    }

    /// Draws a weight for each segment, and applies them to the segments and to their tags.
    fn weigh(
        &self,
        segments: Range<u64>,
        progress: Progress,
    ) -> Result<(Columns, Residue<'_>), Error> {
        let shape = self.tags.shape;
        let mut random: Vec<[u8; 16]> = vec![[0; _]; (segments.end - segments.start) as usize];
        getrandom::fill(random.as_flattened_mut())?;
        let weights = random.iter().copied().map(u128::from_le_bytes);

        let (mut columns, mut unused) = (Columns::new(shape.segment), weights.clone());
        self.input.read(shape.segment, segments.clone(), SEGMENTS_AT_ONCE, |bytes| {
            let terms: Vec<_> = bytes.chunks(shape.segment as usize).zip(&mut unused).collect();
            columns.add(&terms);
            progress(bytes.len() as u64, shape.length);
        })?;
        let tags = shape.powers() + segments.start..shape.powers() + segments.end;
        Ok((columns, self.tags.product_of_powers(tags, weights)?))
    }
}
