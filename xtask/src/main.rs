//! Checks and generators that need more than `cargo test`. docs/checks.md describes the checks.

mod bochs;
mod cargo;
mod suite;
mod tables;
mod tool;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Run the library's tests on an emulated CPU with AVX-512 IFMA
    Bochs(bochs::Options),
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
        Task::Tables { check } => tables::run(check),
    }
}
