//! Callee-saved registers survive a call. The Windows convention is used because it saves the most:
//! all that System V does, and also rsi, rdi and xmm6 to xmm15.

use std::arch::{asm, naked_asm};

use anyhow::{Result, ensure};

use crate::case::{Case, Generator, Secrets};

/// rbx, rbp, rsi, rdi and r12 to r15, then xmm6 to xmm15.
type Saved = [u64; 8 + 2 * 10];
type Callee = unsafe extern "win64" fn(&Case);

pub fn check(cases: &[Case]) -> Result<()> {
    for control in [clobbers_rbx as Callee, clobbers_xmm15] {
        ensure!(!preserves_registers(control, &cases[0]), "missed a clobbered register");
    }
    println!("controls caught: clobbered rbx, clobbered xmm15");
    for case in cases {
        ensure!(preserves_registers(call, case), "{case} changes a callee-saved register");
    }
    println!("{} cases preserve the callee-saved registers", cases.len());
    Ok(())
}

extern "win64" fn call(case: &Case) {
    std::hint::black_box(case.output(&Secrets::random(&mut Generator::default())));
}

#[unsafe(naked)]
unsafe extern "win64" fn clobbers_rbx(_: &Case) {
    naked_asm!("inc rbx", "ret")
}

#[unsafe(naked)]
unsafe extern "win64" fn clobbers_xmm15(_: &Case) {
    naked_asm!("movq xmm15, xmm15", "ret")
}

fn preserves_registers(callee: Callee, case: &Case) -> bool {
    let mut generator = Generator::default();
    let sentinels: Saved = std::array::from_fn(|_| generator.word());
    let mut registers = sentinels;
    // SAFETY: the call has an aligned stack and its 32 bytes of shadow space. Whatever the callee
    // does to registers, rbx and rbp are restored and all others are declared as changed.
    unsafe {
        asm!(
            "push rbx", "push rbp", "push rdx", "sub rsp, 40",
            ".set .Lsentinel, 0",
            ".irp name, rbx,rbp,rsi,rdi,r12,r13,r14,r15",
            r"mov \name, [rdx + .Lsentinel]",
            ".set .Lsentinel, .Lsentinel + 8",
            ".endr",
            ".irp n, 6,7,8,9,10,11,12,13,14,15",
            r"movups xmm\n, [rdx + 64 + 16 * (\n - 6)]",
            ".endr",
            "call rax",
            "add rsp, 40", "pop rdx",
            ".set .Lsentinel, 0",
            ".irp name, rbx,rbp,rsi,rdi,r12,r13,r14,r15",
            r"mov [rdx + .Lsentinel], \name",
            ".set .Lsentinel, .Lsentinel + 8",
            ".endr",
            ".irp n, 6,7,8,9,10,11,12,13,14,15",
            r"movups [rdx + 64 + 16 * (\n - 6)], xmm\n",
            ".endr",
            "pop rbp", "pop rbx",
            in("rax") callee,
            in("rcx") case,
            in("rdx") &raw mut registers,
            out("r12") _, out("r13") _, out("r14") _, out("r15") _,
            clobber_abi("sysv64"),
        );
    }
    registers == sentinels
}
