//! `blastlab render`: its flags, its frames, and what happens when ffmpeg fails.

use super::*;

const RENDER_WALL: &str = "render scenarios/wall.ron --size 161x90";

#[test]
fn flags_that_cannot_be_met_are_refused() {
    let project = Project::new();
    for (flags, cause) in
        [("--time 99", "The run ends at"), ("--time soon", "Give seconds"), ("--view up", "front")]
    {
        project.command(&format!("{RENDER_WALL} -o a.png {flags}")).assert_ends(2, cause);
    }
    project
        .command("render scenarios/wall.ron -o a.png --size 9000x50")
        .assert_ends(2, "16 to 4096");
}

#[cfg(feature = "gui")]
#[test]
#[ignore = "needs EGL"]
fn a_clip_has_a_frame_for_each_step_and_is_the_same_every_time() {
    let project = Project::new();
    let render = |flags: &str| project.command(&format!("{RENDER_WALL} {flags}"));
    let bytes = |name: &str| fs::read(project.path(name)).unwrap();
    for flags in [
        "-o a.gif --time 1.2",
        "-o b.gif --time 1.2",
        "-o frames --time 1.2",
        "-o frames --time 1",
        "-o one.png --time 1",
    ] {
        render(flags).assert_ends(0, "");
    }
    assert!(bytes("a.gif") == bytes("b.gif"));
    let clip = gif::DecodeOptions::new()
        .read_info(fs::File::open(project.path("a.gif")).unwrap())
        .unwrap();
    let delays: Vec<u16> = clip.into_iter().map(|frame| frame.unwrap().delay).collect();
    assert_eq!(delays, [5; 25]);
    assert_eq!(fs::read_dir(project.path("frames")).unwrap().count(), 31);
    assert!(
        bytes("frames/frame_00030.png") == bytes("one.png")
            && bytes("frames/frame_00000.png") != bytes("one.png")
    );

    for flags in ["--view top", "--overlay health"] {
        render(&format!("-o other.png --time 1 {flags}")).assert_ends(0, "");
        assert!(bytes("other.png") != bytes("one.png"), "{flags}");
    }

    render("-o a.png --overlay sections").assert_ends(2, "Only a vehicle");
    render("-o a.jpg").assert_ends(2, ".png, .gif or .mp4");
    project.write("frames/frame_00031.png", [0; 200]);
    render("-o frames")
        .assert_ends(2, "frame_00031.png: This file exists, and is no earlier output");
    render("-o scenarios").assert_ends(2, "other things than frames");
    let line = ["render", "scenarios/wall.ron", "-o", "a.mp4"];
    project.run_with(&[("PATH", "")], &line).assert_ends(2, "needs the program ffmpeg");
}

/// Renders a clip with a shell script in place of ffmpeg. The script finds the real one as `$FFMPEG`.
#[cfg(all(feature = "gui", unix))]
fn render_through(project: &Project, script: &str) -> Output {
    use std::os::unix::fs::PermissionsExt;

    let path = std::env::var("PATH").unwrap();
    let mut candidates = std::env::split_paths(&path).map(|folder| folder.join("ffmpeg"));
    let real = candidates.find(|file| file.is_file()).unwrap();
    project.write("bin/ffmpeg", format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(project.path("bin/ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();

    let path = format!("{}:{path}", project.path("bin").display());
    let line = format!("{RENDER_WALL} --time 0.2 -o a.mp4");
    let variables = [("PATH", path.as_str()), ("FFMPEG", real.to_str().unwrap())];
    project.run_with(&variables, &Vec::from_iter(line.split(' ')))
}

#[cfg(all(feature = "gui", unix))]
#[test]
#[ignore = "needs EGL and ffmpeg"]
fn a_clip_that_ffmpeg_could_not_finish_is_an_error_and_the_old_one_stays() {
    let project = Project::new();
    render_through(&project, r#"exec "$FFMPEG" "$@""#).assert_ends(0, "");
    let whole = fs::read(project.path("a.mp4")).unwrap();
    // Each ends with status 0, as ffmpeg 5.1 does on a full disk.
    for script in [
        r#"trap '' XFSZ; ulimit -f 1; "$FFMPEG" "$@"; exit 0"#,
        r#""$FFMPEG" "$@"; case "$*" in *rawvideo*) truncate -s -40 clip.mp4; esac"#,
    ] {
        render_through(&project, script).assert_ends(2, "ffmpeg left a broken clip");
        assert!(fs::read(project.path("a.mp4")).unwrap() == whole);
    }
}

#[cfg(all(feature = "gui", unix))]
#[test]
#[ignore = "needs EGL and ffmpeg"]
fn a_clip_that_browsers_cannot_play_comes_with_a_warning() {
    let without_h264 = r#"case "$*" in
        *-encoders*) "$FFMPEG" "$@" | grep -v 264 ;;
        *) exec "$FFMPEG" "$@" ;;
    esac"#;
    render_through(&Project::new(), without_h264).assert_ends(0, "which browsers do not play");
}
