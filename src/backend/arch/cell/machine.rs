//! All the SPUs of a computer, and X25519 spread over them.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::iter;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use super::pool::{Lease, Pool};
use super::x25519::{self, CAPACITY, LANES};
use super::{Fault, Image, Spu, System, images};
use crate::backend::kernel::exchange::{Batch, part};
use crate::backend::word::secret::scrubbed;

/// The stack in which a call to a kernel may leave copies of secrets.
pub(super) const DRIVER_STACK: usize = 16 << 10;

pub struct Machine {
    system: Box<dyn System>,
    pool: Pool,
    /// How many there have been, and the last.
    faults: Mutex<(u64, Option<String>)>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The list, or its lone entry repeated to fill `room`.
fn spelled_out<'a>(items: &'a [[u8; 32]], room: &'a mut [[u8; 32]]) -> &'a [[u8; 32]] {
    let [lone] = items else { return items };
    room.fill(*lone);
    room
}

impl Machine {
    pub fn new(system: Box<dyn System>) -> Self {
        Self { pool: Pool::new(system.spus()), system, faults: Mutex::default() }
    }

    pub fn spus(&self) -> usize {
        self.system.spus()
    }

    pub fn faults(&self) -> u64 {
        lock(&self.faults).0
    }

    pub fn last_fault(&self) -> Option<String> {
        lock(&self.faults).1.clone()
    }

    /// Does `work` on the context in `slot`, or on a new one if that is empty, and says whether it
    /// succeeded. `work` is told if the context is new. One that has had a fault is never used again.
    pub(super) fn attempt(
        &self,
        slot: &mut Option<Spu>,
        image: &'static Image,
        work: impl FnOnce(&mut Spu, bool) -> Result<(), Fault>,
    ) -> bool {
        // A context that came through a fork is still the parent's: it is neither used nor wiped.
        let own = slot.take().filter(|spu| spu.process == self.system.process());
        let is_new = own.is_none();
        let spu = own.map_or_else(|| Spu::load(&*self.system, image), Ok);
        let Err(fault) = spu.and_then(|spu| work(slot.insert(spu), is_new)) else { return true };
        if let Some(spu) = slot.take() {
            spu.destroy();
        }
        self.system.notice(&fault);
        let mut faults = lock(&self.faults);
        *faults = (faults.0 + 1, Some(fault.to_string()));
        false
    }

    pub(super) fn lease(&self, image: &Image) -> Lease<'_> {
        self.pool.lease(self.system.process(), image)
    }

    /// Works on as many shares at once as there are SPUs.
    pub(super) fn spread<T>(
        &self,
        shares: impl ExactSizeIterator<Item = T> + Send,
        work: impl Fn(T) + Sync,
    ) {
        let (threads, shares) = (shares.len().min(self.spus()), Mutex::new(shares));
        let work = || iter::from_fn(|| lock(&shares).next()).for_each(&work);
        // `spu_run` blocks, so each SPU needs a thread.
        thread::scope(|scope| {
            for _ in 1..threads {
                // If a thread cannot start, the others take its share.
                let _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
    }

    /// X25519, with `fallback` for what an SPU fails to finish. Each list has one entry, or as many as `out`.
    pub fn multiply(
        &self,
        scalars: &[[u8; 32]],
        points: &[[u8; 32]],
        out: &mut [[u8; 32]],
        fallback: Batch<'_>,
    ) {
        // Up to two results are sooner done one by one than in a group.
        let share = match out.len().div_ceil(self.spus()) {
            0 => return,
            few @ (1 | 2) => few,
            many => many.next_multiple_of(LANES),
        };
        self.spread(out.chunks_mut(share).enumerate(), |(index, out)| {
            let [scalars, points] = [scalars, points].map(|l| part(l, index * share, out.len()));
            self.multiply_on_one(scalars, points, out, fallback);
        });
    }

    fn multiply_on_one(
        &self,
        scalars: &[[u8; 32]],
        points: &[[u8; 32]],
        out: &mut [[u8; 32]],
        fallback: Batch<'_>,
    ) {
        let mut lease = self.lease(&images::x25519::IMAGE);
        for (index, out) in out.chunks_mut(CAPACITY).enumerate() {
            let count = out.len();
            let [scalars, points] = [scalars, points].map(|l| part(l, index * CAPACITY, count));
            let is_done = scrubbed::<DRIVER_STACK, bool>(|| {
                self.attempt(&mut lease.spu, &images::x25519::IMAGE, |spu, _| {
                    let [scalar_room, point_room] = &mut [[[0; 32]; CAPACITY]; 2];
                    let scalars = spelled_out(scalars, &mut scalar_room[..count]);
                    let points = spelled_out(points, &mut point_room[..count]);
                    x25519::multiply(spu, scalars, points, out)?;
                    spu.wipe()
                })
            });
            if !is_done {
                fallback(scalars, points, out);
            }
        }
    }
}
