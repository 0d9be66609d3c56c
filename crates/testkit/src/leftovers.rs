//! Finds what a call leaves of a secret in the registers and on the dead stack.

use std::hint::black_box;

const WORD: usize = size_of::<usize>();
/// Unoptimised kernels have large frames, and batches of large moduli much scratch.
const STACK_WORDS: usize = (512 << 10) / WORD;

/// The words that depend on the secret.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Residue {
    pub in_registers: usize,
    pub on_stack: usize,
    /// How far below the caller the last of those lies, in bytes.
    pub deepest: usize,
}

impl Residue {
    pub const NONE: Self = Self { in_registers: 0, on_stack: 0, deepest: 0 };
}

/// Whether this architecture's registers are cleared, and looked at here.
pub const SEES_REGISTERS: bool =
    cfg!(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "arm"));

/// Runs `call` on a secret, on another, and on the first again. A word counts if it follows suit,
/// so a limb or a masked copy is found as surely as the bytes themselves.
///
/// `secret` makes a secret from a seed. What `call` returns is still alive when the search is made.
pub fn residue<S, R>(secret: impl Fn(u8) -> S, mut call: impl FnMut(&mut S) -> R) -> Residue {
    /// Keeps the seed out of the registers that the call will save on the stack.
    #[inline(never)]
    fn plant<S>(slot: &mut S, secret: &dyn Fn(u8) -> S, run: usize) {
        *slot = secret(black_box([0x11, 0x6b, 0xd2, 0x6b])[run]);
    }

    let mut slot = Box::new(secret(1));
    let mut runs: [Snapshot; 4] = std::array::from_fn(|_| Snapshot {
        registers: Box::new(Registers([0; _])),
        stack: vec![0; STACK_WORDS],
    });
    // The first run may bind library symbols.
    for (run, snapshot) in runs.iter_mut().enumerate() {
        plant(&mut *slot, &secret, run);
        observe(&mut call, &mut *slot, snapshot);
    }
    let secret_places = |words: fn(&Snapshot) -> &[usize]| -> Vec<usize> {
        let [_, first, other, again] = runs.each_ref().map(words);
        (0..first.len()).filter(|&at| first[at] == again[at] && first[at] != other[at]).collect()
    };
    let on_stack = secret_places(|snapshot| &snapshot.stack);
    Residue {
        in_registers: secret_places(|snapshot| &snapshot.registers.0).len(),
        on_stack: on_stack.len(),
        deepest: on_stack.first().map_or(0, |at| (STACK_WORDS - at) * WORD),
    }
}

struct Snapshot {
    registers: Box<Registers>,
    /// Deepest word first.
    stack: Vec<usize>,
}

#[inline(never)]
fn observe<S, R>(call: &mut dyn FnMut(&mut S) -> R, secret: &mut S, snapshot: &mut Snapshot) {
    #[inline(never)]
    fn paint() -> usize {
        let mut area = [0usize; STACK_WORDS];
        black_box(&mut area).as_ptr().expose_provenance()
    }

    let (registers, stack) = (&raw mut *snapshot.registers, snapshot.stack.as_mut_ptr());
    let area: *const usize = std::ptr::with_exposed_provenance(paint());
    let result = black_box(call)(secret);
    // SAFETY: both buffers are large enough. Reading the area is outside Rust's rules on purpose,
    // but it is this thread's mapped stack.
    unsafe {
        Registers::save(registers);
        for at in (0..STACK_WORDS).rev() {
            stack.add(at).write(area.add(at).read_volatile());
        }
    }
    black_box(&result);
}

#[repr(C, align(64))]
struct Registers([usize; 4096 / WORD]);

impl Registers {
    /// Stores those that a call need not preserve.
    #[inline(always)]
    #[allow(unused_variables, reason = "see `SEES_REGISTERS`")]
    unsafe fn save(to: *mut Self) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: XSAVE runs only if CPUID says so, and writes under 3072 bytes for these parts.
        unsafe {
            std::arch::asm!(
                ".set .Lplace, 3072",
                ".irp name, rax,rcx,rdx,rsi,rdi,r8,r9,r10,r11",
                r"mov [r12 + .Lplace], \name",
                ".set .Lplace, .Lplace + 8",
                ".endr",
                "fxsave64 [r12]",
                "mov rsi, rbx", "mov eax, 1", "cpuid", "mov rbx, rsi",
                "bt ecx, 27", "jnc 2f",
                "mov eax, 0xe6", "xor edx, edx", "xsave64 [r12]",
                // This says which parts are in use, and changes when the thread is interrupted.
                "mov [r12 + 512], rdx",
                "2:",
                in("r12") to,
                clobber_abi("sysv64"),
            );
        }
        #[cfg(target_arch = "aarch64")]
        // SAFETY: writes 664 bytes.
        unsafe {
            std::arch::asm!(
                ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18",
                r"str x\n, [x20, #512 + 8 * \n]",
                ".endr",
                ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
                r"str q\n, [x20, #16 * \n]",
                ".endr",
                in("x20") to,
            );
        }
        #[cfg(target_arch = "arm")]
        // SAFETY: writes 84 bytes. The tests' only 32-bit Arm target has hardware floating point.
        unsafe {
            std::arch::asm!("stm r4!, {{r0-r3, r12}}", "vstm r4, {{d0-d7}}", inout("r4") to => _);
        }
    }
}
