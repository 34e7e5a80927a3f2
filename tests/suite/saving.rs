//! A save that is stopped halfway leaves the old files as they were.
//!
//! A limit on the size of files stops a save at a chosen byte. By default the system then kills the
//! process. Where that signal is ignored, the write fails as it does on a full disk.

use std::os::unix::process::ExitStatusExt;

use super::*;

/// The number of blocks that the new library is longer than. A block has 512 or 1024 bytes, as the
/// shell has it.
const BLOCKS: usize = 300;

/// A project with a library in `new.csv` that is longer than all the blocks, and the bytes of
/// another in `old.ron`.
fn prepared() -> (Project, Vec<u8>) {
    let project = Project::new();
    fs::write(project.path("new.csv"), format!("name,health\n{},5", "n".repeat(1024 * BLOCKS)))
        .unwrap();
    project.run(&["convert", "libraries/starter.ron", "old.ron"]).assert_ends(0, "");
    let old = fs::read(project.path("old.ron")).unwrap();
    (project, old)
}

/// Saves `new.csv` over `old.ron` with files limited to `blocks`, after the shell commands `first`.
fn save_up_to(project: &Project, blocks: usize, first: &str) -> std::process::Output {
    let script = format!(
        "{first} ulimit -c 0; ulimit -f {blocks}; exec \"$0\" convert new.csv old.ron --replace"
    );
    Command::new("sh")
        .args(["-c", &script, env!("CARGO_BIN_EXE_blastlab")])
        .current_dir(&project.0)
        .output()
        .unwrap()
}

#[test]
fn a_process_killed_in_mid_save_leaves_the_old_file() {
    kill_after([0, 1, BLOCKS / 2, BLOCKS - 1].into_iter());
}

#[test]
#[ignore = "a long sweep"]
fn a_process_killed_after_any_block_leaves_the_old_file() {
    kill_after(0..BLOCKS);
}

fn kill_after(counts: impl Iterator<Item = usize>) {
    let (project, old) = prepared();
    for blocks in counts {
        assert!(save_up_to(&project, blocks, "").status.signal().is_some());
        assert!(fs::read(project.path("old.ron")).unwrap() == old, "{blocks}");
    }
    project.run(&["check", "."]).assert_ends(0, "");
    assert_eq!(hidden_files(&project.path(".")), [""; 0]);
    assert!(save_up_to(&project, 3 * BLOCKS, "").status.success());
    assert_eq!(project.run(&["info", "old.ron", "--json"]).json()["materials"][0]["health"], 5.0);
}

#[test]
fn a_save_with_no_room_says_so_and_leaves_nothing_behind() {
    let (project, old) = prepared();
    let files = || fs::read_dir(&project.0).unwrap().count();
    let before = files();
    let output = save_up_to(&project, 10, "trap '' XFSZ;");
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("old.ron: Cannot be written"));
    assert_eq!((fs::read(project.path("old.ron")).unwrap(), files()), (old, before));
}

fn hidden_files(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    names.map(|name| name.into_string().unwrap()).filter(|name| name.starts_with('.')).collect()
}

#[test]
fn a_fit_with_room_for_only_the_library_changes_neither_file() {
    let project = Project::with_a_small_wall();
    let description = format!("description: \"{}\", duration", "long ".repeat(20_000));
    project.edit("scenarios/small.ron", "duration", &description);
    let before = [STARTER, "scenarios/small.ron"].map(|name| project.read(name));
    let script = "trap '' XFSZ; ulimit -f 60; exec \"$0\" fit scenarios/small.ron --apply";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_blastlab")]).current_dir(&project.0);
    assert_eq!(shell.output().unwrap().status.code(), Some(2));
    assert_eq!([STARTER, "scenarios/small.ron"].map(|name| project.read(name)), before);
    assert!(hidden_files(&project.path("libraries")).is_empty());
    assert!(hidden_files(&project.path("scenarios")).is_empty());
}
