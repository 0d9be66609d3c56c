//! A small out-of-order model of a Zen 5 core's vector unit, for machines without AVX-512.
//!
//! It knows latencies, four pipes, the dispatch width and the scheduler's size. It always picks
//! the best pipe and never misses a cache, so it is optimistic. It has not been calibrated.

use std::collections::HashMap;

use anyhow::{Result, bail};

const DISPATCH_WIDTH: usize = 6;
const SCHEDULER_ENTRIES: usize = 114;
const STORE_TO_LOAD: usize = 11;
const ITERATIONS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    /// Pipes 0 and 3.
    Multiplier,
    /// Pipes 1 and 2: shifts and permutes.
    Shifter,
    /// Any of the four pipes.
    Adder,
    /// Moves, zeroing and scalar bookkeeping, which take only a dispatch slot.
    Free,
}

pub struct Instruction {
    unit: Unit,
    latency: usize,
    reads: Vec<String>,
    writes: String,
    loads: bool,
    stores: bool,
}

impl Instruction {
    /// Parses a line of `objdump -M intel`.
    pub fn parse(line: &str) -> Result<Self> {
        let line = line.split('#').next().unwrap_or_default().trim();
        let (name, operands) = line.split_once(' ').unwrap_or((line, ""));
        let location = |operand: &str| -> String {
            match operand.split_once('[') {
                Some((_, address)) => format!("[{address}"),
                None => operand.split('{').next().unwrap_or_default().replace(['x', 'y'], "z"),
            }
        };
        let mut reads: Vec<String> = operands.trim().split(',').map(location).collect();
        let writes = reads.remove(0);
        let is = |prefixes: &[&str]| -> bool { prefixes.iter().any(|p| name.starts_with(p)) };
        let masked = operands.contains("{k");

        let zeroes = is(&["vpxor", "vxorps"]) && reads[0] == reads[1];
        let (unit, latency) = match () {
            () if zeroes || !name.starts_with('v') => (Unit::Free, 0),
            () if is(&["vmov", "vpbroadcast", "vbroadcast"]) && !masked => (Unit::Free, 0),
            () if is(&["vpmadd52"]) => (Unit::Multiplier, 4),
            () if is(&["vperm", "vshufi", "vinsert", "valign", "vpbroadcast"]) => {
                (Unit::Shifter, 5)
            }
            () if is(&["vpsll", "vpsrl", "vpsra", "vpshuf", "vpunpck"]) => (Unit::Shifter, 2),
            () if is(&["vpadd", "vpsub", "vpand", "vpor", "vpxor"]) => (Unit::Adder, 2),
            () if is(&["vpternlog", "vpblend", "vmov"]) => (Unit::Adder, 2),
            () => bail!("the model does not know `{line}`"),
        };
        if zeroes || !name.starts_with('v') {
            reads.clear();
        } else if is(&["vpmadd52", "vpternlog", "vpermt2", "vpermi2"])
            || (masked && !operands.contains("{z}"))
        {
            reads.push(writes.clone());
        }
        let (loads, stores) = (reads.iter().any(|r| r.starts_with('[')), writes.starts_with('['));
        let latency = if stores { STORE_TO_LOAD } else { latency };
        Ok(Self { unit, latency, reads, writes, loads, stores })
    }

    pub fn is_multiply(&self) -> bool {
        self.unit == Unit::Multiplier
    }

    pub fn needs_a_pipe(&self) -> bool {
        self.unit != Unit::Free
    }
}

/// What one cycle has given out.
#[derive(Clone, Default)]
struct Cycle {
    multiplies: usize,
    shifts: usize,
    pipes: usize,
    loads: usize,
    stores: usize,
}

impl Cycle {
    fn take(&mut self, instruction: &Instruction) -> bool {
        let after = Self {
            multiplies: self.multiplies + usize::from(instruction.is_multiply()),
            shifts: self.shifts + usize::from(instruction.unit == Unit::Shifter),
            pipes: self.pipes + usize::from(instruction.needs_a_pipe()),
            loads: self.loads + usize::from(instruction.loads),
            stores: self.stores + usize::from(instruction.stores),
        };
        let fits = after.multiplies.max(after.shifts).max(after.loads) <= 2
            && after.pipes <= 4
            && after.stores <= 1;
        if fits {
            *self = after;
        }
        fits
    }
}

/// Cycles an iteration, once the loop has settled. Older instructions get the pipes first.
pub fn cycles(body: &[Instruction]) -> f64 {
    let mut ready: HashMap<&str, usize> = HashMap::new();
    let mut used: Vec<Cycle> = Vec::new();
    // When each instruction in the scheduler will leave it.
    let mut waiting: Vec<usize> = Vec::new();
    let (mut now, mut dispatched, mut last) = (0, 0, 0);
    let mut ends: Vec<usize> = Vec::new();
    for _ in 0..ITERATIONS {
        for instruction in body {
            while dispatched == DISPATCH_WIDTH || waiting.len() == SCHEDULER_ENTRIES {
                (now, dispatched) = (now + 1, 0);
                waiting.retain(|issue| *issue >= now);
            }
            dispatched += 1;
            let inputs = instruction.reads.iter().filter_map(|read| ready.get(read.as_str()));
            let mut issue: usize = inputs.copied().fold(now, usize::max);
            loop {
                used.resize(used.len().max(issue + 1), Cycle::default());
                if used[issue].take(instruction) {
                    break;
                }
                issue += 1;
            }
            if instruction.needs_a_pipe() || instruction.stores {
                waiting.push(issue);
            }
            ready.insert(&instruction.writes, issue + instruction.latency);
            last = last.max(issue + instruction.latency);
        }
        ends.push(last);
    }
    (ends[ITERATIONS - 1] - ends[ITERATIONS / 2 - 1]) as f64 / (ITERATIONS / 2) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn model(lines: &[&str], copies: usize) -> f64 {
        let lines = lines.iter().cycle().take(copies * lines.len());
        cycles(&lines.map(|line| Instruction::parse(line).unwrap()).collect::<Vec<_>>())
    }

    #[test]
    fn chains_cost_their_latency_and_independent_work_its_throughput() {
        assert_eq!(model(&["vpmadd52luq zmm0,zmm1,zmm2"], 10), 40.0);
        assert_eq!(model(&["vpaddq zmm0,zmm0,zmm2", "vpermq zmm0,zmm3,zmm0"], 10), 70.0);
        assert_eq!(model(&["vpaddq zmm0,zmm1,zmm2"], 40), 10.0);
        assert_eq!(model(&["vpxor xmm0,xmm0,xmm0", "vpmadd52luq zmm0,zmm1,zmm2"], 40), 20.0);
        let spill = ["vmovdqa64 ZMMWORD PTR [rsp],zmm0", "vpaddq zmm0,zmm1,ZMMWORD PTR [rsp]"];
        assert_eq!(model(&spill, 1), 13.0);
        assert!(Instruction::parse("vdivpd zmm0,zmm1,zmm2").is_err());
    }
}
