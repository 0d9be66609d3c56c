//! Probes of the compiled library on x86-64 Linux. `cargo xtask` builds this program statically
//! and runs it in the surroundings that each probe needs; docs/checks.md describes them.

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
fn main() -> anyhow::Result<()> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    lanecurve_checks::run(&args.iter().map(String::as_str).collect::<Vec<_>>())
}

#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
fn main() -> anyhow::Result<()> {
    anyhow::bail!("these probes need x86-64 Linux")
}
