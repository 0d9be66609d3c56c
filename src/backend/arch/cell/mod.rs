//! The SPUs of a Cell processor.
//!
//! A [`System`] makes the system calls: Linux's spufs, or a simulator. An [`Spu`] is one context
//! with a kernel of `asm/spu` in it, and a [`Machine`] deals work out to them. Work that an SPU
//! fails to finish is done again in portable code, so a fault costs time but changes no result.

#![cfg_attr(not(feature = "internals"), allow(dead_code, reason = "the simulator needs the rest"))]

mod image;
mod machine;
#[cfg(feature = "ecc2k130")]
mod main_buffer;
#[cfg(feature = "modular")]
pub mod modular;
mod pool;
#[cfg(feature = "ecc2k130")]
pub mod rho_bitsliced;
#[cfg(feature = "ecc2k130")]
pub mod rho_tables;
mod spu;
#[cfg(spufs)]
pub mod spufs;
pub mod system;
#[cfg(feature = "ecc2k130")]
pub mod walk;
pub mod x25519;

/// A module for each kernel, with its image and a constant for each of its global symbols.
/// `ALL` lists the images, and `TOOLS` is the folder of the assembler that made them.
#[allow(dead_code, reason = "some symbols are there for tests")]
pub mod images {
    include!(concat!(env!("OUT_DIR"), "/spu_images.rs"));
}

pub use image::{Image, Symbol};
pub use machine::Machine;
#[cfg(feature = "ecc2k130")]
pub use main_buffer::MainBuffer;
pub use spu::Spu;
pub use system::{Fault, System};
#[cfg(all(feature = "ecc2k130", feature = "internals"))]
pub use walk::Walk;

use super::portable;
use crate::backend::kernel::exchange::{Batch, Coprocessor};

use crate::backend::kernel::entry::Entry;
use crate::backend::kernel::exchange::X25519Kernels;
use crate::backend::kernel::features::Features;

/// The process can create SPU contexts. No architecture uses this bit.
pub const SPUS: Features = Features(1 << 30);

pub static X25519: Entry<X25519Kernels> = x25519_entry("spu", &Spus::Native).needing(SPUS);

/// What the SPUs do not do is left to portable code.
pub const fn x25519_entry(name: &'static str, spus: &'static Spus) -> Entry<X25519Kernels> {
    let portable = if cfg!(wide_multiplier) { &portable::X25519_64 } else { &portable::X25519_32 };
    X25519Kernels { coprocessor: Some(spus), ..portable.kernels }.named(name)
}

/// The SPUs that an entry runs on.
#[derive(Clone, Copy)]
pub enum Spus {
    /// This computer's, for an entry that needs [`SPUS`].
    Native,
    Of(&'static Machine),
}

impl Spus {
    fn machine(self) -> &'static Machine {
        match self {
            Self::Native => native().expect("detection has found SPUs"),
            Self::Of(machine) => machine,
        }
    }
}

impl Coprocessor for Spus {
    fn multiply(
        &self,
        scalars: &[[u8; 32]],
        points: &[[u8; 32]],
        out: &mut [[u8; 32]],
        on_cpu: Batch<'_>,
    ) {
        self.machine().multiply(scalars, points, out, on_cpu);
    }
}

/// The SPUs of this computer.
pub fn native() -> Option<&'static Machine> {
    #[cfg(spufs)]
    {
        static MACHINE: std::sync::OnceLock<Option<Machine>> = std::sync::OnceLock::new();
        let detect = || Some(Machine::new(alloc::boxed::Box::new(spufs::Spufs::detect()?)));
        MACHINE.get_or_init(detect).as_ref()
    }
    #[cfg(not(spufs))]
    None
}
