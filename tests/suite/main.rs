//! Tests of the program and the library from outside. They are one binary, to keep builds short.

#![allow(clippy::unwrap_used)]

mod balance;
mod baselines;
mod cases;
mod commands;
mod comments;
mod cover;
mod engine_files;
mod exports;
mod fitting;
mod frozen;
mod jbeam;
mod logs;
mod meshes;
#[cfg(unix)]
mod outputs;
mod qa;
mod refitting;
mod renamed_parts;
mod renders;
mod replacing;
mod samples;
#[cfg(unix)]
mod saving;
mod scenes;
mod schemas;
mod sections;
mod targets;
mod third_party;
mod vehicles;
mod verdicts;
mod weapons;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use tempfile::TempDir;

/// A scenario of 24 chunks and 0.3 s, in which a blast strikes a concrete wall.
const SMALL_WALL: &str = r#"(
    kind: "scenario", version: 2, duration: 0.3, seed: 1,
    family: (
        asset: BuiltIn(shape: Wall, size: (3, 0.25, 2), pattern: Voronoi, chunks: 24),
        parts: [(name: "Wall", material: (name: "Concrete"), density: 2400)],
    ),
    forces: [
        (time: 0.2, action: ShockWave(center: (0, -0.2, 1.5), damage: 14000, outer_radius: 1.2)),
    ],
    expectations: [StandsUntil(time: 0.1)],
)
"#;
/// The library of a new project.
const STARTER: &str = "libraries/starter.ron";

/// What a run of the program ended with.
struct Output {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Output {
    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON: {}", self.stderr))
    }

    /// Asserts the exit status, and that the standard error contains `complaint`, which may be empty.
    #[track_caller]
    fn assert_ends(&self, status: i32, complaint: &str) {
        assert!(
            self.status == status && self.stderr.contains(complaint),
            "{}: {}",
            self.status,
            self.stderr
        );
    }
}

/// A project from `blastlab new`, in which commands are run with no display.
struct Project(TempDir);

impl Project {
    fn new() -> Self {
        Self::under("documented")
    }

    /// A project with the sample scenarios for this rule set.
    fn under(rules: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.run(&["new", ".", "--rules", rules]).assert_ends(0, "");
        project
    }

    /// A project whose only scenario is `scenarios/small.ron`, a concrete wall that runs quickly.
    fn with_a_small_wall() -> Self {
        let project = Self::new();
        fs::remove_dir_all(project.path("scenarios")).unwrap();
        project.write("scenarios/small.ron", SMALL_WALL);
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes a file, and makes its folders.
    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn run(&self, arguments: &[&str]) -> Output {
        self.run_with(&[], arguments)
    }

    /// Runs a command line, which is split at each space.
    fn command(&self, line: &str) -> Output {
        self.run(&Vec::from_iter(line.split(' ')))
    }

    /// Runs the program in the project's folder, with these environment variables added.
    fn run_with(&self, variables: &[(&str, &str)], arguments: &[&str]) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_blastlab"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        let output = command
            .envs(variables.iter().copied())
            .args(arguments)
            .current_dir(&self.0)
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Replaces the first `old` in a file, and returns its place as messages give it: `file.ron:12: `.
    fn edit(&self, name: &str, old: &str, new: &str) -> String {
        let text = self.read(name);
        let line = text[..text.find(old).unwrap()].split('\n').count();
        fs::write(self.path(name), text.replacen(old, new, 1)).unwrap();
        format!("{}:{line}: ", Path::new(name).file_name().unwrap().display())
    }
}
