//! One SPU with a kernel in it.

use alloc::boxed::Box;
use alloc::vec;
use core::ops::Range;
use std::io::ErrorKind;

use super::system::Context;
use super::{Fault, Image, System, images};

/// The routine that zeroes the registers lies here, in the last KiB of the local store.
const WIPER: u32 = 0x3_fc00;

pub struct Spu {
    context: Box<dyn Context>,
    pub(super) image: &'static Image,
    /// The creator, whose memory the context's DMA reaches whoever runs it.
    pub(super) process: u32,
}

impl Spu {
    pub fn load(system: &dyn System, image: &'static Image) -> Result<Self, Fault> {
        assert!(image.variables().end <= WIPER, "the kernel {} is too large", image.name);
        let context = system.create().map_err(|error| Fault::System("spu_create", error))?;
        let mut spu = Self { context, image, process: system.process() };
        spu.write(0, image.bytes)?;
        spu.write(WIPER, images::wipe::IMAGE.bytes)?;
        // Until its first run a context lies in Linux's memory, which would keep what is written.
        spu.call(WIPER, &mut [])?;
        Ok(spu)
    }

    pub fn write(&mut self, address: u32, bytes: &[u8]) -> Result<(), Fault> {
        let written = self.context.write(address, bytes);
        written.map_err(|error| Fault::System("writing the local store", error))
    }

    pub fn read(&mut self, address: u32, bytes: &mut [u8]) -> Result<(), Fault> {
        let read = self.context.read(address, bytes);
        read.map_err(|error| Fault::System("reading the local store", error))
    }

    /// Runs the kernel from `entry` to its end.
    ///
    /// An SPU can reach all of the process, so this is as trusted as a call to assembly: the
    /// caller must give the kernel no effective address outside `main`.
    pub fn call(&mut self, entry: u32, main: &mut [u8]) -> Result<(), Fault> {
        let mut pc = entry;
        loop {
            match self.context.run(&mut pc, main) {
                Ok(outcome) if outcome.is_success() => return Ok(()),
                Ok(outcome) => return Err(Fault::Kernel { outcome, pc }),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(Fault::System("spu_run", error)),
            }
        }
    }

    /// Zeroes the kernel's variables and the registers.
    pub fn wipe(&mut self) -> Result<(), Fault> {
        self.wipe_below(self.image.variables().end)
    }

    /// Likewise, but leaves the variables from `end` on.
    pub fn wipe_below(&mut self, end: u32) -> Result<(), Fault> {
        self.zero(self.image.variables().start..end)?;
        self.call(WIPER, &mut [])
    }

    /// Zeroes all that still can be after a fault, when the kernel may have written anywhere.
    pub fn destroy(mut self) {
        let _ = self.zero(0..WIPER + 1024);
        if self.write(WIPER, images::wipe::IMAGE.bytes).is_ok() {
            let _ = self.call(WIPER, &mut []);
        }
    }

    fn zero(&mut self, addresses: Range<u32>) -> Result<(), Fault> {
        self.write(addresses.start, &vec![0; addresses.len()])
    }
}
