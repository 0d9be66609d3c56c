//! Planted faults. With each in place, the claim beside it must go unproved.

use crate::claims::Target::{self, Aarch64, Armv7, X86_64};
use crate::machine::Fault;

pub struct Control {
    pub target: Target,
    pub claim: &'static str,
    pub fault: Fault,
}

const fn control(
    target: Target,
    claim: &'static str,
    [function, from, to]: [&'static str; 3],
) -> Control {
    Control { target, claim, fault: Fault { function, from, to } }
}

/// Many of these change the result for too few inputs for a random test to find.
#[rustfmt::skip]
pub const CONTROLS: &[Control] = &[
    // The carry out of a fold is lost.
    control(X86_64, "<Adx25519 as Field25519>::add", ["Field25519>::add", "adc ${3:q}, 0", "add ${3:q}, 0"]),
    control(X86_64, "<Adx25519 as Field25519>::sub", ["Field25519>::sub", "sbb ${3:q}, 0", "sub ${3:q}, 0"]),
    control(X86_64, "<Adx25519 as Field25519>::square", ["Field25519>::square", "adc ${8:q}, 0", "add ${8:q}, 0"]),
    control(X86_64, "<Saturated<Mulx> as Field127>::mul", ["WordProducts>::mul", "adc ${5:q}, 0", "add ${5:q}, 0"]),
    control(Aarch64, "p127_scalar.h: hadamard", ["hadamard", "sbc\tx10", "sub\tx10"]),
    // The value p is not reduced.
    control(X86_64, "<Element25519<Unsaturated<u64, 255, 5>> as Element>::to_bytes", ["element::reduced_words", "i64 19", "i64 18"]),
    control(Armv7, "p127::reduce", ["p127::reduce", "i128 1)", "i128 0)"]),
    // The second carry of a sum is subtracted.
    control(X86_64, "<Residue<Secp256k1, 4>>::add", ["<u64>::wrapping_add", "add i64", "sub i64"]),
    // A row loses its last carry.
    control(X86_64, "<Adx as Rows>::row::<4>", ["rows::short_row::<false, 4>", "adcx ${3:q}, ${4:q}", "add ${3:q}, 0"]),
    control(X86_64, "<Adx as BlockRows>::row_plus", ["BlockRows>::row_plus", "adcx ${7:q}, ${8:q}", "add ${7:q}, 0"]),
    // A sweep forgets the carry that enters it.
    control(X86_64, "sweeps::square, of 3 blocks", ["sweeps::sweep::<Baseline>", "store i8 %0,", "store i8 0,"]),
    // A delta of 1/2 is taken for negative.
    control(X86_64, "<Operands>::step::<1>, after 7", ["<Operands>::step", "cmovg rax", "cmovc rax"]),
    control(Armv7, "divsteps.S, after 20", ["divsteps.S", "sub\tr6, r6, r8", "add\tr6, r6, r8"]),
    // A negative operand borrows from its row.
    control(X86_64, "<Round>::step::<20>", ["<Round>::step::<20>::{closure", "shl i64 1,", "shl i64 0,"]),
    // The cofactor may stay negative.
    control(X86_64, "<Element25519<Unsaturated<u64, 255, 5>> as Element>::invert", ["<Inverter<5>>::invert", "i64 16,", "i64 8,"]),
    control(Armv7, "<Prime<32, 9>>::invert::<Element25519<Unsaturated<u32, 255, 10>>>", ["<Prime<32, 9>>::invert::<", "i32 32)", "i32 16)"]),
    control(X86_64, "<Residue<Nist256, 4>>::invert", ["inverse::divide::<4>", "i64 5", "i64 4"]),
];
