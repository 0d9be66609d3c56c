//! The registers of the traced call, and the switch between it and the tracer.

use std::arch::{asm, naked_asm};
use std::cell::Cell;
use std::mem::offset_of;

/// The most values that one block may record.
pub const MAX_PROBES: usize = 256;

/// Everything that copied code addresses. It is a static so that RIP-relative operands reach it.
#[repr(C)]
pub struct Cpu {
    /// In the order of their encoding: rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8 to r15.
    pub registers: [Cell<u64>; 16],
    pub flags: Cell<u64>,
    pub probes: [Cell<u64>; MAX_PROBES],
    xmm: [Cell<u128>; 16],
    tracer_stack: Cell<u64>,
    code: Cell<u64>,
}

// SAFETY: only the one `Stepper` uses `CPU`, and it is not `Send`.
unsafe impl Sync for Cpu {}

// SAFETY: all fields are integers.
pub static CPU: Cpu = unsafe { std::mem::zeroed() };

macro_rules! for_each_register {
    ($line:literal) => {
        concat!(
            ".set .Lslot, 0\n",
            ".irp name, rax,rcx,rdx,rbx,rsp,rbp,rsi,rdi,r8,r9,r10,r11,r12,r13,r14,r15\n",
            $line,
            "\n.set .Lslot, .Lslot + 8\n.endr"
        )
    };
}

/// Loads the registers from `CPU` and runs `code`, until that jumps to `leave`.
///
/// Of the vector state only xmm0-15 is swapped, with SSE moves, which keep the upper halves. The
/// tracer is baseline x86-64 code and cannot touch the rest, but the C library can: calls that may
/// reach it go through `preserving_vectors`.
///
/// # Safety
///
/// `code` must be sound to run with the registers in `CPU`, and must end by jumping to `leave`.
#[unsafe(naked)]
pub unsafe extern "sysv64" fn enter(code: u64) {
    naked_asm!(
        ".irp name, rbx,rbp,r12,r13,r14,r15",
        r"push \name",
        ".endr",
        "mov [rip + {cpu} + {tracer_stack}], rsp",
        "mov [rip + {cpu} + {code}], rdi",
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
        r"movups xmm\n, [rip + {cpu} + {xmm} + 16 * \n]",
        ".endr",
        "push qword ptr [rip + {cpu} + {flags}]",
        "popfq",
        for_each_register!(r"mov \name, [rip + {cpu} + .Lslot]"),
        "jmp [rip + {cpu} + {code}]",
        cpu = sym CPU,
        flags = const offset_of!(Cpu, flags),
        xmm = const offset_of!(Cpu, xmm),
        tracer_stack = const offset_of!(Cpu, tracer_stack),
        code = const offset_of!(Cpu, code),
    )
}

/// Stores the registers in `CPU` and returns from `enter`.
///
/// # Safety
///
/// Only code that was started by `enter` may jump here, and nothing may call it.
#[unsafe(naked)]
pub unsafe extern "sysv64" fn leave() {
    naked_asm!(
        for_each_register!(r"mov [rip + {cpu} + .Lslot], \name"),
        "mov rsp, [rip + {cpu} + {tracer_stack}]",
        "pushfq",
        "pop qword ptr [rip + {cpu} + {flags}]",
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
        r"movups [rip + {cpu} + {xmm} + 16 * \n], xmm\n",
        ".endr",
        ".irp name, r15,r14,r13,r12,rbp,rbx",
        r"pop \name",
        ".endr",
        "ret",
        cpu = sym CPU,
        flags = const offset_of!(Cpu, flags),
        xmm = const offset_of!(Cpu, xmm),
        tracer_stack = const offset_of!(Cpu, tracer_stack),
    )
}

/// Runs `work` between two blocks, keeping the traced call's AVX and AVX-512 registers.
#[cold]
pub fn preserving_vectors<T>(work: impl FnOnce() -> T) -> T {
    /// The XSAVE components for AVX, the mask registers and the two parts of AVX-512.
    const COMPONENTS: u32 = 0b1110_0100;
    #[repr(align(64))]
    struct Area([u8; 4096]);
    // XRSTOR wants a zeroed header. Zeroing it here could itself call the C library.
    thread_local!(static AREA: Cell<Area> = const { Cell::new(Area([0; 4096])) });

    // SAFETY: `Stepper::take` checked for XSAVE. The area is aligned, large enough for these
    // components, and not in use, because `work` never comes back here.
    let area = unsafe {
        let area = AREA.with(|area| &raw mut (*area.as_ptr()).0);
        asm!("xsave64 [{}]", in(reg) area, in("eax") COMPONENTS, in("edx") 0);
        area
    };
    let result = work();
    // SAFETY: the area holds what XSAVE wrote, and the registers that change are declared.
    unsafe {
        asm!("xrstor64 [{}]", in(reg) area, in("eax") COMPONENTS, in("edx") 0, clobber_abi("C"));
    }
    result
}
