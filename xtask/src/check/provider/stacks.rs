//! The provider on small stacks, with each backend that this CPU can run.

use anyhow::{Context, Result, ensure};

use super::release::{Release, Setup};
use crate::support::tool::{Run, root};

const X25519_BACKENDS: [&str; 9] = [
    "avx512ifma",
    "avx512ifma-52",
    "avx512ifma-256",
    "avx2-adx",
    "avx2",
    "adx",
    "neon",
    "portable64",
    "portable32",
];
const RSA_BACKENDS: [&str; 3] = ["avx512ifma", "adx", "portable"];

pub fn check(release: &Release) -> Result<()> {
    release.compile("stacks", &["-rdynamic"])?;
    let x25519 = X25519_BACKENDS.map(|name| (format!("backend = {name}\nrsa = portable"), "2048"));
    let rsa = RSA_BACKENDS.map(|name| (format!("rsa = {name}"), "8192"));
    let (mut runs, mut deepest) = (0, [0_usize; 2]);
    for (setting, key) in x25519.into_iter().chain(rsa) {
        let mut list = release.openssl(Setup::Guide, "list -providers -verbose");
        let listed = release.with_setting(&mut list, &setting)?.attempt()?.stdout;
        if !String::from_utf8(listed)?.contains("X25519 on") {
            continue;
        }
        let mut command = release.command(Setup::Guide, release.path("stacks"));
        command.arg(root().join(format!("crates/rsa/tests/signing/keys/{key}.pem")));
        let depths = release.with_setting(&mut command, &setting)?.read().context(setting)?;
        for (deepest, depth) in deepest.iter_mut().zip(depths.split_whitespace()) {
            *deepest = depth.parse::<usize>()?.max(*deepest);
        }
        runs += 1;
    }
    ensure!(runs >= 2, "not even the portable backends load");
    let [x25519, rsa] = deepest.map(|bytes| bytes.div_ceil(1024));
    println!("  in an async job on {runs} backends, X25519 takes {x25519} KiB and RSA {rsa} KiB");
    Ok(())
}
