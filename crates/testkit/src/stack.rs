//! Reads what a call leaves on the stack.

use std::hint::black_box;

pub const AREA: usize = 64 << 10;
pub const PAINT: u8 = 0xc5;

/// Paints the stack, runs `call`, and returns that dead stack, deepest byte first.
#[inline(always)]
pub fn stack_after(call: &mut dyn FnMut()) -> Vec<u8> {
    area_after::<AREA>(call)
}

/// Likewise, to another depth.
#[inline(never)]
pub fn area_after<const AREA: usize>(call: &mut dyn FnMut()) -> Vec<u8> {
    #[inline(never)]
    fn paint<const AREA: usize>() -> usize {
        let mut area = [PAINT; AREA];
        black_box(&mut area).as_ptr().expose_provenance()
    }

    let mut copy = vec![0; AREA];
    let area: *const u8 = std::ptr::with_exposed_provenance(paint::<AREA>());
    black_box(call)();
    for (offset, byte) in copy.iter_mut().enumerate() {
        // SAFETY: outside Rust's rules on purpose, but the memory is this thread's mapped stack.
        *byte = unsafe { area.wrapping_add(offset).read_volatile() };
    }
    copy
}
