//! What users build compiles with the `rust-version` that it declares.

use anyhow::Result;

use crate::check::cell;
use crate::support::sysroot::cargo_of;
use crate::support::tool::{Run, require, root, work_dir};

const VERSION: &str = env!("CARGO_PKG_RUST_VERSION");
const PACKAGES: [&str; 5] =
    ["lanecurve", "lanecurve-batcher", "lanecurve-capi", "lanecurve-cli", "lanecurve-rsa"];

pub fn check() -> Result<()> {
    cell::provide_assembler()?;
    let dir = work_dir("oldest-rust")?;
    let toolchain = dir.join(VERSION);
    if !toolchain.join("bin/cargo").exists() {
        require("micromamba", "none; it comes from conda-forge")?
            .args(["create", "--yes", "--quiet", "--channel=conda-forge", "--prefix"])
            .arg(&toolchain)
            .arg(format!("rust={VERSION}"))
            .run()?;
    }
    let check = |packages: &[&str], features: &str| -> Result<()> {
        cargo_of(&toolchain)
            .args(["check", "--quiet", "--locked", features, "--target-dir"])
            .arg(dir.join("target"))
            .args(packages.iter().map(|package| format!("--package={package}")))
            .current_dir(root())
            .run()?;
        println!("Rust {VERSION} accepts {}", packages.join(", "));
        Ok(())
    };
    check(&PACKAGES, "--all-features")?;
    // Its other feature is for tests, and would spend minutes on aws-lc's C.
    check(&["lanecurve-rustls"], "--features=ml-kem")
}
