//! The check for the hint erratum, on every kernel and on code that must fail it.

use lanecurve::internals::arch::cell::{Image, images};
use lanecurve_spu_sim::{Cause, Error, Instruction, erratum};

use crate::{assemble, failure, run};

fn check(image: &Image, bytes: &[u8]) -> Result<(), Error> {
    let code = image.symbols.iter().filter(|symbol| symbol.is_code);
    // A label that marks an end may lie in front of data.
    let starts = code.filter(|symbol| !symbol.name.ends_with("_end"));
    let entries: Vec<u32> = starts.map(|symbol| symbol.value).chain([0]).collect();
    match image.name {
        "modular" => erratum::check_threaded(bytes, &entries),
        _ => erratum::check(bytes, &entries),
    }
}

#[test]
fn no_kernel_can_trip_the_erratum() {
    assert!(images::ALL.len() >= 6);
    for image in images::ALL {
        assert_eq!(check(image, image.bytes), Ok(()), "{}", image.name);
    }
}

#[test]
fn the_kernels_fail_without_their_prefetches() {
    const LNOP: [u8; 4] = [0, 0x20, 0, 0];
    for image in images::ALL.iter().filter(|image| image.name != "wipe") {
        let mut bytes = image.bytes.to_vec();
        for word in bytes.as_chunks_mut::<4>().0 {
            let instruction = Instruction::decode(u32::from_be_bytes(*word), 0);
            if instruction.is_some_and(|instruction| instruction.mnemonic() == "hbrp") {
                *word = LNOP;
            }
        }
        let cause = check(image, &bytes).map_err(|error| error.cause);
        assert!(matches!(cause, Err(Cause::UnguardedTarget(_))), "{}: {cause:?}", image.name);
    }
}

/// A run of instructions with `hbrp` at some places.
fn straight(length: usize, prefetches: &[usize]) -> String {
    (0..length).map(|index| if prefetches.contains(&index) { "hbrp; " } else { "lnop; " }).collect()
}

#[test]
fn a_long_run_from_a_hinted_target_needs_two_early_prefetches() {
    let jump = "hbrr 1f,2f; .rept 10; lnop; .endr; 1: br 2f; .org 0x100; 2:";
    let returning =
        "br 2f; 3: hbr 1f,$0; .rept 10; lnop; .endr; 1: bi $0; .org 0xfc; 2: brsl $0,3b;";
    for start in [jump, returning] {
        for (length, prefetches, is_safe) in [
            (47, &[][..], true),
            (48, &[], false),
            (60, &[5, 21], true),
            (60, &[5], false),
            (60, &[6, 21], false),
            (60, &[5, 22], false),
        ] {
            let source = format!("{start} {}", straight(length, prefetches));
            let cause = erratum::check(&assemble(&source), &[0]).err().map(|error| error.cause);
            assert_eq!(cause, (!is_safe).then_some(Cause::UnguardedTarget(0x100)), "{source}");
            if is_safe {
                run(&source);
            }
        }
    }
}

#[test]
fn the_simulator_checks_computed_targets() {
    let jump = "ila $1,2f; hbr 1f,$1; .rept 10; lnop; .endr; 1: bi $1; .org 0x100; 2:";
    assert_eq!(failure(&format!("{jump} {}", straight(60, &[]))), Cause::UnguardedTarget(0x100));
    run(&format!("{jump} {}", straight(60, &[0, 15])));
}

#[test]
fn a_hint_may_not_be_next_to_a_prefetch() {
    let check = |gap: &str| {
        let image = assemble(&format!("nop; hbrp; {gap} nop; hbrr 1f,2f; 1: br 2f; 2:"));
        erratum::check(&image, &[0]).map_err(|error| error.cause)
    };
    assert_eq!(check(""), Err(Cause::HintBesidePrefetch));
    assert_eq!(check("nop; lnop;"), Ok(()));
}
