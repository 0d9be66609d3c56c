//! Large moduli: contexts, wiping and faults.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use lanecurve::internals::arch::cell::Machine;
use lanecurve::modular::{Backend, pow_batch};
use lanecurve_spu_sim::{Simulator, Spu};
use testkit::against_portable::check_batch;
use testkit::modular::integer;

use crate::spy::{self, fail_if};

/// A batch of powers with unequal lengths.
fn check_powers(machine: &'static Machine, count: usize) {
    let [found, expected] =
        [machine.modular(), Backend::by_name("portable").unwrap()].map(|backend| {
            let moduli = [9, 65].map(|bytes| backend.modulus(&vec![0xd7; bytes]).unwrap());
            let mut values: Vec<_> =
                (0..count).map(|i| moduli[i % 2].reduce(&[i as u8 + 2; 9])).collect();
            let exponents: Vec<_> = (0..count).map(|i| vec![0x9c; 1 + i % 3]).collect();
            pow_batch(&mut values, &exponents).unwrap();
            values.iter().map(integer).collect::<Vec<_>>()
        });
    assert_eq!(found, expected);
}

#[test]
fn batches_share_the_spus_with_x25519_through_signals() {
    let simulator = Simulator::new(2).interrupted_after(9973);
    let machine = simulator.machine();
    for count in [0, 1, 9] {
        check_powers(machine, count);
        check_batch(machine.x25519(), 1);
    }
    assert_eq!(machine.faults(), 0);
    assert!(simulator.inspect(|_| ()).len() <= 3);
}

#[test]
fn nothing_of_a_secret_stays_in_the_spu() {
    let [first, second] = [0x35, 0xfb].map(|secret| {
        let simulator = Simulator::new(1);
        let modulus = simulator.machine().modular().modulus(&[secret; 100]).unwrap();
        let store = |spu: &mut Spu| (spu.local_store().to_vec(), spu.registers);
        let power = modulus.reduce(&[secret; 7]).pow(&[secret; 3]);
        let after_power = simulator.inspect(store);
        let _ = power.square();
        [after_power, simulator.inspect(store)]
    });
    // Printing them would take pages.
    assert!(first == second);
}

#[test]
fn a_failure_of_any_system_call_changes_no_result() {
    let square = |backend: Backend| {
        let modulus = backend.modulus(&[0xfb; 5]).unwrap();
        integer(&modulus.reduce(&[0x77; 4]).pow(&[2]))
    };
    let expected = square(Backend::by_name("portable").unwrap());
    for failing in 0.. {
        let calls = AtomicUsize::new(0);
        let machine = spy::machine(&Simulator::new(1), move |_| {
            fail_if(calls.fetch_add(1, Relaxed) == failing)
        });
        assert_eq!(square(machine.modular()), expected, "call {failing}");
        if machine.faults() == 0 {
            return assert!(failing > 40);
        }
    }
}

#[test]
fn spus_run_only_if_they_are_named() {
    assert_ne!(Backend::active().name(), "spu");
    let has_spufs = lanecurve::internals::arch::cell::native().is_some();
    let refusal = Backend::by_name("spu").err().map(|error| error.to_string());
    assert_eq!(refusal.is_some_and(|text| text.contains("spufs mounted")), !has_spufs);
}
