//! The steps of the kernel, and their order in a product. All of that depends only on a length.
//!
//! With R' = 2^(520 b), a product takes three passes: the low half T of x y; q = -T/M modulo R';
//! and the high half of x y + q M. A pass goes by tiles of 40 columns. The third begins four
//! columns early, at the guard columns, whose carry is that of the whole low half.

use alloc::vec::Vec;

use super::kernel;

/// Quadwords in a block, and in the rows of a band.
const BLOCK: i32 = 10;
const BAND: i32 = 5;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Shape {
    Band,
    /// The low half of a block times a block.
    Rising,
    /// The high half.
    Falling,
}

/// Products that a step adds to the open columns.
#[derive(Clone, Copy, Debug)]
pub struct Products {
    pub shape: Shape,
    pub is_guarded: bool,
    /// Only a band can count each twice.
    pub is_doubled: bool,
    pub left: u32,
    pub right: u32,
}

impl Products {
    /// The most that any column gets.
    pub fn depth(self) -> usize {
        if self.shape == Shape::Band && !self.is_doubled { 20 } else { 40 }
    }
}

/// `asm/spu/modular.s` says what each does.
#[derive(Clone, Copy)]
pub enum Step {
    Start { at_two: bool },
    Add(Products),
    Fold { is_guarded: bool },
    Carry { is_guarded: bool, keeps: bool, to: u32 },
    Call { plan: u32, times: u32 },
    Return,
    Copy { from: u32, to: u32, blocks: usize },
    LookUp { digit: u32, blocks: usize },
    Finish,
}

impl Step {
    /// A step that starts or adds loads the operands of the `next` that adds.
    pub fn encode(self, next: Option<Products>) -> [[u8; 4]; 4] {
        let [left, right, doubling] =
            next.map_or([0; 3], |next| [next.left, next.right, next.is_doubled.into()]);
        let ahead = |routine: u32| [routine, left, right, doubling];
        let words: [u32; 4] = match self {
            Self::Start { at_two: false } => ahead(kernel::START),
            Self::Start { at_two: true } => ahead(kernel::START_AT_TWO),
            Self::Add(Products { shape, is_guarded, .. }) => ahead(match (shape, is_guarded) {
                (Shape::Band, false) => kernel::BAND,
                (Shape::Band, true) => kernel::BAND_GUARDED,
                (Shape::Falling, false) => kernel::FALLING,
                (Shape::Falling, true) => kernel::FALLING_GUARDED,
                (Shape::Rising, _) => kernel::RISING,
            }),
            Self::Fold { is_guarded: false } => [kernel::FOLD, 0, 0, 0],
            Self::Fold { is_guarded: true } => [kernel::FOLD_GUARDED, 0, 0, 0],
            Self::Carry { is_guarded: true, to, .. } => [kernel::CARRY_GUARDED, to, 0, 0],
            Self::Carry { keeps: true, to, .. } => [kernel::CARRY_KEEPING, to, 0, 0],
            Self::Carry { to, .. } => [kernel::CARRY, to, 0, 0],
            Self::Call { plan, times } => [kernel::CALL, plan, times, 0],
            Self::Return => [kernel::RETURN, 0, 0, 0],
            Self::Copy { from, to, blocks } => [kernel::COPY, from, to, blocks as u32],
            Self::LookUp { digit, blocks } => [kernel::LOOK_UP, digit, blocks as u32, 0],
            Self::Finish => [kernel::FINISH, 0, 0, 0],
        };
        words.map(u32::to_be_bytes)
    }
}

pub fn encode(steps: &[Step]) -> Vec<u8> {
    let next = |index: usize| {
        steps[index + 1..].iter().find_map(|step| match step {
            Step::Add(products) => Some(*products),
            _ => None,
        })
    };
    steps.iter().enumerate().flat_map(|(index, step)| step.encode(next(index))).flatten().collect()
}

fn at(number: u32, quadword: i32) -> u32 {
    number.wrapping_add_signed(16 * quadword)
}

/// The products of two numbers in one tile. Those of a square come in equal pairs, but for a
/// triangle in the middle.
fn tile(left: u32, right: u32, blocks: i32, tile: i32) -> impl Iterator<Item = Products> {
    let (is_doubled, column, end) = (left == right, BLOCK * tile, BLOCK * blocks);
    let middle = BAND * tile;
    // The triangle's block of each factor, and the rows that are left to bands.
    let (shape, [in_left, in_right], rows) = match (tile < blocks, is_doubled) {
        (true, false) => (Shape::Rising, [0, column], 0..column),
        (true, true) => (Shape::Rising, [middle; 2], 0..middle),
        (false, false) => (Shape::Falling, [end - BLOCK, column - end], column - end + BLOCK..end),
        (false, true) => (Shape::Falling, [middle - BAND; 2], middle + BAND..end),
    };
    let products = move |shape: Shape, is_doubled: bool, in_left: i32, in_right: i32| {
        // A window starts a quadword early, for the limbs that are shifted in.
        let (left, right) = (at(left, in_left - 1), at(right, in_right));
        Products { shape, is_guarded: false, is_doubled, left, right }
    };
    let band = move |row: i32| products(Shape::Band, is_doubled, column - row - BAND, row);
    [products(shape, false, in_left, in_right)].into_iter().chain(rows.step_by(BAND as _).map(band))
}

struct Plan {
    steps: Vec<Step>,
    /// How many products fit a word. Longer columns leave larger limbs.
    room: usize,
}

impl Plan {
    fn new(blocks: usize) -> Self {
        Self { steps: Vec::new(), room: if blocks <= 5 { 120 } else { 100 } }
    }

    fn add(&mut self, products: impl Iterator<Item = Products>, is_guarded: bool) {
        let mut depth = 0;
        for products in products {
            depth += products.depth();
            if depth > self.room {
                self.steps.push(Step::Fold { is_guarded });
                depth = products.depth();
            }
            self.steps.push(Step::Add(products));
        }
    }

    fn low_half(&mut self, [left, right, to]: [u32; 3], blocks: i32, at_two: bool) {
        self.steps.push(Step::Start { at_two });
        for index in 0..blocks {
            self.add(tile(left, right, blocks, index), false);
            let (keeps, to) = (to == kernel::LOW && index == blocks - 1, at(to, BLOCK * index));
            self.steps.push(Step::Carry { is_guarded: false, keeps, to });
        }
    }

    fn end(mut self) -> Vec<Step> {
        self.steps.push(Step::Return);
        self.steps
    }
}

/// `value = value factor / R'` modulo M, of magnitude below `|value factor| / R' + 0.6 M`.
pub fn product(factor: u32, blocks: usize) -> Vec<Step> {
    use kernel::{INVERSE, LOW, MODULUS, QUOTIENT, VALUE};
    let (mut plan, blocks) = (Plan::new(blocks), blocks as i32);
    plan.low_half([VALUE, factor, LOW], blocks, false);
    plan.low_half([INVERSE, LOW, QUOTIENT], blocks, false);
    plan.steps.push(Step::Start { at_two: false });
    // No tile reads a block of `value` that an earlier one has replaced.
    for index in 0..blocks {
        let is_guarded = index == 0;
        let multiple = tile(MODULUS, QUOTIENT, blocks, blocks + index);
        let multiple = multiple.map(|products| Products { is_guarded, ..products });
        plan.add(multiple.chain(tile(VALUE, factor, blocks, blocks + index)), is_guarded);
        plan.steps.push(Step::Carry { is_guarded, keeps: false, to: at(VALUE, BLOCK * index) });
    }
    plan.end()
}

/// Takes `inverse` from -1/M modulo 2^64 to modulo R'. Each y (2 + M y) doubles the good bits.
pub fn inversion(blocks: usize) -> Vec<Step> {
    use kernel::{INVERSE, LOW, MODULUS, QUOTIENT};
    let mut plan = Plan::new(blocks);
    // Four rounds fill the first block.
    for length in [1, 1, 1, 1, 2, 4, 8, 16].into_iter().filter(|length| length / 2 < blocks) {
        let blocks = blocks.min(length);
        plan.low_half([MODULUS, INVERSE, LOW], blocks as i32, true);
        plan.low_half([INVERSE, LOW, QUOTIENT], blocks as i32, false);
        plan.steps.push(Step::Copy { from: QUOTIENT, to: INVERSE, blocks });
    }
    plan.end()
}
