//! Keeps contexts between calls, and lends out at most one for each SPU.

use alloc::vec::Vec;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::{Image, Spu};

pub struct Pool {
    size: usize,
    state: Mutex<State>,
    returned: Condvar,
}

#[derive(Default)]
struct State {
    idle: Vec<Spu>,
    lent: usize,
    process: u32,
}

/// The right to use one SPU. Its context, if it has one, goes back to the pool.
pub struct Lease<'a> {
    pool: &'a Pool,
    pub spu: Option<Spu>,
}

impl Pool {
    pub fn new(size: usize) -> Self {
        Self { size, state: Mutex::default(), returned: Condvar::new() }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for an SPU. It comes with a context that has this kernel, if one is idle.
    pub fn lease(&self, process: u32, image: &Image) -> Lease<'_> {
        let mut state = self.lock();
        // After a fork, the contexts and the threads that hold leases stay with the parent.
        if state.process != process {
            *state = State { process, ..State::default() };
        }
        let waited = self.returned.wait_while(state, |state| state.lent == self.size);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        state.lent += 1;
        let found = state.idle.iter().rposition(|spu| spu.image.name == image.name);
        Lease { pool: self, spu: found.map(|index| state.idle.remove(index)) }
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let mut state = self.pool.lock();
        state.lent -= 1;
        state.idle.extend(self.spu.take());
        self.pool.returned.notify_one();
    }
}
