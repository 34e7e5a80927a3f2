//! The comments in a user's RON files survive a save, each beside what it is about.

use blastlab::formats::{load_library, save_library};

use super::*;

const BY_HAND: &str = r##"// The team's materials.
#![enable(implicit_some)]
(kind: "library", version: 2, // bumped in March
 materials: [
    /* Tuned with
       the level designers /* twice */ */
    (name: "Slate // not a comment", health: 40 /* was 50 */, force_divider: 2),
    // Only for the harbour.
    (name: r#"Tar "/* nor this"#, health: 7), // sticky
    (
        name: "Oak",
        // Do not lower.
        health: 900,
        // density: 700,
    ),
]) // end of the list
// end of the file
"##;

/// The line that has `comment`, and the next three.
fn around(text: &str, comment: &str) -> String {
    let lines = text.lines().skip_while(|line| !line.contains(comment)).take(4);
    lines.map(str::trim).collect::<Vec<_>>().join(" ")
}

#[test]
fn comments_follow_their_materials_through_edits_reordering_and_further_saves() {
    let project = Project::with_a_small_wall();
    project.write("mine.ron", BY_HAND);
    let path = project.path("mine.ron");
    let mut library = load_library(&path).unwrap();
    library.materials.reverse();
    library.materials[0].name = "Old oak".to_owned();
    library.materials[0].health = 950.0;
    save_library(&path, &library).unwrap();

    let saved = project.read("mine.ron");
    assert_eq!(load_library(&path).unwrap(), library);
    assert!(saved.starts_with("// The team's materials.\n("), "{saved}");
    assert!(saved.ends_with(") // end of the list\n// end of the file\n"), "{saved}");
    for line in [", // bumped in March\n", "health: 40.0, /* was 50 */\n", "), // sticky\n"] {
        assert!(saved.contains(line), "{line} in {saved}");
    }
    assert!(around(&saved, "Do not lower").starts_with("// Do not lower. health: 950.0,"));
    assert!(around(&saved, "// density").starts_with("// density: 700, ),"));
    assert!(around(&saved, "the harbour").contains("name: \"Tar"), "{saved}");
    assert!(around(&saved, "/* twice */ */").contains("name: \"Slate"), "{saved}");

    save_library(&path, &library).unwrap();
    assert_eq!(project.read("mine.ron"), saved);
    library.materials.clear();
    save_library(&path, &library).unwrap();
    assert_eq!(load_library(&path).unwrap(), library);
    for comment in ["Tuned with", "was 50", "harbour", "sticky", "Do not lower", "density: 700"] {
        assert_eq!(project.read("mine.ron").matches(comment).count(), 1, "{comment}");
    }
}

#[test]
fn a_comment_between_any_two_tokens_is_kept_and_changes_no_value() {
    let project = Project::with_a_small_wall();
    let mut text = String::new();
    let mut count = 0;
    for piece in SMALL_WALL.split_inclusive(['(', ')', '[', ']', ',', ':']) {
        count += 1;
        text += &match count % 2 {
            0 => format!("{piece} // note {count}.\r\n"),
            _ => format!("{piece} /* note {count}. */"),
        };
    }
    project.write("noted.ron", text);
    project.command("convert noted.ron copy.ron").assert_ends(0, "");
    for number in 1..=count {
        assert_eq!(project.read("copy.ron").matches(&format!("note {number}.")).count(), 1);
    }
    let hash_of = |name: &str| project.run(&["run", name, "--json"]).json()["hash"].take();
    assert_eq!(hash_of("copy.ron"), hash_of("scenarios/small.ron"));
}

#[test]
fn a_fit_keeps_the_comments_of_the_library_and_of_the_scenario() {
    let project = Project::with_a_small_wall();
    project.edit(STARTER, r#"name: "Concrete","#, r#"name: "Concrete", // Tuned for the docks"#);
    project.edit("scenarios/small.ron", "forces: [", "forces: [\n// The level's grenade");
    let fit = project.command("fit scenarios/small.ron --apply -o fitted.ron");
    assert!(
        fit.status == 0 && fit.stdout.contains("now made of Concrete (small)"),
        "{}",
        fit.stderr
    );
    for library in [STARTER, "fitted.ron"] {
        assert!(project.read(library).contains("name: \"Concrete\", // Tuned for the docks\n"));
    }
    assert!(around(&project.read("scenarios/small.ron"), "grenade").contains("( time: 0.2,"));
}
