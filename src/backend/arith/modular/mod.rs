//! Montgomery's products and powers, for odd moduli that are known only at run time.
//!
//! An integer has b blocks of 512 bits, and R is 2^(512 b). Outside a [`Ring`], x is held as x R
//! modulo M, below M. A block is eight words, or ten limbs of 52 bits with eight bits to spare.
//!
//! Only lengths are public. Nothing here divides, as the traces allow no such instruction.

#[cfg(any(x86_backends, feature = "internals"))]
pub mod abreast;
pub mod linear;
#[cfg(any(x86_backends, feature = "internals"))]
mod look_up;
pub mod many_powers_vartime;
pub mod operations;
#[cfg(any(x86_backends, feature = "internals"))]
pub mod sliced;
pub mod sweeps;
pub mod weighted_sum;

use crate::backend::lanes::PerLane;

pub const MAX_BLOCKS: usize = 16;
pub const BLOCK_BYTES: usize = size_of::<Block>();
#[cfg(any(x86_backends, feature = "internals"))]
pub const BLOCK_LIMBS: usize = 10;
/// The most bits of an exponent that one product takes.
const MAX_WINDOW: usize = 5;

pub type Block = [u64; 8];
/// Little-endian. The blocks that a modulus does not use are zero.
pub type Number = [Block; MAX_BLOCKS];
pub const ZERO: Number = [[0; _]; _];

/// An odd modulus M above 1.
#[derive(Clone)]
pub struct Odd {
    pub value: Number,
    pub blocks: usize,
    /// -1/M modulo 2^64.
    pub negated_inverse: u64,
    /// R modulo M.
    pub radix: Number,
    /// 2^(520 b) modulo M, which is to limbs what R is to words.
    pub limb_radix: Number,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Operation {
    Product,
    Square,
    Power,
    /// All jobs have the same exponent, which steers branches.
    PublicPower,
}

/// The inputs for one result. Jobs that run together have the same number of blocks.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub modulus: &'a Odd,
    /// In a product it may be anything below R.
    pub value: &'a Number,
    /// Only a product reads it.
    pub factor: &'a Number,
    /// Big-endian. Only a power reads it.
    pub exponent: &'a [u8],
}

/// Picks one of a job's numbers.
pub type Pick = for<'a> fn(&Job<'a>) -> &'a Number;

/// The CPU features that a ring needs.
pub trait Compiler: Copy {
    /// Runs `work`, which must be marked `inline(always)`, in a function that has the features.
    fn apart<R>(self, work: impl FnOnce() -> R) -> R;
}

/// How many pieces a ring needs.
#[derive(Clone, Copy)]
pub struct Shape {
    /// For one value of every job.
    pub value: usize,
    /// For its own use, as `space`.
    pub space: usize,
}

/// A way to lay out the numbers of some jobs, and to multiply them.
///
/// Its radix is R, or 2^(520 b) if it has limbs. A product is divided by that, and is not fully
/// reduced, but it is below 2M if either factor is below M.
pub trait Ring {
    type On: Compiler;
    /// 64 bytes: a block, or a vector of limbs.
    type Piece: Copy;
    const ZERO: Self::Piece;
    const HAS_LIMBS: bool;

    /// How many of the waiting jobs it would run together. Zero leaves them to another ring.
    fn takes(blocks: usize, waiting: usize) -> usize;
    fn shape(blocks: usize, jobs: usize) -> Shape;
    fn new(on: Self::On, jobs: &[Job], space: &mut [Self::Piece]) -> Self;

    /// If `raised`, it multiplies each number by the ring's radix over R.
    fn read(
        &self,
        space: &mut [Self::Piece],
        numbers: (&[Job], Pick),
        raised: bool,
        value: &mut [Self::Piece],
    );
    /// Writes the low blocks of each number, and returns the word above them.
    fn write(&self, value: &[Self::Piece], results: &mut [Number]) -> PerLane<u64>;
    /// Without a factor, it squares.
    fn multiply(
        &self,
        space: &mut [Self::Piece],
        value: &mut [Self::Piece],
        factor: Option<&[Self::Piece]>,
    );
    /// Reads all the entries of a table. Each job gets the one whose bit is set in its word.
    fn look_up(
        &self,
        table: (&[Self::Piece], usize),
        wanted: &PerLane<u64>,
        entry: &mut [Self::Piece],
    );
}
