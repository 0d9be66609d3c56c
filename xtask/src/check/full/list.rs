//! The list of checks: what each runs, what it needs, and which files it answers for.

pub struct Check {
    pub name: &'static str,
    pub lane: Lane,
    pub gate: Gate,
    /// Command lines of `cargo` or `xtask`.
    pub steps: &'static [&'static str],
    /// What `--long` runs in their place, if it differs.
    pub long: &'static [&'static str],
    /// Debian packages.
    pub needs: &'static [&'static str],
}

/// The checks of a lane build in one directory, so they run in turn. Lanes run side by side.
#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    Host,
    Static,
    Cross,
    Projects,
}

/// When `.ci/run` runs a check.
#[derive(Clone, Copy, PartialEq)]
pub enum Gate {
    /// The script calls these steps itself.
    Script,
    Always,
    /// When a file whose path contains one of these differs from when the check last passed.
    /// Paths start with `^/`, which stands for the root of the workspace.
    Changes(&'static [&'static str]),
}

use Gate::{Always, Changes, Script};
use Lane::{Cross, Host, Projects, Static};

const fn check(
    name: &'static str,
    lane: Lane,
    gate: Gate,
    steps: &'static [&'static str],
) -> Check {
    Check { name, lane, gate, steps, long: &[], needs: &[] }
}

impl Check {
    const fn long(self, long: &'static [&'static str]) -> Self {
        Self { long, ..self }
    }

    const fn needs(self, needs: &'static [&'static str]) -> Self {
        Self { needs, ..self }
    }
}

const AARCH64: &str = "qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross";
const ARMV7: &str = "qemu-user gcc-arm-linux-gnueabihf libc6-dev-armhf-cross";
const POWERPC64: &str = "qemu-user gcc-powerpc64-linux-gnu libc6-dev-ppc64-cross";
const BOCHS: &str = "binutils bochs bochs-term bochsbios vgabios";
const SPU_TOOLS: &str = "binutils-source bison flex make xz-utils";
const POSTGRES: &str = "openssl postgresql";

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    check("fmt", Host, Script, &["cargo fmt --check"]),
    check("clippy", Host, Script, &["cargo clippy --workspace --all-targets -- -D warnings"]),
    check("check", Host, Script, &["cargo check --workspace"]),
    check("test", Host, Script, &["cargo test"]),
    check("sources", Host, Always, &[
        "cargo fmt --manifest-path crates/peers/Cargo.toml --check",
        "xtask layers", "xtask tables --check", "xtask chart --check",
    ]),
    check("docs", Host, Always, &[
        "cargo doc --no-deps -p lanecurve -p lanecurve-rsa -p lanecurve-rustls -p testkit \
         --features=testkit/everything --config=build.rustdocflags=['-Dwarnings']",
    ]),
    check("example", Host, Always, &["xtask example"]),
    check("interop", Host, Changes(&[
        "/src/key_file/", "/crates/capi/", "/crates/cli/src/", "/crates/rustls/", "/check/interop",
    ]), &["xtask interop"])
        .needs(&["binutils libsodium-dev openssl wireguard-tools"]),
    check("tls", Host, Changes(&["/crates/rustls/", "/check/tls", "/check/interop/tls"]), &["xtask tls"]),
    check("batcher", Host, Changes(&["/crates/batcher/", "/src/keys/"]),
        &["cargo test --quiet --release -p lanecurve-batcher --test callers"]),
    check("rsa", Host, Changes(&["/crates/rsa/", "modular"]), &[
        "cargo test -p lanecurve-rsa --test openssl -- --ignored",
        "cargo test --quiet --release -p lanecurve-rsa --test stack",
    ])
        .needs(&["openssl"]),
    check("postgres", Host, Changes(&["/crates/rho/", "/cli/src/rho/", "/cli/tests/rho/", "/check/postgres"]),
        &["xtask postgres"])
        .needs(&[POSTGRES]),
    check("slurm", Host, Changes(&["/crates/rho/", "/cli/src/rho/", "/scripts/slurm/", "/check/slurm"]),
        &["xtask slurm"])
        .needs(&[POSTGRES, "munge slurm-client slurmctld slurmd"]),
    check("no-defaults", Host, Changes(&["/src/backend/dispatch/", "/src/x25519/", "/src/kummer/", "/tests/exchange/"]),
        &["cargo test-exchange --no-default-features"]),
    check("cell", Host, Changes(&["/cell", "/asm/spu/", "/crates/spu-sim/", "/dispatch/modular"]),
        &["xtask cell test --only host"])
        .long(&["xtask cell test --only host --long"])
        .needs(&[SPU_TOOLS]),
    check("features", Host, Changes(&["^/src/", "^/build", "Cargo.toml", "/check/features"]),
        &["xtask features", "cargo check -p lanecurve-cli --no-default-features"])
        .needs(&[SPU_TOOLS]),
    check("oldest-rust", Host, Changes(&[
        "^/src/", "^/build", "^/Cargo.", "/crates/capi/src/", "/crates/cli/src/", "/crates/rho/src/",
        "/crates/rustls/src/", "/crates/spu-sim/src/", "/check/oldest_rust",
    ]), &["xtask oldest-rust"])
        .needs(&[SPU_TOOLS]),

    check("valgrind", Static, Always, &["xtask valgrind --opt-level 3"]).needs(&["valgrind"]),
    check("trace", Static, Always, &["xtask trace --opt-level 3 --only host"]),
    check("opcodes", Static, Always, &["xtask opcodes"]),
    check("cases", Static, Changes(&["^/src/", "/crates/checks/src/cases", "/check/cases"]), &["xtask cases"]),
    check("secrets", Static, Changes(&[
        "/src/keys/", "/src/key_file/", "/dispatch/guard", "/registers", "/crates/capi/src/", "/crates/rustls/src/",
        "/cli/src/keys", "/cli/src/files", "/cli/src/mult", "/cli/src/lines", "/crates/layer-checks/", "/check/secrets",
    ]), &["xtask secrets"])
        .needs(&["gdb qemu-user"]),
    check("fallback", Static, Always, &["xtask fallback"]).needs(&["qemu-user"]),
    check("release", Static, Changes(&["^/src/", "^/tests/", "/check/release"]), &["xtask release"]),
    check("abi", Static, Changes(&["/arch/x86_64/", "doubles", "/registers", "/rounding", "/check/abi"]),
        &["xtask abi"])
        .needs(&[BOCHS]),
    check("bochs", Static, Changes(&["avx512", "ifma", "zmm", "gfni", "eight_lanes", "x86_64/scheduled", "asm/x86_64", "/check/bochs"]),
        &["xtask bochs", "xtask trace --opt-level 3 --only bochs", "xtask opcodes --bochs"])
        .long(&["xtask bochs --cases 16 --long --timeout 14400", "xtask trace --only bochs", "xtask opcodes --bochs"])
        .needs(&[BOCHS]),
    check("opt-levels", Static, Changes(&[
        "/backend/word/", "/backend/lanes/", "/backend/arith/", "/backend/formulas/", "/arch/x86_64/",
        "/backend/dispatch/", "/crates/checks/",
    ]), &["xtask valgrind --opt-level s", "xtask trace --opt-level s --only host", "xtask leftovers s"])
        .long(&[
            "xtask valgrind --opt-level s --opt-level 1",
            "xtask trace --opt-level s --opt-level 1 --only host",
            "xtask leftovers s", "xtask leftovers 2", "xtask leftovers z",
        ])
        .needs(&["valgrind"]),

    check("aarch64", Cross, Always, &["xtask cross --target aarch64-unknown-linux-gnu"])
        .long(&["xtask cross --target aarch64-unknown-linux-gnu --cases 64 --long"])
        .needs(&[AARCH64]),
    check("armv7", Cross, Changes(&["/armv7", "^/asm/routine.h", "^/build/arm", "/auxiliary_vector", "/backend/word/"]),
        &["xtask cross --target armv7-unknown-linux-gnueabihf"])
        .long(&["xtask cross --target armv7-unknown-linux-gnueabihf --cases 64 --long"])
        .needs(&[ARMV7]),
    check("arm", Cross, Changes(&[
        "/armv7", "/aarch64", "^/asm/routine.h", "^/build/a", "/backend/word/", "/backend/lanes/",
        "/backend/arith/", "/backend/formulas/", "/backend/dispatch/", "/check/arm",
    ]), &["xtask arm --opt-level 3"])
        .long(&["xtask arm"])
        .needs(&[ARMV7, AARCH64, "binutils llvm-22"]),
    check("arm-model", Cross, Changes(&["^/asm/armv7/", "^/asm/aarch64/", "/xtask/src/model"]),
        &["xtask arm-model"])
        .needs(&[ARMV7, AARCH64, "llvm-22"]),
    check("powerpc64", Cross, Changes(&["/backend/word/", "/backend/lanes/", "/arch/portable", "/check/cross"]),
        &["xtask cross --target powerpc64-unknown-linux-gnu"])
        .long(&["xtask cross --target powerpc64-unknown-linux-gnu --cases 64 --long"])
        .needs(&[POWERPC64]),
    check("proofs", Cross, Changes(&[
        "/backend/word/", "/backend/arith/", "/lanes/scalar", "/arch/x86_64/adx", "surf127eps", "divsteps",
        "p127_scalar", "/crates/proofs/", "/check/proofs",
    ]), &["cargo test -p lanecurve-proofs", "xtask proofs"])
        .needs(&[ARMV7, AARCH64, "z3"]),
    check("cell-powerpc", Cross, Changes(&["/cell", "/spu-sim/tests/driver/", "/spufs"]),
        &["xtask cell test --only powerpc"])
        .needs(&[SPU_TOOLS, POWERPC64]),

    check("bare-metal", Projects, Changes(&["^/build", "^/Cargo.toml", "/backend/word/", "/backend/dispatch/", "/check/bare_metal"]),
        &["xtask bare-metal"])
        .long(&["xtask bare-metal --long"]),
    check("embedded", Projects, Changes(&[
        "/backend/word/", "/backend/lanes/", "/backend/arith/", "/backend/formulas/", "/src/kummer/",
        "/src/x25519/", "/check/embedded",
    ]), &["xtask embedded"])
        .needs(&["qemu-user"]),
    check("dalek", Projects, Changes(&["/crates/dalek", "^/Cargo.toml", "/src/x25519/", "/check/dalek"]), &["xtask dalek"]),
    check("fuzz", Projects, Changes(&["/src/key_file/", "/cli/src/lines", "/rho/src/curve", "/rho/src/local/", "/fuzz"]),
        &["xtask fuzz"])
        .long(&["xtask fuzz --seconds 300"])
        .needs(&["g++"]),
    check("avr", Projects, Changes(&[
        "/avr", "/backend/word/", "/backend/dispatch/", "/src/keys/", "/src/kummer/", "/src/x25519/",
    ]), &["xtask avr"])
        .long(&["xtask avr --long"])
        .needs(&["avr-libc gcc-avr libelf-dev libsimavr-dev"]),
    check("linking", Projects, Changes(&["^/build", "/arch/x86_64/adx", "/check/linking"]), &["xtask linking"])
        .needs(&["binutils"]),
    check("package", Projects, Changes(&["^/build", "Cargo.toml", "^/README.md", "/check/package"]),
        &["xtask package"])
        .needs(&["git"]),
    check("openssl", Projects, Changes(&["/crates/openssl/", "/crates/rsa/src/", "/guide/openssl.md", "/check/provider"]),
        &["xtask openssl"]),
    check("c-install", Projects, Changes(&["/capi/Cargo.toml", "/capi/include/", "/guide/c.md", "/check/c_install"]),
        &["xtask c-install"])
        .needs(&["binutils cmake make pkg-config"]),
    check("python", Projects, Changes(&["/crates/python/", "/guide/python.md", "/check/python"]),
        &["xtask python"])
        .needs(&["python3-venv"]),
    check("wasm", Projects, Changes(&[
        "^/build", "/backend/word/", "/arch/portable", "/guide/webassembly.md", "/check/wasm",
    ]), &["xtask wasm"]),
];

#[test]
fn the_script_calls_the_steps_that_are_left_to_it() {
    let script = include_str!("../../../../.ci/run");
    for step in CHECKS.iter().filter(|check| check.gate == Script).flat_map(|check| check.steps) {
        assert!(script.lines().any(|line| line == format!("{step} || failed=1")), "{step}");
    }
}
