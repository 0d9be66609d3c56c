//! Reads a table of vectors at a secret index by reading all of it.

use super::MAX_WINDOW;
use crate::backend::lanes::IntLanes;

/// Each lane gets the entry whose bit is set in `wanted`.
#[cfg_attr(optimized, inline(always))]
pub fn look_up<L: IntLanes>((table, entries): (&[L], usize), mut wanted: L, entry: &mut [L]) {
    let mut masks: [L::Mask; 1 << MAX_WINDOW] = [wanted.mask(); _];
    for mask in &mut masks[1..entries] {
        wanted = wanted.carry(1).1;
        *mask = wanted.mask();
    }
    let (length, masks) = (entry.len(), &masks[..entries]);
    let (fives, rest) = entry.as_chunks_mut::<5>();
    for (index, five) in fives.iter_mut().enumerate() {
        *five = scan(&table[5 * index..], length, masks);
    }
    for (index, one) in rest.iter_mut().enumerate() {
        [*one] = scan(&table[5 * fives.len() + index..], length, masks);
    }
}

#[cfg_attr(optimized, inline(always))]
fn scan<L: IntLanes, const N: usize>(table: &[L], stride: usize, masks: &[L::Mask]) -> [L; N] {
    let mut found = [L::ZERO; N];
    for (index, mask) in masks.iter().enumerate() {
        let part = &table[index * stride..][..N];
        for i in 0..N {
            found[i] = L::select(*mask, &found[i], &part[i]);
        }
    }
    found
}
