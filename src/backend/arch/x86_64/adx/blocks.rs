//! The row of a sweep, which is as in `rows` with one more word on the chain of ADOX, and the
//! diagonal of a square.

use core::arch::asm;

use crate::backend::arch::x86_64::cpu::Adx;
use crate::backend::arith::any_prime::words::{Row, copied};
use crate::backend::arith::modular::Block;
use crate::backend::arith::modular::sweeps::BlockRows;

/// Finishes the column in the register `$below`, and starts the next in `$own`.
macro_rules! column {
    ($below:literal, $own:literal) => {
        concat!(
            concat!("adox {", $below, "}, {", $own, "}\n"),
            concat!("mulx {", $own, "}, {low}, [{block} + 8 * ", $own, "]\n"),
            concat!("adcx {", $below, "}, {low}"),
        )
    };
}

macro_rules! square {
    ($word:literal) => {
        concat!("mov rdx, [{words} + 8 * ", $word, "]\n", "mulx {high}, {low}, rdx")
    };
}

/// Doubles the two columns of a word's square, and adds that.
macro_rules! pair {
    ($word:literal) => {
        concat!(pair!($word, 0, "{low}"), pair!($word, 8, "{high}"))
    };
    ($word:literal, $offset:literal, $half:literal) => {
        concat!(
            concat!("mov rdx, [{block} + 16 * ", $word, " + ", $offset, "]\n"),
            "adox rdx, rdx\n",
            concat!("adcx rdx, ", $half, "\n"),
            concat!("mov [{block} + 16 * ", $word, " + ", $offset, "], rdx\n"),
        )
    };
}

impl BlockRows for Adx {
    const HAS_SHORT_SQUARE: bool = true;

    /// ADC to memory is six micro-operations or more on Intel's cores.
    #[inline(always)]
    fn in_registers(self, sum: Block) -> Block {
        copied(&sum)
    }

    /// The doubling is on the chain of ADOX, and the squares on that of ADCX.
    #[inline(always)]
    #[rustfmt::skip]
    fn add_diagonal(self, block: &mut Block, words: &[u64; 4], mut carry: u64) -> u64 {
        // SAFETY: `self` proves the features. The assembly reads the words, and changes the block.
        unsafe {
            asm!(
                square!(0),
                "add {low}, {carry}",
                "xor {carry:e}, {carry:e}",
                pair!(0), square!(1), pair!(1), square!(2), pair!(2), square!(3), pair!(3),
                "adox {carry}, {carry}",
                "adc {carry}, 0",
                block = in(reg) block, words = in(reg) words, carry = inout(reg) carry,
                low = out(reg) _, high = out(reg) _, out("rdx") _,
                options(nostack),
            );
        }
        carry
    }

    #[inline(always)]
    #[rustfmt::skip]
    fn row_plus(self, sum: &Block, block: &Block, factor: u64, addend: u64) -> Row<8> {
        let mut row = Row { lowest: sum[0], rest: *sum };
        // SAFETY: `self` proves the features, and the assembly reads only the block. It is not
        // `pure`, so that it cannot be moved above the detection.
        unsafe {
            asm!(
                "xor {0:e}, {0:e}",
                "adox {lowest}, {low}",
                "mulx {0}, {low}, [{block}]",
                "adcx {lowest}, {low}",
                column!(0, 1), column!(1, 2), column!(2, 3), column!(3, 4),
                column!(4, 5), column!(5, 6), column!(6, 7),
                "mov {low:e}, 0",
                "adox {7}, {low}",
                "adcx {7}, {low}",
                out(reg) row.rest[0], inout(reg) row.rest[1], inout(reg) row.rest[2],
                inout(reg) row.rest[3], inout(reg) row.rest[4], inout(reg) row.rest[5],
                inout(reg) row.rest[6], inout(reg) row.rest[7],
                low = inout(reg) addend => _, lowest = inout(reg) row.lowest,
                block = in(reg) block, in("rdx") factor,
                options(readonly, nostack),
            );
        }
        row
    }
}
