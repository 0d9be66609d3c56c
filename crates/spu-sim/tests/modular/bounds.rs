//! No input overflows a word or a limb: the plans run on intervals, with depths measured on the kernel.

use lanecurve::internals::arch::cell::images::modular::*;
use lanecurve::internals::arch::cell::modular::plan::{self, Products, Shape, Step};
use lanecurve_spu_sim::{MainMemory, Spu};
use testkit::range::{Range, exactly};

const BIAS: Range = exactly((1 << 12) - (1 << 25));

/// Where every limb is 1, a column counts its products.
#[test]
fn each_routine_adds_as_many_products_as_the_plans_assume() {
    for (shape, is_guarded, is_doubled) in [
        (Shape::Band, false, false),
        (Shape::Band, false, true),
        (Shape::Band, true, false),
        (Shape::Rising, false, false),
        (Shape::Falling, false, false),
        (Shape::Falling, true, false),
    ] {
        let products = Products { shape, is_guarded, is_doubled, left: VALUE, right: OTHER };
        let steps = [Step::Start { at_two: false }, Step::Add(products), Step::Finish];
        let mut spu = Spu::new(IMAGE.bytes).unwrap();
        spu.write(VALUE, &[0, 0, 0, 1].repeat(NUMBER_BYTES as usize / 2)).unwrap();
        spu.write(SCRIPT, &plan::encode(&steps)).unwrap();
        spu.jump(RUN);
        spu.run(MainMemory::none()).unwrap();
        let deepest = *spu.registers[SUM as usize..][..11].as_flattened().iter().max().unwrap();
        // Only a guard column gets a falling triangle's fortieth.
        let spared = usize::from(shape == Shape::Falling && !is_guarded);
        assert_eq!(deepest as usize + spared, products.depth(), "{products:?}");
    }
}

/// Any one of the open columns, which is `sum + 2^13 (high - BIAS)`.
#[derive(Clone, Copy)]
struct Column {
    sum: Range,
    high: Range,
}

impl Column {
    const CLEAR: Self = Self { sum: exactly(0), high: BIAS };

    fn folded(self) -> Self {
        let (low, above) = self.sum.signed(32, "a column").split(13);
        Self { sum: low, high: (self.high + above).signed(32, "a column's high part") }
    }
}

/// The limbs that the steps store, if all that they read are within `limb`.
fn stored(steps: &[Step], limb: Range) -> Range {
    let doubled = (limb + limb).signed(16, "a doubled limb");
    let (mut column, mut guard, mut stored) = (Column::CLEAR, Column::CLEAR, exactly(0));
    // What any column may get from the one below, in each round.
    let (mut high, mut carry) = (BIAS.hull(BIAS + exactly(2)), exactly(-4096));
    for step in steps {
        match *step {
            Step::Add(products) => {
                let (row, rows) =
                    if products.is_doubled { (doubled, 20) } else { (limb, products.depth()) };
                let added = limb * row * exactly(rows as i128);
                column.sum = column.sum + added;
                guard.sum = guard.sum + if products.is_guarded { added } else { exactly(0) };
            }
            Step::Fold { is_guarded } => {
                column = column.folded();
                guard = if is_guarded { guard.folded() } else { guard };
            }
            Step::Carry { is_guarded, keeps, .. } => {
                column = column.folded();
                high = high.hull(column.high).hull(if is_guarded {
                    guard.folded().high
                } else {
                    BIAS
                });
                let (low, above) = (high + Range(0, 8191)).signed(32, "a first round").split(13);
                carry = carry.hull(above);
                stored = stored.hull(low + carry);
                (guard, column) = (if keeps { column } else { guard }, Column::CLEAR);
            }
            _ => {}
        }
    }
    stored
}

fn plans(blocks: usize) -> [Vec<Step>; 3] {
    [plan::inversion(blocks), plan::product(OTHER, blocks), plan::product(VALUE, blocks)]
}

#[test]
fn limbs_settle_within_bounds_at_every_length() {
    for blocks in 1..=16 {
        let grown = |limb| {
            plans(blocks).iter().fold(limb, |all: Range, steps| all.hull(stored(steps, limb)))
        };
        let limb = (0..20).fold(Range(-4096, 4096), |limb, _| grown(limb));
        assert_eq!(grown(limb), limb, "{blocks} blocks");
        // So q is below 0.6 R', and the guard columns leave no multiple of R' but zero.
        assert!(Range(-4900, 4900).contains(limb), "{blocks} blocks: {limb:?}");
        assert!(plans(blocks).concat().len() <= PLAN_STEPS as usize);
    }
}

#[test]
#[should_panic = "a column may not fit"]
fn a_missing_fold_is_caught() {
    let mut steps = plan::product(OTHER, 4);
    steps.remove(steps.iter().position(|step| matches!(step, Step::Fold { .. })).unwrap());
    stored(&steps, Range(-4096, 4096));
}
