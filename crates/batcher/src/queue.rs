//! Where each request stands. A request is waiting, then running, then done.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::Waker;

use lanecurve::x25519::{PublicKey, StaticSecret};

use crate::{Full, Outcome};

/// The most requests that one caller computes. More would gain little, and keep it busy for longer.
pub const GROUP: usize = 16;

/// The most exchanges that a backend computes side by side. Unused lanes cost as much as used ones.
const LANES: usize = 8;

/// Counts up, so the lowest has waited longest.
pub type Id = u64;

pub struct Request {
    /// Boxed, since a move would leave a copy unwiped.
    pub secret: Box<StaticSecret>,
    pub peer: PublicKey,
}

enum Taken {
    /// Its ticket is to be woken, if it has asked.
    Running(Option<Waker>),
    Done(Outcome),
}

/// What a ticket that wants its result is to do.
pub enum Turn {
    /// Compute these, its own among them.
    Compute(Vec<(Id, Request)>),
    /// Wait: another caller is computing it.
    Sleep,
    Finish(Outcome),
}

struct State {
    next: Id,
    waiting: BTreeMap<Id, Request>,
    taken: BTreeMap<Id, Taken>,
    /// Whether the last caller to compute had company.
    was_busy: bool,
}

/// Wakers are callers' code, which may panic or drop a ticket. So none is cloned, woken or dropped
/// under the lock.
pub struct Queue {
    capacity: usize,
    state: Mutex<State>,
}

impl Queue {
    pub const fn new(capacity: usize) -> Self {
        let state =
            State { next: 0, waiting: BTreeMap::new(), taken: BTreeMap::new(), was_busy: false };
        Self { capacity, state: Mutex::new(state) }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn push(&self, request: Request) -> Result<Id, Full> {
        let mut state = self.lock();
        if state.waiting.len() + state.taken.len() >= self.capacity {
            return Err(Full);
        }
        let id = state.next;
        state.next += 1;
        state.waiting.insert(id, request);
        Ok(id)
    }

    /// Whether other threads are likely to have a request ready, and this one's group has room.
    pub fn expects_company(&self, id: Id) -> bool {
        let state = self.lock();
        state.was_busy && state.waiting.len() < GROUP && state.waiting.contains_key(&id)
    }

    /// If the answer is to sleep, `waker` is exchanged for the one that the request had.
    pub fn turn(&self, id: Id, waker: &mut Option<Waker>) -> Turn {
        let state = &mut *self.lock();
        if let Some(own) = state.waiting.remove_entry(&id) {
            state.was_busy = !(state.waiting.is_empty() && state.taken.is_empty());
            let ready = GROUP.min(1 + state.waiting.len());
            // Those left over lose nothing: their callers have not asked yet, and compute when they do.
            let count = if ready > LANES { ready - ready % LANES } else { ready };
            let oldest = std::iter::from_fn(|| state.waiting.pop_first()).take(count - 1);
            let requests: Vec<(Id, Request)> = [own].into_iter().chain(oldest).collect();
            state.taken.extend(requests.iter().map(|(id, _)| (*id, Taken::Running(None))));
            return Turn::Compute(requests);
        }
        match state.taken.remove(&id).expect("a ticket gives its result only once") {
            Taken::Running(old) => {
                state.taken.insert(id, Taken::Running(std::mem::replace(waker, old)));
                Turn::Sleep
            }
            Taken::Done(outcome) => Turn::Finish(outcome),
        }
    }

    /// Ends a run, and gives the wakers to call. Requests beyond the outcomes wait again.
    pub fn settle(&self, requests: Vec<(Id, Request)>, outcomes: Vec<Outcome>) -> Vec<Waker> {
        let (mut wakers, mut outcomes): (Vec<Waker>, _) = (Vec::new(), outcomes.into_iter());
        let mut state = self.lock();
        for (id, request) in requests {
            let outcome = outcomes.next();
            // A request that is gone was cancelled.
            if let Some(Taken::Running(waker)) = state.taken.remove(&id) {
                wakers.extend(waker);
                match outcome {
                    Some(outcome) => _ = state.taken.insert(id, Taken::Done(outcome)),
                    None => _ = state.waiting.insert(id, request),
                }
            }
        }
        wakers
    }

    pub fn cancel(&self, id: Id) {
        let mut state = self.lock();
        let removed = (state.waiting.remove(&id), state.taken.remove(&id));
        drop(state);
        drop(removed);
    }
}
