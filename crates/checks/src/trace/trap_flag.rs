//! Checks the stepper against the CPU, which single-steps the same call under the trap flag.

use std::arch::asm;
use std::ffi::{c_int, c_void};
use std::sync::Mutex;

use anyhow::{Result, ensure};

use super::cpu::preserving_vectors;
use super::stepper::Stepper;
use crate::case::{Case, Generator, Output, Secrets, entry};

static STEPS: Mutex<Vec<u64>> = Mutex::new(Vec::new());

pub fn check_stepper(case: &Case) -> Result<()> {
    let secrets = Secrets::random(&mut Generator::default());
    let mut output = case.output(&secrets);
    let mut stepped = Vec::new();
    Stepper::take()?.run(case, &secrets, &mut output, |block, _| {
        preserving_vectors(|| stepped.extend(block.instructions.iter().map(|i| i.ip())));
        Ok(())
    })?;

    let mut trapped = single_step(case, &secrets, &mut output)?;
    // A string instruction traps once for each repetition.
    trapped.dedup();
    // Keep the call alone: four more traps come while the flag is being cleared.
    let start = trapped.iter().position(|address| *address == stepped[0]).unwrap_or(0);
    let end = trapped.len().saturating_sub(4);
    ensure!(trapped.get(start..end) == Some(&stepped), "the stepper and the trap flag disagree");
    println!(
        "the stepper and the trap flag agree on {} instructions of {}",
        end - start,
        case.name
    );
    Ok(())
}

fn single_step(case: &Case, secrets: &Secrets, output: &mut Output) -> Result<Vec<u64>> {
    extern "C" fn on_trap(_: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
        // SAFETY: the kernel passes a `ucontext_t` to a handler installed with `SA_SIGINFO`.
        let registers = unsafe { (*context.cast::<libc::ucontext_t>()).uc_mcontext.gregs };
        // The interrupted case neither locks nor allocates, so this handler may do both.
        STEPS.lock().unwrap().push(registers[libc::REG_RIP as usize] as u64);
    }

    // SAFETY: a zeroed `sigaction` is valid, and the handler has the signature that the flag asks
    // for. The assembly makes an ordinary call, with the trap flag set only meanwhile.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_trap as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO;
        ensure!(libc::sigaction(libc::SIGTRAP, &action, std::ptr::null_mut()) == 0, "no handler");
        asm!(
            "pushfq", "bts qword ptr [rsp], 8", "popfq",
            "call {entry}",
            "pushfq", "btr qword ptr [rsp], 8", "popfq",
            entry = sym entry,
            in("rdi") case,
            in("rsi") secrets,
            in("rdx") output,
            clobber_abi("sysv64"),
        );
    }
    Ok(std::mem::take(&mut STEPS.lock().unwrap()))
}
