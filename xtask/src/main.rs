//! Checks and generators that need more than `cargo test`.

use clap::Parser;

#[derive(Parser)]
enum Task {}

fn main() {
    Task::parse();
}
