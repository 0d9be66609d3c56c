//! Building with Cargo, and finding what it built.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::tool::{Run, root, work_dir};

pub const X86_64_LINUX: &str = "x86_64-unknown-linux-gnu";

/// Cargo at the root of the workspace.
pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(root());
    command
}

/// A release build of statically linked x86-64 executables, which run in every emulator.
pub fn static_release(subcommand: &str, opt_level: &str) -> Result<Command> {
    let mut command = cargo();
    command
        .args([subcommand, "--quiet", "--release", "--target", X86_64_LINUX, "--target-dir"])
        .arg(work_dir("static")?)
        // The tracer's decoder is not under test, and is slow to build again at each level.
        .arg("--config=profile.release.package.iced-x86.opt-level=2")
        .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", opt_level)
        .env("RUSTFLAGS", "-C target-feature=+crt-static");
    Ok(command)
}

/// The library's unit and integration tests, as static executables.
pub fn library_tests() -> Result<Vec<PathBuf>> {
    executables(static_release("test", "3")?.args(["--no-run", "--tests", "-p", "lanecurve"]))
}

/// Runs a build and returns its executables.
pub fn executables(build: &mut Command) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for line in build.arg("--message-format=json-render-diagnostics").read()?.lines() {
        let message: Value = serde_json::from_str(line)?;
        found.extend(message["executable"].as_str().map(PathBuf::from));
    }
    ensure!(!found.is_empty(), "{build:?} built no executable");
    found.sort();
    Ok(found)
}
