//! Backends that run on a simulated Cell. Each call leaks an entry of a few words.

use alloc::boxed::Box;

use crate::backend::arch::cell::{Machine, Spus, x25519_entry};
#[cfg(feature = "ecc2k130")]
use crate::backend::arch::cell::{Walk, walk::WalkOn};
use crate::backend::dispatch::Supported;

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

impl Machine {
    /// The backend `spu-sim`, which runs on this machine.
    pub fn x25519(&'static self) -> crate::x25519::Backend {
        let entry = x25519_entry("spu-sim", leak(Spus::Of(self)));
        Supported::new(leak(entry)).expect("a simulator needs no features").into()
    }

    /// Likewise for large moduli.
    #[cfg(feature = "modular")]
    pub fn modular(&'static self) -> crate::modular::Backend {
        let entry = crate::backend::arch::cell::modular::entry("spu-sim", leak(Spus::Of(self)));
        Supported::new(leak(entry)).expect("a simulator needs no features").into()
    }

    /// The backend `spu-sim` or one of its siblings, which runs on this machine.
    #[cfg(feature = "ecc2k130")]
    pub fn rho(&'static self, walk: Walk) -> crate::ecc2k130::Backend {
        let entry = leak(WalkOn(walk, Spus::Of(self))).entry(match walk {
            Walk::Normal => "spu-sim",
            Walk::Polynomial => "spu-sim-polynomial",
            Walk::Tables => "spu-sim-tables",
        });
        Supported::new(leak(entry)).expect("a simulator needs no features").into()
    }
}
