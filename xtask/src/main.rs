//! Checks and generators that need more than `cargo test`. docs/checks.md describes the checks.

mod abi;
mod bochs;
mod cargo;
mod cross;
mod dudect;
mod embedded;
mod fallback;
mod full;
mod linking;
mod model;
mod pipeline;
mod probe;
mod suite;
mod tables;
mod tool;
mod trace;
mod valgrind;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Run the library's tests on an emulated CPU with AVX-512 IFMA
    Bochs(bochs::Options),
    /// Look for branches and addresses that depend on a secret, with Valgrind
    Valgrind(probe::Selection),
    /// Compare instruction and address traces between secrets, and vet each instruction
    Trace(probe::Selection),
    /// Test statistically whether time depends on a secret on this machine
    Dudect(dudect::Options),
    /// Check detection and answers on emulated older CPUs
    Fallback,
    /// Check callee-saved registers and independence of MXCSR
    Abi,
    /// Check stack notes, relocations and symbols, with two versions in one program
    Linking,
    /// Test on big-endian and 32-bit targets, and build for bare metal
    Cross(cross::Options),
    /// Compare control flow between secrets on emulated 32-bit microcontrollers
    Embedded,
    /// Run every check but dudect, with many cases
    Full,
    /// Model the cycles of the AVX-512 IFMA loops on a Zen 5 core
    Model,
    /// Regenerate the table of X25519 base-point multiples
    Tables {
        /// Only compare it with the committed file
        #[arg(long)]
        check: bool,
    },
}

fn main() -> ExitCode {
    let Err(error) = run(Task::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run(task: Task) -> anyhow::Result<()> {
    match task {
        Task::Bochs(options) => bochs::main(options),
        Task::Valgrind(selection) => valgrind::check(&selection),
        Task::Trace(selection) => trace::check(&selection),
        Task::Dudect(options) => dudect::check(options),
        Task::Fallback => fallback::check(),
        Task::Abi => abi::check(),
        Task::Linking => linking::check(),
        Task::Cross(options) => cross::check(&options),
        Task::Embedded => embedded::check(),
        Task::Full => full::check(),
        Task::Model => model::run(),
        Task::Tables { check } => tables::run(check),
    }
}
