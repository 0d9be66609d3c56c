//! Checks and generators that need more than `cargo test`.

mod bochs;
mod cargo;
mod tables;
mod tool;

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

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bochs(options) => bochs::main(options),
        Task::Tables { check } => tables::run(check),
    }
}
