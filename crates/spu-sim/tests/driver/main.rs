//! The PPU's side of the Cell backend, on a simulator that is watched, interrupted and broken.

#![cfg(feature = "cell")]

mod exchanges;
mod powers;
mod spy;
mod walks;

use lanecurve::internals::arch::cell;
use lanecurve::internals::dispatch::Supported;
use lanecurve::internals::kernel::exchange::X25519Kernels;
use lanecurve::{ecc2k130, x25519};
use testkit::against_portable;

#[test]
fn spus_are_chosen_only_for_rho_and_where_there_is_spufs() {
    let has_spufs = cell::native().is_some();
    let names = [
        x25519::Backend::active().name(),
        ecc2k130::Backend::best_for(&against_portable::CURVE).name(),
    ];
    assert_eq!(names.map(|name| name.starts_with("spu")), [false, has_spufs]);
    let on_a_cell: Vec<_> = Supported::<X25519Kernels>::names_with(cell::SPUS).collect();
    assert_eq!(on_a_cell.iter().position(|name| *name == "spu"), Some(on_a_cell.len() - 1));

    let refusals = [
        x25519::Backend::by_name("spu").err().map(|error| error.to_string()),
        ecc2k130::Backend::by_name("spu-tables").err().map(|error| error.to_string()),
    ];
    let explain = refusals.map(|text| text.is_some_and(|text| text.contains("spufs mounted")));
    assert_eq!(explain, [!has_spufs; 2]);
}
