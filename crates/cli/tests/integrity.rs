//! `integrity tag` and `check`. The crate `lanecurve-integrity` tests the scheme.

mod support;

use std::fs;

use support::{run, spawn};

#[test]
fn a_file_passes_until_it_changes_and_nothing_is_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let [file, tags] = &["file", "tags"].map(|name| folder.path().join(name).display().to_string());
    let refuse = |arguments: &[&str], stdout: &str, cause: &str| {
        let (status, printed, message) = run(&[&["integrity"], arguments].concat(), "");
        assert_eq!((status, &printed[..], message.lines().count()), (1, stdout, 1), "{message}");
        assert!(message.contains(cause), "{message}");
    };
    refuse(&["tag", file, "--out", tags], "", "file: ");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

    let mut bytes = vec![7; 1000];
    fs::write(file, &bytes).unwrap();
    let silent = (0, String::new(), String::new());
    assert_eq!(run(&["integrity", "tag", file, "--out", tags], ""), silent);
    refuse(&["tag", file, "--out", tags], "", "--force");
    refuse(&["tag", file, "--out", file, "--force"], "", "the file to be tagged");
    refuse(&["tag", file, "--out", "-"], "", "cannot use -");
    #[cfg(unix)]
    {
        let link = &format!("{tags}.link");
        std::os::unix::fs::symlink("missing", link).unwrap();
        refuse(&["tag", file, "--out", link, "--force"], "", "a link to a file that does not");
    }
    refuse(&["check", "-", tags], "", "cannot use -");
    refuse(&["check", tags, file], "", "file: this is not a tag file");
    refuse(&["check", &folder.path().display().to_string(), tags], "", "not a regular file");
    assert_eq!(run(&["integrity", "check", file, tags], ""), silent);

    (bytes[300], bytes[999]) = (0, 0);
    fs::write(file, &bytes).unwrap();
    refuse(&["check", file, tags], "256-511\n768-999\n", "damaged in 2 of");
    let mut unread = spawn(&["integrity", "check", file, tags]);
    drop(unread.stdout.take());
    assert_eq!(unread.wait().unwrap().code(), Some(1));

    fs::write(file, "shorter").unwrap();
    refuse(&["check", file, tags], "", "7 bytes, but had 1000");
    fs::write(file, [1; 17 * 512]).unwrap();
    assert_eq!(run(&["integrity", "tag", file, "--out", tags, "--force"], ""), silent);
    assert_eq!(run(&["integrity", "check", file, tags], ""), silent);

    fs::write(file, [2; 17 * 512]).unwrap();
    let first = |count: usize| -> String {
        (0..count).map(|index| format!("{}-{}\n", 512 * index, 512 * index + 511)).collect()
    };
    refuse(&["check", file, tags], &first(16), "16 or more of its segments; --all");
    refuse(&["check", file, tags, "--all"], &first(17), "in 17 of");
}
