//! Modelled cycles for the main loop of each AVX-512 IFMA kernel, from the compiled code.

use anyhow::{Context, Result, ensure};

use crate::pipeline::{self, Instruction};
use crate::{cargo, tool};

/// The first loop that multiplies: the ladder step, or the addition of one table entry.
fn main_loop(function: &str) -> Result<Vec<Instruction>> {
    let lines: Vec<(&str, &str)> =
        function.lines().filter_map(|line| line.trim().split_once(":\t")).collect();
    let mut loops: Vec<Vec<&str>> = Vec::new();
    for (end, (_, text)) in lines.iter().enumerate().filter(|(_, line)| line.1.starts_with('j')) {
        let target = text.split_whitespace().nth(1);
        if let Some(start) = lines[..end].iter().position(|(address, _)| Some(*address) == target) {
            loops.push(lines[start..end].iter().map(|(_, text)| *text).collect());
        }
    }
    let multiplies =
        |body: &[&str]| -> usize { body.iter().filter(|t| t.contains("madd52")).count() };
    let body = loops.iter().find(|body| multiplies(body) > 50).context("no main loop")?;
    body.iter().map(|line| Instruction::parse(line)).collect()
}

pub fn run() -> Result<()> {
    let mut build = cargo::cargo();
    build.args(["build", "--release", "--package", "lanecurve-cli"]);
    let listing = tool::require("objdump", "binutils")?
        .args(["--disassemble", "--demangle", "--no-show-raw-insn", "-Mintel"])
        .args(cargo::executables(&mut build)?)
        .output()?;
    let listing = String::from_utf8(listing.stdout)?;
    let mut rows: Vec<String> = Vec::new();
    for function in listing.split("\n\n") {
        let title = function.lines().next().unwrap_or_default();
        let Some((_, name)) = title.split_once("x86_64::").filter(|_| title.contains("_IFMA::"))
        else {
            continue;
        };
        let body = main_loop(function).with_context(|| title.to_owned())?;
        let count =
            |test: fn(&Instruction) -> bool| -> usize { body.iter().filter(|i| test(i)).count() };
        let (pipes, multiplies) =
            (count(Instruction::needs_a_pipe), count(Instruction::is_multiply));
        let (name, cycles) = (name.trim_end_matches(">:"), pipeline::cycles(&body));
        rows.push(format!("| {name} | {} | {pipes} | {multiplies} | {cycles:.0} |", body.len()));
    }
    ensure!(!rows.is_empty(), "the executable has no IFMA kernels");
    rows.sort();
    println!("| Kernel | Instructions | Vector operations | Multiplies | Modelled cycles |");
    println!("|---|--:|--:|--:|--:|\n{}", rows.join("\n"));
    Ok(())
}
