//! Checks and generators that need more than `cargo test`.

mod bochs;
mod cargo;
mod tool;

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Run the library's tests on an emulated CPU with AVX-512 IFMA
    Bochs(bochs::Options),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bochs(options) => bochs::main(options),
    }
}
