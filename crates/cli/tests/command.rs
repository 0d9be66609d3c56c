//! The command, run as a user runs it.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

const X25519: &str = include_str!("../../../tests/vectors/x25519.txt");
const KUMMER: &str = include_str!("../../../tests/vectors/kummer.txt");

fn spawn(arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lanecurve"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

/// Returns the exit status, stdout and stderr.
fn run(arguments: &[&str], input: impl Into<Vec<u8>>) -> (i32, String, String) {
    let (mut child, input) = (spawn(arguments), input.into());
    let mut stdin = child.stdin.take().unwrap();
    // The command may refuse its input before reading all of it.
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn cases(file: &str) -> impl Iterator<Item = Vec<&str>> {
    file.lines().filter(|line| !line.starts_with('#')).map(|line| line.split(' ').collect())
}

fn success(file: &str) -> (i32, String, String) {
    (0, cases(file).map(|case| format!("{}\n", case[2])).collect(), String::new())
}

#[test]
fn every_listed_backend_passes_the_vectors() {
    let defaults =
        [lanecurve::x25519::Backend::active().name(), lanecurve::kummer::Backend::active().name()];
    for ((scheme, file), default) in
        [("x25519", X25519), ("kummer", KUMMER)].into_iter().zip(defaults)
    {
        let (_, names, _) = run(&["backends", scheme], "");
        assert_eq!(names.lines().next(), Some(default));
        assert_eq!(run(&["mult", scheme], file), success(file));
        for name in names.lines() {
            assert_eq!(run(&["mult", scheme, "--backend", name], file), success(file));
            assert_eq!(run(&["mult", scheme, "--backend", name, "--batch"], file), success(file));
        }
    }
}

#[test]
fn text_as_people_save_it_gives_the_same_results() {
    let plain: String = X25519.lines().take(8).map(|line| format!("{line}\n")).collect();
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let windows = format!("\u{feff}# é\r\n{}", plain.replace('\n', "\r\n"));
    let variants: [Vec<u8>; 10] = [
        windows.clone().into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(&plain, u16::to_le_bytes),
        plain.replace('\n', "\r").into(),
        plain.trim_end().into(),
        plain.to_uppercase().into(),
        plain.replace(' ', " \t ").replace('\n', " \n\n  ").into(),
        cases(&plain)
            .map(|case| format!("0x{} 0X{}# note\n", case[0], case[1]))
            .collect::<String>()
            .into(),
        plain.replace('\n', &format!(" {}\n", "x".repeat(200_000))).into(),
    ];
    for (index, variant) in variants.into_iter().enumerate() {
        assert_eq!(run(&["mult", "x25519"], variant), success(&plain), "variant {index}");
    }
    assert_eq!(run(&["mult", "x25519", "--batch"], ""), success(""));
}

#[test]
fn a_bad_line_is_named_and_the_results_before_it_are_kept() {
    let good = cases(X25519).next().unwrap();
    let (scalar, point) = (good[0], good[1]);
    let bad_lines = [
        (scalar.to_owned(), "the point is missing"),
        (format!("{} {point}", &scalar[1..]), "the scalar has 63 hex digits, not 64"),
        (format!("{scalar} {}", point.repeat(9)), "the point has 576 hex digits, not 64"),
        (format!("{scalar} 09g{}", &point[3..]), "character 3 of the point is not a hex digit"),
        (format!("{scalar},{point}"), "character 65 of the scalar is not a hex digit"),
    ];
    for (line, cause) in bad_lines {
        let input = format!("# title\r\n{scalar} {point}\r\n\r\n{line}\r\n{scalar} {point}\r\n");
        let expected = (1, format!("{}\n", good[2]), format!("lanecurve: line 4: {cause}\n"));
        assert_eq!(run(&["mult", "x25519"], &*input), expected);
        assert_eq!(run(&["mult", "x25519", "--batch"], &*input), expected);
    }
}

#[test]
fn bad_arguments_get_one_line_that_names_the_cause() {
    let causes: [(&[&str], &str); 4] = [
        (
            &["mult", "x25519", "--backend", "avx"],
            "no such backend for this scheme in this build; usable: ",
        ),
        (&["mult", "p256"], "possible values: x25519, kummer"),
        (&["backends"], "<SCHEME>"),
        (&["frobnicate"], "frobnicate"),
    ];
    for (arguments, cause) in causes {
        let (status, stdout, stderr) = run(arguments, "");
        assert!(status != 0 && stdout.is_empty(), "{arguments:?}");
        assert!(stderr.lines().count() == 1 && stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn results_stream_and_a_closed_pipe_ends_the_run_quietly() {
    let mut child = spawn(&["mult", "x25519"]);
    let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let case = cases(X25519).next().unwrap();
    writeln!(stdin, "{} {}", case[0], case[1]).unwrap();
    let mut answer = [0; 64];
    stdout.read_exact(&mut answer).unwrap();
    assert_eq!(answer, case[2].as_bytes());

    drop(stdout);
    while writeln!(stdin, "{} {}", case[0], case[1]).is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn speed_has_a_row_for_every_operation_and_backend() {
    let (status, table, _) = run(&["speed"], "");
    let backends = |scheme| run(&["backends", scheme], "").1.lines().count();
    assert_eq!(
        (status, table.lines().count()),
        (0, 1 + 4 * backends("x25519") + 2 * backends("kummer"))
    );
    for row in table.lines().skip(1) {
        let figures: Vec<f64> =
            row.split_whitespace().rev().take(3).map(|x| x.parse().unwrap()).collect();
        assert!(0.0 < figures[2] && figures[2] <= figures[1], "{row}");
    }
}
