//! What an observer of cycles and addresses sees.

use lanecurve::internals::arch::cell::images::modular::CALL;
use lanecurve_spu_sim::{Event, Simulator, Spu};
use proptest::array::uniform;
use proptest::prelude::any;
use testkit::random::check;

/// The bytes that fill the modulus, the base and the exponent.
type Secrets = [u8; 3];

/// Of a power and a product, on a length that takes every routine. `leak` replaces a `nop`.
fn trace([modulus, base, exponent]: Secrets, leak: Option<u32>) -> Vec<Event> {
    let simulator = Simulator::new(1);
    let machine = simulator.machine();
    let modulus = machine.modular().modulus(&[modulus | 1; 192]).unwrap();
    simulator.inspect(|spu| {
        leak.inspect(|leak| spu.write(CALL, &leak.to_be_bytes()).unwrap());
        spu.start_trace();
    });
    let base = modulus.reduce(&[base; 192]);
    let _ = &base.pow(&[exponent; 2]) * &base;
    assert_eq!(machine.faults(), 0);
    simulator.inspect(Spu::take_trace).remove(0).unwrap()
}

#[test]
fn every_input_takes_the_same_cycles_and_addresses() {
    let expected = trace([0; 3], None);
    assert!(expected.len() > 500_000);
    // Printing the traces would take a million lines.
    let compare = |secrets: Secrets| assert!(trace(secrets, None) == expected, "{secrets:?}");
    compare([0xff; 3]);
    check(6, uniform(any::<u8>()), compare);
}

/// After a look-up, register 77 says whether the last entry was wanted.
#[test]
fn a_load_or_a_branch_that_depends_on_the_exponent_is_seen() {
    const LOAD: u32 = 0x3400_26ff; // lqd $127, 0($77)
    const BRANCH: u32 = 0x2000_00cd; // brz $77, . + 4
    for leak in [LOAD, BRANCH] {
        assert!(trace([0xfb, 0, 0], Some(leak)) != trace([0xfb, 0, 0xff], Some(leak)));
    }
}
