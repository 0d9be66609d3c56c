//! A caller's claim on one result.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};
use std::{fmt, mem};

use crate::Outcome;
use crate::group::Group;
use crate::queue::{Id, Queue, Turn};

/// How often a thread yields to a running group before it sleeps. A group is soon over, and a
/// sleeper costs its caller a system call.
const YIELDS: usize = 8;

/// An exchange in the queue. Await it or [`wait`](Self::wait) for it; dropping it cancels it.
///
/// As a future it yields once, so that the tasks that are ready to run can submit theirs.
#[must_use = "dropping a ticket cancels the exchange"]
pub struct Ticket<'a> {
    queue: &'a Queue,
    pub(crate) id: Id,
    has_yielded: bool,
    is_finished: bool,
}

impl<'a> Ticket<'a> {
    pub(crate) fn new(queue: &'a Queue, id: Id) -> Self {
        Self { queue, id, has_yielded: false, is_finished: false }
    }

    /// Blocks the thread until the result is there. It is safe to hold other tickets meanwhile.
    ///
    /// Under load it first yields once, so that the threads that are ready to run can submit theirs.
    pub fn wait(mut self) -> Outcome {
        if self.queue.expects_company(self.id) {
            thread::yield_now();
        }
        for _ in 0..YIELDS {
            match self.advance(None) {
                Poll::Ready(outcome) => return outcome,
                Poll::Pending => thread::yield_now(),
            }
        }
        loop {
            match self.advance(Some(Arc::new(Unpark(thread::current())).into())) {
                Poll::Ready(outcome) => return outcome,
                Poll::Pending => thread::park(),
            }
        }
    }

    fn advance(&mut self, mut waker: Option<Waker>) -> Poll<Outcome> {
        loop {
            match self.queue.turn(self.id, &mut waker) {
                Turn::Compute(requests) => Group::new(self.queue, requests).compute(),
                Turn::Sleep => return Poll::Pending,
                Turn::Finish(outcome) => {
                    self.is_finished = true;
                    return Poll::Ready(outcome);
                }
            }
        }
    }
}

impl Future for Ticket<'_> {
    type Output = Outcome;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Outcome> {
        if mem::replace(&mut self.has_yielded, true) {
            return self.advance(Some(context.waker().clone()));
        }
        context.waker().wake_by_ref();
        Poll::Pending
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        if !self.is_finished {
            self.queue.cancel(self.id);
        }
    }
}

impl fmt::Debug for Ticket<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ticket").finish_non_exhaustive()
    }
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}
