//! Steps through a call from one jump to the next.
//!
//! The trap flag costs microseconds for each instruction, and far more in an emulator. So the
//! stepper does as debuggers do at a breakpoint: it runs a copy of the instructions elsewhere, and
//! works out the jumps itself.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail, ensure};
use iced_x86::{ConditionCode, FlowControl, Instruction, OpKind, Register};

use super::block::Block;
use super::cpu::{self, CPU, preserving_vectors};
use crate::case::{Case, Output, Secrets, entry};

pub const MAX_BLOCKS: usize = 1 << 18;
const CODE_BYTES: usize = 32 << 20;
const STACK_BYTES: usize = 1 << 20;
/// The return address of the traced call.
const FINISHED: u64 = 0;

unsafe extern "C" {
    /// The linker puts these before and after the program's code.
    static __ehdr_start: u8;
    static etext: u8;
}

/// Holds the copies. It is a static so that their RIP-relative operands still reach their data.
#[repr(align(4096))]
struct Copies([u8; CODE_BYTES]);
static mut COPIES: Copies = Copies([0; CODE_BYTES]);

pub struct Stepper {
    blocks: Vec<Block>,
    /// For each byte of the program, one more than the number of the block that starts there.
    starts: Vec<u32>,
    unused: *mut [u8],
    stack: Vec<u128>,
}

impl Stepper {
    /// Returns the process's only stepper.
    pub fn take() -> Result<Self> {
        static TAKEN: AtomicBool = AtomicBool::new(false);
        ensure!(!TAKEN.swap(true, Ordering::Relaxed), "there is only one stepper");
        ensure!(cfg!(target_feature = "crt-static"), "tracing needs a static executable");
        ensure!(!cfg!(target_feature = "avx"), "tracing needs a baseline x86-64 build");
        ensure!(is_x86_feature_detected!("avx"), "tracing needs a CPU with AVX and XSAVE");
        let access = libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC;
        // SAFETY: `COPIES` is whole pages, which nothing else uses.
        let unused = unsafe {
            let copies = &raw mut COPIES.0;
            ensure!(libc::mprotect(copies.cast(), CODE_BYTES, access) == 0, "mprotect failed");
            copies
        };
        let starts = vec![0; (&raw const etext).addr() - (&raw const __ehdr_start).addr()];
        Ok(Self { blocks: Vec::new(), starts, unused, stack: vec![0; STACK_BYTES / 16] })
    }

    /// Runs the case, showing `visit` each block and what its probes saw. An error from `visit`
    /// abandons the call.
    pub fn run(
        &mut self,
        case: &Case,
        secrets: &Secrets,
        output: &mut Output,
        mut visit: impl FnMut(&Block, &[Cell<u64>]) -> Result<()>,
    ) -> Result<()> {
        CPU.registers.iter().for_each(|register| register.set(0));
        CPU.flags.set(0);
        register(Register::RDI).set(&raw const *case as u64);
        register(Register::RSI).set(&raw const *secrets as u64);
        register(Register::RDX).set(&raw mut *output as u64);
        register(Register::RSP).set(self.stack.as_mut_ptr_range().end as u64);
        // SAFETY: the registers are now those of a call to `entry` on a stack of its own. From
        // there, copies and `follow` do just what the CPU would do with the original code.
        unsafe {
            push(FINISHED);
            let mut address = entry as *const () as u64;
            while address != FINISHED {
                let block = self.block_at(address)?;
                cpu::enter(block.code);
                visit(block, &CPU.probes[..block.probes.len()])?;
                address = follow(block.last())?;
            }
        }
        Ok(())
    }

    /// # Safety
    ///
    /// If `address` lies in the program, it must be that of an instruction.
    unsafe fn block_at(&mut self, address: u64) -> Result<&Block> {
        let offset = (address as usize).wrapping_sub((&raw const __ehdr_start).addr());
        let start = self.starts.get_mut(offset).context("the call left the program")?;
        if *start == 0 {
            preserving_vectors(|| {
                ensure!(self.blocks.len() < MAX_BLOCKS, "too many blocks");
                // SAFETY: the caller vouches for `address`, and `unused` is the part of `COPIES`
                // that no block occupies.
                unsafe {
                    let code = self.unused.addr() as u64;
                    let (block, copy) = Block::copy(self.blocks.len(), address, code)?;
                    let (place, rest) =
                        (*self.unused).split_at_mut_checked(copy.len()).context("too much code")?;
                    place.copy_from_slice(&copy);
                    self.unused = rest;
                    self.blocks.push(block);
                }
                Ok(())
            })?;
            *start = self.blocks.len() as u32;
        }
        Ok(&self.blocks[*start as usize - 1])
    }
}

fn register(name: Register) -> &'static Cell<u64> {
    &CPU.registers[name.number()]
}

/// # Safety
///
/// The stack pointer in `CPU` must point into the traced call's stack.
unsafe fn push(value: u64) {
    let top = register(Register::RSP);
    top.set(top.get() - 8);
    // SAFETY: as the caller promises.
    unsafe { (top.get() as *mut u64).write(value) };
}

/// Carries out a block's last instruction if it is a jump, and returns the next address.
///
/// # Safety
///
/// `CPU` must hold the registers with which the traced call reaches that jump.
unsafe fn follow(last: &Instruction) -> Result<u64> {
    // SAFETY: these are the memory accesses that the jump itself would make.
    unsafe {
        let target = || match last.op0_kind() {
            OpKind::NearBranch64 => Ok(last.near_branch64()),
            OpKind::Register => Ok(register(last.op0_register()).get()),
            _ => last
                .virtual_address(0, 0, |r, _, _| {
                    Some(if r.is_gpr() { register(r).get() } else { 0 })
                })
                .map(|address| (address as *const u64).read_unaligned())
                .context("unsupported jump"),
        };
        match last.flow_control() {
            FlowControl::Next => Ok(last.next_ip()),
            FlowControl::UnconditionalBranch | FlowControl::IndirectBranch => target(),
            FlowControl::ConditionalBranch if last.is_jcc_short_or_near() => {
                if holds(last.condition_code()) { target() } else { Ok(last.next_ip()) }
            }
            _ if last.is_call_near() || last.is_call_near_indirect() => {
                target().inspect(|_| push(last.next_ip()))
            }
            FlowControl::Return if last.op_count() == 0 => {
                let top = register(Register::RSP);
                Ok((top.replace(top.get() + 8) as *const u64).read())
            }
            _ => bail!("cannot step over `{last}`"),
        }
    }
}

fn holds(condition: ConditionCode) -> bool {
    let flag = |bit: u32| CPU.flags.get() >> bit & 1 == 1;
    let (carry, parity, zero, sign, overflow) = (flag(0), flag(2), flag(6), flag(7), flag(11));
    match condition {
        ConditionCode::None => true,
        ConditionCode::o => overflow,
        ConditionCode::no => !overflow,
        ConditionCode::b => carry,
        ConditionCode::ae => !carry,
        ConditionCode::e => zero,
        ConditionCode::ne => !zero,
        ConditionCode::be => carry || zero,
        ConditionCode::a => !carry && !zero,
        ConditionCode::s => sign,
        ConditionCode::ns => !sign,
        ConditionCode::p => parity,
        ConditionCode::np => !parity,
        ConditionCode::l => sign != overflow,
        ConditionCode::ge => sign == overflow,
        ConditionCode::le => zero || sign != overflow,
        ConditionCode::g => !zero && sign == overflow,
    }
}
