//! What happens while a group is running. The tests take one by hand, and so hold that moment still.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::task::{Context, Poll, Wake, Waker};
use std::thread;
use std::time::{Duration, Instant};

use lanecurve::x25519::x25519;

use super::Group;
use crate::queue::{GROUP, Turn};
use crate::{Batcher, Outcome, Ticket};

fn submit(batcher: &Batcher, index: u8) -> Ticket<'_> {
    batcher.submit(&[index; 32].into(), &[9; 32].into()).unwrap()
}

fn assert_right(outcome: Outcome, index: u8) {
    assert_eq!(outcome.unwrap().to_bytes(), x25519([index; 32], [9; 32]));
}

fn take<'a>(batcher: &'a Batcher, ticket: &Ticket<'_>) -> Group<'a> {
    let Turn::Compute(requests) = batcher.queue.turn(ticket.id, &mut None) else { panic!() };
    Group::new(&batcher.queue, requests)
}

/// Counts its calls, and panics if it is faulty.
#[derive(Default)]
struct Alarm {
    calls: AtomicUsize,
    is_faulty: bool,
}

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        self.calls.fetch_add(1, SeqCst);
        assert!(!self.is_faulty, "a faulty waker");
    }
}

fn put_to_sleep(ticket: &mut Ticket<'_>, waker: &Waker) {
    for waker in [Waker::noop(), waker] {
        assert!(Pin::new(&mut *ticket).poll(&mut Context::from_waker(waker)).is_pending());
    }
}

#[test]
fn a_caller_takes_its_own_request_and_the_oldest() {
    let batcher = Batcher::new(40);
    let tickets: Vec<Ticket<'_>> = (0..40).map(|index| submit(&batcher, index)).collect();
    let ids: Vec<u64> = take(&batcher, &tickets[30]).requests.iter().map(|(id, _)| *id).collect();
    assert_eq!(ids, [30].into_iter().chain(0..GROUP as u64 - 1).collect::<Vec<u64>>());
}

#[test]
fn a_group_leaves_out_what_would_start_another_set_of_lanes() {
    for (waiting, taken) in [(1, 1), (7, 7), (8, 8), (9, 8), (15, 8), (16, 16), (17, 16)] {
        let batcher = Batcher::new(17);
        let tickets: Vec<Ticket<'_>> = (0..waiting).map(|index| submit(&batcher, index)).collect();
        let group = take(&batcher, &tickets[0]);
        assert_eq!(group.requests.len(), taken);
        // The rest do not wait for it.
        for (ticket, index) in tickets.into_iter().zip(0..).skip(taken) {
            assert_right(ticket.wait(), index);
        }
    }
}

#[test]
fn a_thread_sleeps_through_a_long_group_and_is_woken() {
    let batcher = Batcher::new(2);
    let (own, neighbour) = (submit(&batcher, 1), submit(&batcher, 2));
    let (group, id) = (take(&batcher, &own), neighbour.id);
    thread::scope(|scope| {
        let sleeper = scope.spawn(|| neighbour.wait());
        // A thread leaves a waker only when it stops yielding. Borrow that, and put it back.
        let (mut waker, start) = (None, Instant::now());
        while waker.is_none() {
            assert!(start.elapsed() < Duration::from_secs(60), "it never sleeps");
            thread::yield_now();
            batcher.queue.turn(id, &mut waker);
        }
        batcher.queue.turn(id, &mut waker);
        group.compute();
        assert_right(sleeper.join().unwrap(), 2);
    });
}

#[test]
fn a_request_does_not_wait_for_a_running_group() {
    let batcher = Batcher::new(2);
    let first = submit(&batcher, 1);
    let _running = take(&batcher, &first);
    assert_right(submit(&batcher, 2).wait(), 2);
}

#[test]
fn a_panic_in_the_middle_of_a_group_hands_its_requests_back() {
    let batcher = Batcher::new(2);
    let (victim, mut neighbour) = (submit(&batcher, 1), submit(&batcher, 2));
    let (group, alarm) = (take(&batcher, &victim), Arc::new(Alarm::default()));
    put_to_sleep(&mut neighbour, &alarm.clone().into());
    let unwinds = move || {
        let _held = (group, victim);
        panic!("in the middle of a group");
    };
    assert!(catch_unwind(AssertUnwindSafe(unwinds)).is_err());
    assert_eq!(alarm.calls.load(SeqCst), 1);
    assert_right(neighbour.wait(), 2);
}

#[test]
fn a_faulty_waker_and_a_cancelled_ticket_harm_no_neighbour() {
    let batcher = Batcher::new(4);
    let [own, mut faulty, cancelled, mut last] = [0, 1, 2, 3].map(|index| submit(&batcher, index));
    let (group, alarm) = (take(&batcher, &own), Arc::new(Alarm::default()));
    put_to_sleep(&mut faulty, &Arc::new(Alarm { is_faulty: true, ..Alarm::default() }).into());
    put_to_sleep(&mut last, &alarm.clone().into());
    drop(cancelled);
    group.compute();

    assert_eq!(alarm.calls.load(SeqCst), 1);
    let polled = Pin::new(&mut last).poll(&mut Context::from_waker(Waker::noop()));
    let Poll::Ready(outcome) = polled else { panic!("woken, but not ready") };
    assert_right(outcome, 3);
    assert_right(own.wait(), 0);
    assert_right(faulty.wait(), 1);
    // No place was lost.
    _ = [0, 1, 2, 3].map(|index| submit(&batcher, index));
}

#[test]
fn a_waker_may_own_a_ticket() {
    struct Task(#[expect(dead_code, reason = "only dropped")] Ticket<'static>);

    impl Wake for Task {
        fn wake(self: Arc<Self>) {}
    }

    static BATCHER: Batcher = Batcher::new(6);
    let [own, mut replaced, mut cancelled] = [0, 1, 2].map(|index| submit(&BATCHER, index));
    let group = take(&BATCHER, &own);
    let task = || -> Waker { Arc::new(Task(submit(&BATCHER, 7))).into() };
    // Each of these drops the last reference to a task, which would deadlock under the lock.
    put_to_sleep(&mut replaced, &task());
    put_to_sleep(&mut replaced, &task());
    put_to_sleep(&mut cancelled, &task());
    drop(cancelled);
    group.compute();
    assert_right(replaced.wait(), 1);
}
