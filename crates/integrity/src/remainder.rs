//! A segment's integer modulo the secret order, in constant time.
//!
//! Dividing would take two products modulo the order for every 256 bytes. A weighted sum is far
//! cheaper, so each piece of a column is first multiplied by the remainder of its place value.
//! What is on the stack is for the caller's guard to wipe.

use std::array::from_fn;

use lanecurve::modular::{Modulus, Residue};

use crate::format::{DIGIT_BYTES, MAX_SEGMENT, NUMBER_BYTES, Number};
use crate::sum::{ROW_BYTES, SPARE_ROWS};

const PIECE_ROWS: usize = 100;
const PIECES: usize = (MAX_SEGMENT as usize / ROW_BYTES).div_ceil(PIECE_ROWS);
const DIGITS: usize = NUMBER_BYTES / DIGIT_BYTES as usize;
/// A digit spans two rows.
const SUM_ROWS: usize = 2 * (DIGITS - 1) + PIECE_ROWS + SPARE_ROWS;

pub struct Remainders<'m> {
    /// The place value of each piece.
    places: [Number; PIECES],
    /// That of the second column.
    column_place: Residue<'m>,
}

impl<'m> Remainders<'m> {
    pub fn new(order: &'m Modulus, segment_bytes: u64) -> Self {
        let place = |rows: usize| order.reduce(&[2]).pow_public(&(64 * rows).to_be_bytes());
        let mut places: [Number; PIECES] = [[0; _]; _];
        for (index, bytes) in places.iter_mut().enumerate() {
            place(index * PIECE_ROWS).write_be_bytes(bytes).expect("it fits");
        }
        Self { places, column_place: place(segment_bytes as usize / ROW_BYTES) }
    }

    pub fn of(&self, segment: &[u8]) -> Residue<'m> {
        let (order, mut sums) = (self.column_place.modulus(), [[0; 8]; SUM_ROWS]);
        // From the lowest digit up, so that nothing carries out of the rows in hand.
        for digit in 0..DIGITS {
            let mut pieces = segment.chunks(PIECE_ROWS * ROW_BYTES);
            let count = pieces.len();
            let terms: [(&[u8], u128); PIECES] = from_fn(|index| {
                let weight = self.places[index].as_chunks().0[DIGITS - 1 - digit];
                (pieces.next().unwrap_or_default(), u128::from_be_bytes(weight))
            });
            let rows = &mut sums[2 * digit..][..PIECE_ROWS + SPARE_ROWS];
            order.backend().add_weighted(rows, &terms[..count]).expect("no piece is longer");
        }
        (0..8).rev().fold(order.zero(), |above, column| {
            let words: [[u8; 8]; SUM_ROWS] =
                from_fn(|index| sums[SUM_ROWS - 1 - index][column].to_be_bytes());
            &(&above * &self.column_place) + &order.reduce(words.as_flattened())
        })
    }
}

#[test]
fn remainders_are_those_of_the_integers() {
    use crate::tests::integer;

    let order = Modulus::from_be_bytes(&[0xfd; NUMBER_BYTES]).unwrap();
    let mixed: Vec<u8> = (0..100_003_u64).map(|index| (index * index / 7 % 251) as u8).collect();
    for (size, segment) in
        [(256, &mixed[..77]), (MAX_SEGMENT, &mixed), (MAX_SEGMENT, &vec![0xff; 1 << 17])]
    {
        let expected = order.reduce(&integer(segment, size as usize).to_bytes_be());
        assert_eq!(Remainders::new(&order, size).of(segment), expected);
    }
}
