//! The hint erratum: an SPU may hang if it runs 48 instructions straight on from a hinted target.
//!
//! The cure is an `hbrp` among the first 6 of them and another among the first 22, with no hint in
//! a cycle next to an `hbrp`. [`check`] covers the code that direct branches reach, whether or
//! not a test runs it. The simulator also checks every hinted target as it gets there, which
//! covers computed ones.

use std::collections::BTreeMap;

use crate::instruction::Instruction;
use crate::opcodes::{Action, Condition};
use crate::{Cause, Error};

const DANGEROUS_RUN: usize = 48;
const PREFETCHES_WITHIN: [usize; 2] = [6, 22];

fn decode(image: &[u8], pc: u32) -> Option<Instruction> {
    Instruction::decode(u32::from_be_bytes(*image.get(pc as usize..)?.first_chunk()?), pc)
}

/// Checks the code at `target`, which the hinted branch at `branch` leads to.
pub(crate) fn check_target(image: &[u8], mut branch: u32, target: u32) -> Result<(), Cause> {
    let mut prefetches = 0;
    for (index, pc) in (target..).step_by(4).take(DANGEROUS_RUN).enumerate() {
        let Some(instruction) = decode(image, pc) else { break };
        match instruction.action {
            Action::Branch(Condition::Always) | Action::Call | Action::Stop => return Ok(()),
            // Taken or not, a hinted branch ends the run.
            Action::Branch(_) if pc == branch => return Ok(()),
            Action::Hint => branch = instruction.hinted,
            Action::Prefetch if index < PREFETCHES_WITHIN[prefetches] => prefetches += 1,
            _ => {}
        }
        if prefetches == PREFETCHES_WITHIN.len() {
            return Ok(());
        }
    }
    Err(Cause::UnguardedTarget(target))
}

/// The instructions that direct branches reach from `entries`.
fn reachable(image: &[u8], entries: &[u32], enters_calls: bool) -> BTreeMap<u32, Instruction> {
    let (mut code, mut pending) = (BTreeMap::new(), entries.to_vec());
    while let Some(pc) = pending.pop() {
        if code.contains_key(&pc) {
            continue;
        }
        let Some(instruction) = decode(image, pc) else { continue };
        code.insert(pc, instruction);
        let action = instruction.action;
        if matches!(action, Action::Branch(_)) || action == Action::Call && enters_calls {
            pending.extend(instruction.destination());
        }
        if !matches!(action, Action::Branch(Condition::Always) | Action::Stop) {
            pending.push(pc + 4);
        }
    }
    code
}

/// [`check`] for threaded code, where a hinted branch may lead to any of `routines`.
pub fn check_threaded(image: &[u8], routines: &[u32]) -> Result<(), Error> {
    for &pc in routines {
        check_target(image, u32::MAX, pc).map_err(|cause| Error { pc, cause })?;
    }
    check(image, routines)
}

/// Rejects an image that could trip the erratum when it is started at one of `entries`.
pub fn check(image: &[u8], entries: &[u32]) -> Result<(), Error> {
    let code = reachable(image, entries, true);
    let with = |action: Action| code.iter().filter(move |(_, found)| found.action == action);
    let mut indirect = Vec::new();
    for (&pc, hint) in with(Action::Hint) {
        let mut neighbours = code.range((pc & !7).saturating_sub(8)..(pc & !7) + 16);
        if neighbours.any(|(_, neighbour)| neighbour.action == Action::Prefetch) {
            return Err(Error { pc, cause: Cause::HintBesidePrefetch });
        }
        match hint.destination() {
            Some(target) => {
                check_target(image, hint.hinted, target).map_err(|cause| Error { pc, cause })?;
            }
            None => indirect.push(hint.hinted),
        }
    }

    // A call's return point is a hinted target if the callee has a hinted indirect branch.
    let is_return = |pc: &u32| code.get(pc).is_some_and(|found| found.action != Action::Call);
    indirect.retain(is_return);
    let mut hinted_returns: BTreeMap<Option<u32>, Option<u32>> = BTreeMap::new();
    for (&pc, call) in with(Action::Call) {
        let hinted = hinted_returns.entry(call.destination()).or_insert_with_key(|callee| {
            let body = reachable(image, callee.as_slice(), false);
            indirect.iter().copied().find(|branch| body.contains_key(branch))
        });
        if let Some(branch) = *hinted {
            check_target(image, branch, pc + 4).map_err(|cause| Error { pc, cause })?;
        }
    }
    Ok(())
}
