//! The sum of segments times their weights.
//!
//! A segment is rows of eight little-endian words. Each column is an eighth of its integer, so a
//! vector takes a row as it lies.

use lanecurve::modular::Backend;

pub const ROW_BYTES: usize = 64;
/// A sum has so many more, for the weights and the carries.
pub const SPARE_ROWS: usize = 3;

/// A sum for each column.
pub struct Columns(Vec<[u64; 8]>);

impl Columns {
    pub fn new(segment_bytes: u64) -> Self {
        Self(vec![[0; _]; segment_bytes as usize / ROW_BYTES + SPARE_ROWS])
    }

    pub fn add(&mut self, segments: &[(&[u8], u128)]) {
        Backend::active().add_weighted(&mut self.0, segments).expect("no segment is longer");
    }

    /// Adds the whole sum to little-endian words, of which four are beyond a segment's length.
    pub fn add_to(&self, words: &mut [u64]) {
        for column in 0..8 {
            let (mut addends, mut carry) = (self.0.iter().map(|row| row[column]), 0_u128);
            for word in &mut words[column * (self.0.len() - SPARE_ROWS)..] {
                let addend = match addends.next() {
                    None if carry == 0 => break,
                    addend => addend.unwrap_or(0),
                };
                let sum = u128::from(*word) + u128::from(addend) + carry;
                (*word, carry) = (sum as u64, sum >> 64);
            }
        }
    }
}

/// Segments of ones under the largest weight carry from each column into the next.
#[test]
fn the_columns_add_up_to_the_weighted_integers() {
    use num_bigint::BigUint;

    let short: Vec<u8> = (1..=203).collect();
    let terms: [(&[u8], u128); 3] = [(&[0xff; 256], !0), (&[0xff; 256], !0), (&short, !0 / 7)];
    let (mut columns, mut words, mut expected) = (Columns::new(256), [0; 36], BigUint::ZERO);
    columns.add(&terms);
    (0..2).for_each(|_| columns.add_to(&mut words));
    for (segment, weight) in terms {
        expected += crate::tests::integer(segment, 256) * weight * 2_u8;
    }
    assert_eq!(BigUint::from_bytes_le(words.map(u64::to_le_bytes).as_flattened()), expected);
}
