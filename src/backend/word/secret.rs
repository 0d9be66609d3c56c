//! Keeps secrets from the optimiser, from branches and from the dead stack.

use core::mem::MaybeUninit;

use subtle::Choice;

use super::Mask;

/// Expands to the first block where Rust has stable inline assembly, else to the second.
macro_rules! with_asm {
    ($asm:block else $fallback:block) => {
        with_asm!(@when any(
            target_arch = "x86", target_arch = "x86_64", target_arch = "arm",
            target_arch = "aarch64", target_arch = "riscv32", target_arch = "riscv64",
            target_arch = "loongarch64", target_arch = "s390x",
        ), $asm, $fallback)
    };
    (@when $supported:meta, $asm:block, $fallback:block) => {{
        #[cfg(all($supported, not(miri)))]
        let result = $asm;
        #[cfg(not(all($supported, not(miri))))]
        let result = $fallback;
        result
    }};
}

/// Returns `value`, of which the optimiser then knows nothing. It would turn a mask that it
/// recognised into a branch.
#[inline(always)]
pub fn opaque(value: isize) -> isize {
    with_asm!({
        let mut value = value;
        // SAFETY: the assembly is a comment.
        unsafe {
            core::arch::asm!("/* {} */", inout(reg) value, options(pure, nomem, nostack, preserves_flags));
        }
        value
    } else {
        // SAFETY: reads a live local variable.
        unsafe { core::ptr::read_volatile(&value) }
    })
}

/// Whether every byte is zero.
#[inline]
pub fn all_zero(bytes: &[u8]) -> Choice {
    // Hiding each partial result keeps the optimiser from leaving the loop early.
    let (words, rest) = bytes.as_chunks::<4>();
    let words = words.iter().map(|word| u32::from_ne_bytes(*word));
    let any = words.chain(rest.iter().map(|byte| u32::from(*byte)));
    Mask::if_zero(any.fold(0, |any, word| opaque(any | word as isize)) as u64).into()
}

/// The one place where a bit that came from a secret becomes public: whether a key or a result
/// is refused. The branch is real, so that taint checks can allow this function and no other.
#[inline(never)]
pub fn declassify(bit: Choice) -> bool {
    let mut public = false;
    if bit.unwrap_u8() != 0 {
        // SAFETY: writes a live local variable. Being volatile, the write needs a branch.
        unsafe { core::ptr::write_volatile(&mut public, true) };
    }
    // SAFETY: reads a live local variable.
    unsafe { core::ptr::read_volatile(&public) }
}

/// Makes the optimiser assume that `value` is read here, and so keep the writes to it.
#[inline(always)]
fn keep<T: ?Sized>(value: &T) {
    with_asm!({
        let address: *const u8 = core::ptr::from_ref(value).cast();
        // SAFETY: the assembly is a comment.
        unsafe {
            core::arch::asm!("/* {} */", in(reg) address, options(readonly, nostack, preserves_flags));
        }
    } else {
        fn ignore(_: *const u8) {}
        static UNKNOWN: fn(*const u8) = ignore;
        // SAFETY: reads a static. Being volatile, the read hides which function is called.
        let unknown = unsafe { core::ptr::read_volatile(&UNKNOWN) };
        unknown(core::ptr::from_ref(value).cast())
    })
}

/// Zeroes bytes at the speed of `memset`, even if nothing reads them again.
#[inline]
pub fn wipe(bytes: &mut [u8]) {
    bytes.fill(0);
    keep(bytes);
}

/// Likewise for words.
#[cfg(feature = "modular")]
#[inline]
pub fn wipe_words(words: &mut [u64]) {
    words.fill(0);
    keep(words);
}

/// Stack that [`in_own_frame`] skips. It covers the top of [`scrub`]'s frame, which is not zeroed.
const GAP: usize = if cfg!(avr_assembly) { 8 } else { 256 };

/// Runs `work` on stack that a later call of [`scrub`], from the same function, reaches.
#[inline(never)]
pub fn in_own_frame<R>(work: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn below_gap<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    let gap: MaybeUninit<[u8; GAP]> = MaybeUninit::uninit();
    keep(&gap);
    below_gap(work)
}

/// Zeroes the first `BYTES` bytes of stack that [`in_own_frame`] gave its work.
#[inline(always)]
pub fn scrub<const BYTES: usize>() {
    zeroed_frame::<BYTES>();
    // A tail call would start above the caller's frame, and so end short.
    keep(&());
}

#[inline(never)]
fn zeroed_frame<const BYTES: usize>() {
    #[repr(C)]
    struct Frame<const BYTES: usize>([u8; BYTES], [u8; GAP]);

    let mut frame: MaybeUninit<Frame<BYTES>> = MaybeUninit::uninit();
    // SAFETY: writes a live local variable. An initialiser might be built elsewhere and copied.
    unsafe { frame.as_mut_ptr().write_bytes(0, 1) };
    keep(&frame);
}

/// Runs `work`, then zeroes the `BYTES` bytes of stack where it left copies of secrets. For layers
/// that cannot reach `guarded`, which clears the registers too.
#[cfg(feature = "cell")]
#[inline(always)]
pub fn scrubbed<const BYTES: usize, R>(work: impl FnOnce() -> R) -> R {
    let result = in_own_frame(work);
    scrub::<BYTES>();
    result
}
