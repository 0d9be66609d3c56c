//! The `openssl` command: key files, `pkeyutl`, and the provider's settings.

use anyhow::{Result, ensure};

use super::release::{Release, Setup};
use crate::support::tool::Run;

pub fn check(release: &Release) -> Result<()> {
    key_files(release)?;
    println!("  genpkey and pkeyutl reach it, and share their files with the default provider");
    settings(release)?;
    println!("  `backend` chooses one, and an unknown one is refused");
    Ok(())
}

fn key_files(release: &Release) -> Result<()> {
    for (setup, name) in [(Setup::Spied, "ours"), (Setup::Stock, "theirs")] {
        release.openssl(setup, &format!("genpkey -algorithm X25519 -out {name}.key")).run()?;
        release.openssl(setup, &format!("pkey -in {name}.key -pubout -out {name}.pub")).run()?;
    }
    let derive = |setup, key: &str, peer: &str| {
        let arguments = format!("pkeyutl -derive -hexdump -inkey {key}.key -peerkey {peer}.pub");
        release.openssl(setup, &arguments).read()
    };
    let expected = derive(Setup::Stock, "ours", "theirs")?;
    for (key, peer) in [("ours", "theirs"), ("theirs", "ours")] {
        ensure!(derive(Setup::Spied, key, peer)? == expected, "pkeyutl derives another secret");
    }
    ensure!(derive(Setup::Stock, "ours", "ours")? != expected, "missed the control: a wrong peer");
    let calls = release.calls()?;
    ensure!(calls == "gdd", "genpkey and pkeyutl made the calls `{calls}`");
    Ok(())
}

fn settings(release: &Release) -> Result<()> {
    let list = |backend: &str| {
        let mut list = release.openssl(Setup::Guide, "list -providers -verbose");
        let output = release.with_setting(&mut list, &format!("backend = {backend}"))?.attempt()?;
        anyhow::Ok(String::from_utf8([output.stdout, output.stderr].concat())?)
    };
    let chosen = list("portable32")?;
    ensure!(chosen.contains("build info: X25519 on portable32"), "{chosen}");
    let refused = list("abacus")?;
    ensure!(
        refused.contains("backend abacus: there is no such") && !refused.contains("X25519 on"),
        "{refused}"
    );
    Ok(())
}
