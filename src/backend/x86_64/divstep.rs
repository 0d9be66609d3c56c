//! The division step of the inversion, with conditional moves in place of masks.

use core::arch::asm;
use core::num::Wrapping;

/// Twenty steps, each four cycles deep. See `p25519::divsteps` for what a step does.
#[inline(always)]
pub fn twenty_steps(zeta: &mut Wrapping<i64>, f: &mut Wrapping<i64>, g: &mut Wrapping<i64>) {
    // SAFETY: straight-line code on the declared registers, in instructions that all x86-64 has.
    unsafe {
        asm!(
            ".rept 20",
            "mov {positive}, {zeta}",
            "shr {positive}, 63",
            "mov {flipped}, {zeta}",
            "not {flipped}",
            "lea {sum}, [{g} + {f}]",
            "mov {old_g}, {g}",
            "mov {difference}, {g}",
            "sub {difference}, {f}",
            "test {g:l}, 1",
            "cmovnz {g}, {sum}",
            "test {old_g:e}, {positive:e}",
            "cmovnz {zeta}, {flipped}",
            "cmovnz {g}, {difference}",
            "cmovnz {f}, {old_g}",
            "dec {zeta}",
            "sar {g}, 1",
            ".endr",
            zeta = inout(reg) zeta.0, f = inout(reg) f.0, g = inout(reg) g.0,
            positive = out(reg) _, flipped = out(reg) _, old_g = out(reg) _,
            sum = out(reg) _, difference = out(reg) _,
            options(pure, nomem, nostack),
        );
    }
}
