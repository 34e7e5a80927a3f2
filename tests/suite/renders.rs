//! `blastlab render`.

use super::*;

const WALL: &str = "render scenarios/wall.ron --size 161x90";

#[test]
fn flags_that_cannot_be_met_are_refused() {
    let project = Project::new();
    for (flags, cause) in
        [("--time 99", "The run ends at"), ("--time soon", "Give seconds"), ("--view up", "front")]
    {
        project.command(&format!("{WALL} -o a.png {flags}")).assert_ends(2, cause);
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
    let render = |flags: &str| project.command(&format!("{WALL} {flags}"));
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
    let frames = gif::DecodeOptions::new()
        .read_info(fs::File::open(project.path("a.gif")).unwrap())
        .unwrap()
        .into_iter()
        .map(|it| it.unwrap().delay);
    assert_eq!(Vec::from_iter(frames), [5; 25]);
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
    render("-o frames").assert_ends(2, "that Blastlab drew");
    render("-o scenarios").assert_ends(2, "other things than frames");
    let line = ["render", "scenarios/wall.ron", "-o", "a.mp4"];
    project.run_with(&[("PATH", "")], &line).assert_ends(2, "needs the program ffmpeg");
}
