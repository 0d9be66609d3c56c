//! The kernels' modelled cycles, beside the figures of the papers.

use lanecurve::ecc2k130::{Backend, Instance, Parameters};
use lanecurve::internals::arch::cell::images::{rho_normal, rho_polynomial, rho_tables, x25519};
use lanecurve::internals::arch::cell::{Image, Machine, Walk};
use lanecurve::internals::ecc2k130 as internals;
use lanecurve_rsa::{Hash, PrivateKey, Scheme};
use lanecurve_spu_sim::{MainMemory, Profile, Simulator, Spu};

/// Walks in a bitsliced record.
const RECORD: usize = 128;
/// Products that X25519 computes side by side, and walks in a group of the table kernel.
const FOUR: f64 = 4.0;

/// The cycles and the profile of `work`, after a first round has created its context.
fn profiled<W: FnMut()>(prepare: impl FnOnce(&'static Machine) -> W) -> (f64, Profile) {
    let simulator = Simulator::new(1);
    let machine = simulator.machine();
    let mut work = prepare(machine);
    work();
    let before = simulator.counts();
    simulator.inspect(Spu::start_profile);
    work();
    assert_eq!(machine.faults(), 0);
    let profile = simulator.inspect(Spu::take_profile).remove(0).expect("it was started");
    ((simulator.counts() - before).cycles as f64, profile)
}

/// The mean cycles of a pass from one label to another.
fn pass(profile: &Profile, start: u32, end: u32) -> f64 {
    profile.within(start..end).cycles as f64 / profile.within(start..start + 4).instructions as f64
}

fn exchanges(count: usize) -> (f64, Profile) {
    profiled(|machine| {
        let (inputs, mut out) = (vec![[9; 32]; count], vec![[0; 32]; count]);
        move || machine.x25519().x25519_batch(&inputs, &inputs, &mut out).expect("equal lengths")
    })
}

fn print_x25519() {
    use x25519::*;
    let ((one, single), (four, group)) = (exchanges(1), exchanges(4));
    println!("| X25519 | Modelled cycles | Costigan and Schwabe |\n|---|--:|--:|");
    for (what, cycles, theirs) in [
        ("One, bytes to bytes", one, "697080"),
        ("Each of four", four / FOUR, ""),
        ("Ladder step of one", pass(&single, SINGLE_STEP, SINGLE_STEP_END), "2433"),
        ("Ladder step, each of four", pass(&group, GROUP_STEP, GROUP_STEP_END) / FOUR, ""),
        ("Product, each of four", pass(&group, MULTIPLICATION, MULTIPLICATION_END) / FOUR, ""),
        ("Square, each of four", pass(&group, SQUARING, SQUARING_END) / FOUR, ""),
    ] {
        println!("| {what} | {cycles:.0} | {theirs} |");
    }
}

fn print_rsa() {
    println!("| RSA signature | Modelled cycles | SPEED 2007 |\n|---|--:|--:|");
    for (file, theirs) in [
        (&include_bytes!("../../rsa/tests/signing/keys/2048.pem")[..], ""),
        (include_bytes!("../tests/modular/keys/4096.pem"), "215159632"),
    ] {
        let simulator = Simulator::new(1);
        let machine = simulator.machine();
        let key = PrivateKey::from_key_file_on(file, machine.modular()).expect("the key is valid");
        let before = simulator.counts();
        key.sign(Scheme::Pss(Hash::Sha256), b"message").expect("the signature is right");
        assert_eq!(machine.faults(), 0);
        println!("| {} bits | {} | {theirs} |", key.bits(), (simulator.counts() - before).cycles);
    }
}

/// The cycles for each walk in a step of so many.
fn iteration(curve: &Instance, walk: Walk, width: usize) -> (f64, Profile) {
    let portable = Backend::by_name("portable").expect("it is in every build");
    let mut trail = internals::batch(curve, portable, 1).expect("it serves every field");
    let (cycles, profile) = profiled(|machine| {
        let mut batch = internals::batch(curve, machine.rho(walk), width).expect("m is 131");
        assert_eq!(batch.width(), width);
        // Only the table walk could tell different points from equal ones.
        for slot in 0..width.min(512) {
            trail.step(&mut Vec::new());
            batch.set(slot, trail.get(0));
        }
        move || batch.step(&mut Vec::new())
    });
    (cycles / width as f64, profile)
}

/// The cycles for each walk of some calls, such as `add base power raised`, to a bitsliced kernel.
fn calls(image: &Image, times: u32, calls: &[&str]) -> f64 {
    // The registers are those of `asm/spu/rho_layout.inc`.
    let mut spu = Spu::new(image.bytes).expect("the kernel fits");
    for call in calls {
        let mut names = call.split(' ');
        spu.jump(image.symbol(names.next().expect("a routine")));
        for (register, name) in
            (2..).zip(names).chain([(0, "exit"), (8, "exit"), (1, "spill_area")])
        {
            spu.registers[register] = [image.symbol(name); 4];
        }
        spu.registers[11] = [times; 4];
        spu.run(MainMemory::none()).expect("the routine runs");
    }
    spu.counts().cycles as f64 / RECORD as f64
}

fn print_walks(curve: &Instance) {
    println!("| Rho iteration | Batch | Modelled cycles | Bos et al. |\n|---|--:|--:|--:|");
    for (name, walk, walks, batches) in [
        ("Bitsliced, normal basis", Walk::Normal, RECORD, [(512, "745.5"), (14, "788.6")]),
        ("Bitsliced, polynomial basis", Walk::Polynomial, RECORD, [(512, ""), (12, "889.4")]),
        ("Tables", Walk::Tables, 1, [(512, ""), (256, "1148")]),
    ] {
        for (batch, theirs) in batches {
            let cycles = iteration(curve, walk, batch * walks).0;
            println!("| {name} | {batch} × {walks} | {cycles:.1} | {theirs} |");
        }
    }
}

fn print_operations(curve: &Instance) {
    use rho_tables::*;
    const MULTIPLY: [&str; 4] = [
        "to_operand base chain",
        "to_operand power first_operand",
        "multiply chain first_operand",
        "next_y product zero zero raised",
    ];
    let profile = iteration(curve, Walk::Tables, 256).1;
    let table = |start: u32, end: u32| Some(pass(&profile, start, end) / FOUR);
    let chain =
        [INVERSION..BACKWARD, SQUARING..MULTIPLICATION_END].map(|part| profile.within(part));
    let inversion = Some((chain[0] + chain[1]).cycles as f64 / FOUR);
    let bitsliced = |times: u32, list: &[&str]| {
        [&rho_polynomial::IMAGE, &rho_normal::IMAGE].map(|image| Some(calls(image, times, list)))
    };
    let square = |times: u32| bitsliced(times, &["frobenius base raised"]);
    let product = table(MULTIPLICATION, MULTIPLICATION_END);

    println!("| Each element: modelled (Bos et al.) | Tables | Polynomial basis | Normal basis |");
    println!("|---|--:|--:|--:|");
    for (what, tables, [polynomial, normal], theirs) in [
        ("Square", table(SQUARING, M_SQUARING), square(1), [34.0, 3.164, 2.563]),
        ("8 squares", table(M_SQUARING, MULTIPLICATION), square(8), [96.0, 25.312, 2.563]),
        ("Multiply", product, bitsliced(1, &MULTIPLY), [149.0, 117.914, 130.102]),
        ("Add", None, bitsliced(1, &["add base power raised"]), [2.0, 3.844, 3.844]),
        ("Invert", inversion, bitsliced(1, &["invert"]), [3784.0, 1354.102, 1063.531]),
        ("Normal weight", None, bitsliced(1, &["weigh base zero raised"]), [100.0, 35.875, 6.594]),
    ] {
        print!("| {what} |");
        for (ours, theirs) in [tables, polynomial, normal].into_iter().zip::<[f64; 3]>(theirs) {
            print!(
                " {} ({theirs:.1}) |",
                ours.map_or("inlined".into(), |ours| format!("{ours:.1}"))
            );
        }
        println!();
    }
}

fn main() {
    let parameters = Parameters::built_in("ecc2k-130").expect("it is built in");
    let curve = Instance::new(&parameters).expect("the challenge is valid");
    print_x25519();
    println!();
    print_rsa();
    println!("\nThe rho figures are uncalibrated.\n");
    print_walks(&curve);
    println!();
    print_operations(&curve);
}
