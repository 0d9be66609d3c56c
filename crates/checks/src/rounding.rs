//! Results do not depend on the caller's floating-point settings, and calls leave them alone.

use std::arch::asm;

use anyhow::{Result, ensure};

use crate::case::{Case, Generator, Output, Secrets, entry};
use crate::controls;

// Fields of MXCSR.
const ROUNDING_MODES: [u32; 4] = [0, 1 << 13, 2 << 13, 3 << 13];
const EXCEPTIONS_MASKED: u32 = 0x3f << 7;
const SUBNORMALS_AS_ZERO: u32 = 1 << 6 | 1 << 15;

#[derive(Debug, PartialEq)]
enum Fault {
    ResultChanged { mxcsr: u32 },
    MxcsrChanged { before: u32, after: u32 },
}

pub fn check(cases: &[Case]) -> Result<()> {
    let fault = examine(&controls::rounding_by_addition());
    ensure!(matches!(fault, Some(Fault::ResultChanged { .. })), "missed a control: {fault:x?}");
    let fault = examine(&controls::inexact_operation());
    ensure!(matches!(fault, Some(Fault::MxcsrChanged { .. })), "missed a control: {fault:x?}");
    println!("controls caught: rounding by addition, inexact operation");

    for case in cases {
        let fault = examine(case);
        ensure!(fault.is_none(), "{case}: {fault:x?}");
    }
    println!("{} cases ignore MXCSR and leave it unchanged", cases.len());
    Ok(())
}

fn examine(case: &Case) -> Option<Fault> {
    let secrets = Secrets::random(&mut Generator::default());
    let expected = case.output(&secrets);
    // Unmasked comes last: an exception that was raised shows as a flag before it can be a signal.
    for other_fields in [EXCEPTIONS_MASKED, EXCEPTIONS_MASKED | SUBNORMALS_AS_ZERO, 0] {
        let runs = ROUNDING_MODES.map(|mode| {
            let before = mode | other_fields;
            (before, call_with_mxcsr(before, case, &secrets))
        });
        if let Some(&(mxcsr, _)) = runs.iter().find(|(_, (output, _))| *output != expected) {
            return Some(Fault::ResultChanged { mxcsr });
        }
        if let Some(&(before, (_, after))) = runs.iter().find(|(set, (_, left))| set != left) {
            return Some(Fault::MxcsrChanged { before, after });
        }
    }
    None
}

/// Returns the call's output, and MXCSR as the call left it.
fn call_with_mxcsr(mut mxcsr: u32, case: &Case, secrets: &Secrets) -> (Output, u32) {
    let mut output = Output::EMPTY;
    // SAFETY: an ordinary call on an aligned stack, with MXCSR restored before the block ends. Rust
    // promises nothing of the callee under these settings; this does what a C caller might, to
    // observe the machine code.
    unsafe {
        asm!(
            "push r12",
            "push r12",
            "stmxcsr [rsp]",
            "ldmxcsr [r12]",
            "call {entry}",
            "stmxcsr [r12]",
            "ldmxcsr [rsp]",
            "add rsp, 16",
            entry = sym entry,
            in("rdi") case,
            in("rsi") secrets,
            in("rdx") &raw mut output,
            in("r12") &raw mut mxcsr,
            clobber_abi("sysv64"),
        );
    }
    (output, mxcsr)
}
