//! The format, and the ways in which a batch check can be fooled. A round has 16 segments here.

use std::fs;
use std::num::NonZero;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_bigint::BigUint;
use sha2::{Digest, Sha256};

use crate::format::{HEADER_BYTES, Shape};
use crate::{Error, Verdict, check, tag};

/// The tags of [`sample`].
const STORED: &[u8] = include_bytes!("../tests/fixtures/sample-v1.tags");
const SEGMENT: usize = 512;
const MOST_NAMED: NonZero<usize> = NonZero::new(17).unwrap();
const POWERS: usize = SEGMENT / 16 + 2;

/// Twenty segments: the first is zeros, the second ones, and the last short.
fn sample() -> Vec<u8> {
    let rest = (0..9000_u32).map(|index| (index * index / 7 % 251) as u8);
    [0; SEGMENT].into_iter().chain([0xff; SEGMENT]).chain(rest).collect()
}

/// A segment's integer, as the guide defines it.
pub fn integer(segment: &[u8], size: usize) -> BigUint {
    let whole = [segment, &vec![0; size - segment.len()]].concat();
    let words = (0..8).flat_map(|column| whole.chunks(8).skip(column).step_by(8));
    BigUint::from_bytes_le(&words.collect::<Vec<_>>().concat())
}

fn tags_of(file: &[u8]) -> Vec<u8> {
    let (path, mut tags) = (tempfile::NamedTempFile::new().unwrap(), Vec::new());
    fs::write(&path, file).unwrap();
    tag(path.path(), &mut tags, &|_, _| ()).unwrap();
    tags
}

fn attempt(
    file: &[u8],
    tags: &[u8],
    meanwhile: impl Fn(&Path, u64) + Sync,
) -> Result<Verdict, Error> {
    let folder = tempfile::tempdir().unwrap();
    let [file_path, tags_path] = ["file", "tags"].map(|name| folder.path().join(name));
    fs::write(&file_path, file).and(fs::write(&tags_path, tags)).unwrap();
    check(&file_path, &tags_path, MOST_NAMED, &|bytes, _| meanwhile(&file_path, bytes))
}

fn verdict(file: &[u8], tags: &[u8]) -> Verdict {
    attempt(file, tags, |_, _| ()).unwrap()
}

fn damaged(segments: impl IntoIterator<Item = usize>) -> Verdict {
    let bytes = |index| (index * SEGMENT) as u64..sample().len().min((index + 1) * SEGMENT) as u64;
    Verdict::Damaged(segments.into_iter().map(bytes).collect())
}

/// Where a number lies. The modulus is number 0, and the powers and tags follow.
fn place(index: usize) -> std::ops::Range<usize> {
    let end = HEADER_BYTES as usize + 256 * index;
    end - 256..end
}

/// The stored tags with a change, and with the digest made right again.
fn resealed(change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut tags = STORED[..STORED.len() - 32].to_vec();
    change(&mut tags);
    [&tags[..], &Sha256::digest(&tags)].concat()
}

#[test]
fn the_stored_tags_pass_and_follow_the_guide() {
    let done = AtomicU64::new(0);
    assert_eq!(
        attempt(&sample(), STORED, |_, bytes| _ = done.fetch_add(bytes, Relaxed)).unwrap(),
        Verdict::Intact
    );
    assert_eq!(done.into_inner(), 10_024);

    let header =
        [&b"lanecurve tags\0\x01"[..], &10_024_u64.to_be_bytes(), &512_u64.to_be_bytes()].concat();
    assert_eq!((&STORED[..32], STORED.len()), (&header[..], place(POWERS + 20).end + 32));
    let number = |index: usize| BigUint::from_bytes_be(&STORED[place(index)]);
    let tag = |exponent: BigUint| {
        let power = BigUint::from(2_u8).modpow(&exponent, &number(0));
        (number(0) - &power).min(power)
    };
    assert_eq!(number(1 + 2), tag(BigUint::from(1_u8) << 256));
    for (index, segment) in sample().chunks(SEGMENT).enumerate().filter(|(index, _)| index % 18 < 2)
    {
        assert_eq!(number(1 + POWERS + index), tag(integer(segment, SEGMENT)));
    }
}

#[test]
fn fresh_tags_pass_and_have_a_modulus_of_their_own() {
    for file in [Vec::new(), sample()] {
        let tags = tags_of(&file);
        assert_eq!(verdict(&file, &tags), Verdict::Intact);
        assert_ne!(tags[place(0)], STORED[place(0)]);
    }
}

#[test]
fn damaged_segments_are_named_in_every_round() {
    let mut file = sample();
    for index in [0, 16 * SEGMENT - 1, 16 * SEGMENT, 10_023] {
        file[index] ^= 0x81;
    }
    assert_eq!(verdict(&file, STORED), damaged([0, 15, 16, 19]));
    assert_eq!(verdict(&[1; 10_024], STORED), damaged(0..MOST_NAMED.get()));
}

/// Both leave the plain sum as it was.
#[test]
fn changes_that_cancel_are_found() {
    let (mut moved, mut swapped) = (sample(), sample());
    (moved[SEGMENT - 1], moved[2 * SEGMENT - 1]) = (1, 0xfe);
    swapped[..2 * SEGMENT].rotate_left(SEGMENT);
    assert_eq!(
        [verdict(&moved, STORED), verdict(&swapped, STORED)],
        [damaged(0..2), damaged(0..2)]
    );
}

/// A zero after the last segment's bytes, or a whole segment of zeros, changes no number.
#[test]
fn the_length_is_bound() {
    let padded = [sample(), vec![0]].concat();
    for file in [padded, [sample(), vec![0; SEGMENT]].concat(), sample()[..19 * SEGMENT].to_vec()] {
        assert_eq!(
            verdict(&file, STORED),
            Verdict::OtherLength { tagged: 10_024, found: file.len() as u64 }
        );
    }
}

#[test]
fn bad_tag_files_are_refused_by_name() {
    let number = |index: usize| BigUint::from_bytes_be(&STORED[place(index)]);
    let first_tag = place(1 + POWERS);
    let negated = (number(0) - number(1 + POWERS)).to_bytes_be();
    let mut flipped = STORED.to_vec();
    flipped[5000] ^= 1;
    for (tags, cause) in [
        (resealed(|tags| tags[first_tag.clone()].copy_from_slice(&negated)), "too large"),
        (resealed(|tags| tags[first_tag.clone()].fill(0)), "zero"),
        (resealed(|tags| tags[place(1)].fill(0)), "zero"),
        (resealed(|tags| tags.truncate(tags.len() - 256)), "cut off"),
        (resealed(|tags| tags.extend([1; 256])), "damaged"),
        (resealed(|tags| tags[16..24].fill(0xff)), "damaged"),
        (resealed(|tags| tags[24..32].fill(0)), "damaged"),
        (resealed(|tags| tags[32] = 0x7f), "2048 bits"),
        (resealed(|tags| tags[place(0).end - 1] = 2), "not odd"),
        (resealed(|tags| tags[15] = 2), "version"),
        (flipped, "damaged"),
        (STORED[..100].to_vec(), "cut off"),
        (sample(), "not a tag file"),
    ] {
        let message = attempt(&sample(), &tags, |_, _| ()).unwrap_err().to_string();
        assert!(message.contains(cause), "{cause}: {message}");
    }
}

/// A stored number may be the negative of its power.
#[test]
fn a_product_of_either_sign_passes() {
    // Half of the checks meet each sign.
    (0..12).for_each(|_| assert_eq!(verdict(&sample(), STORED), Verdict::Intact));
}

#[test]
fn a_file_that_changes_meanwhile_gets_no_verdict() {
    for length in [0, 5000, 20_000] {
        let resize = |path: &Path, _| writable(path).set_len(length).unwrap();
        assert!(matches!(attempt(&sample(), STORED, resize), Err(Error::Changed)));
    }

    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, sample()).unwrap();
    let result =
        tag(file.path(), Vec::new(), &|_, _| writable(file.path()).set_len(20_000).unwrap());
    assert!(matches!(result, Err(Error::Changed)));

    let cut_tags = |path: &Path, _| writable(&path.with_file_name("tags")).set_len(300).unwrap();
    let message = attempt(&sample(), STORED, cut_tags).unwrap_err().to_string();
    assert_eq!(message, "the tag file changed while it was read");
}

/// It has the same length and time of modification, and comes after the last byte has been read.
#[cfg(unix)]
#[test]
fn a_file_that_is_replaced_meanwhile_gets_no_verdict() {
    let done = AtomicU64::new(0);
    let replace = |path: &Path, bytes: u64| {
        if done.fetch_add(bytes, Relaxed) + bytes == 10_024 {
            let other = path.with_file_name("other");
            fs::write(&other, [1; 10_024]).unwrap();
            writable(&other).set_modified(path.metadata().unwrap().modified().unwrap()).unwrap();
            fs::rename(other, path).unwrap();
        }
    };
    assert!(matches!(attempt(&sample(), STORED, replace), Err(Error::Changed)));
}

fn writable(path: &Path) -> fs::File {
    fs::File::options().write(true).open(path).unwrap()
}

#[test]
fn segments_grow_with_the_file_up_to_a_limit() {
    let sizes = [0, 1 << 20, 1 << 30, u64::MAX].map(|length| Shape::of(length).segment);
    assert_eq!(sizes, [256, 4 << 10, 128 << 10, 128 << 10]);
}
