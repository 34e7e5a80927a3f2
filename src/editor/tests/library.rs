//! The list of materials and their properties.

use blastlab_core::material::{Reference, Variant};

use super::*;
use crate::editor::author::library::LibraryCommand;

#[test]
fn a_material_is_created_edited_undone_saved_and_reopened() {
    let mut session = Session::on_new_project();
    assert!(!session.shows("unsaved changes"));
    session.command("new material defaults");
    session.enter("Slate");
    session.fill("Health", "1234.5");
    session.fill("Maximum damage threshold", "500");
    assert!(session.shows("breaks in 3 hits") && session.shows("The library has unsaved changes"));

    session.fill("Force divider", "0.25");
    session.control(Key::Z);
    assert_eq!(
        (session.selected().force_divider, session.selected().max_damage_threshold),
        (1.0, 500.0)
    );
    session.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(session.selected().force_divider, 0.25);

    session.control(Key::S);
    assert!(!session.shows("unsaved changes"));
    let saved = session.selected().clone();
    let session = session.restart();
    assert_eq!(session.library().materials.last(), Some(&saved));
    assert_eq!((saved.name.as_str(), saved.health), ("Slate", 1234.5));
}

#[test]
fn plus_makes_a_material_that_the_asset_stands_in_and_a_preset_needs_no_dialog_either() {
    let mut session = Session::on_new_project();
    let concrete = session.selected().clone();
    session.click("Glass");
    session.click("Add material");
    session.enter("Slate");
    let slate = session.selected().clone();
    assert!(slate.name == "Slate" && slate.id != concrete.id && slate.behaves_like(&concrete));

    session.command("new material wood");
    assert_eq!((session.selected().name.as_str(), session.selected().health), ("Wood 2", 1800.0));
    session.enter("Oak");
    assert_eq!(session.names()[session.names().len() - 2..], ["Slate", "Oak"]);
}

#[test]
fn the_threshold_plot_names_the_weapons_that_the_minimum_shuts_out() {
    let mut session = Session::on_new_project();
    // The Pistol deals 150, the Shotgun 500 and the Rifle 1000. An equal amount is ignored.
    for (minimum, caption) in [
        ("1000", "Ignores Pistol, Shotgun, Rifle"),
        ("999", "Ignores Pistol, Shotgun"),
        ("149", "At the maximum: breaks in 1 hit"),
    ] {
        session.fill("Minimum damage threshold", minimum);
        assert!(session.harness.query_by_label(caption).is_some(), "{caption}");
    }
}

#[test]
fn a_variant_is_listed_under_its_parent_and_the_keys_follow_the_list() {
    let mut session = Session::on_new_project();
    let mut library = Library::clone(session.library());
    let mut pane = Material::new("Pane");
    pane.variant = Some(Arc::new(Variant {
        parent: library.by_name("Glass").unwrap().id,
        scenario: "wall".to_owned(),
        rules: RuleSet::Documented,
        like: Reference::Specimen,
        parent_digest: String::new(),
        asset_digest: String::new(),
        reference_digest: None,
        fitted: None,
        basis: None,
    }));
    library.materials.push(pane);
    session.send(LibraryCommand::Replace(library));
    session.click("Glass");

    let [glass, pane, plaster] = ["Glass", "Pane", "Plaster"].map(|name| session.node(name).rect());
    assert!(glass.top() < pane.top() && pane.top() < plaster.top() && pane.left() > glass.left());
    for name in ["Pane", "Plaster"] {
        session.press(Modifiers::NONE, Key::ArrowDown);
        assert_eq!(session.selected().name, name);
    }
}

#[test]
fn a_drag_is_one_undo_step_and_escape_cancels_it() {
    let mut session = Session::on_new_project();
    let before = session.selected().health;
    let slider = session.node("Health slider").rect();
    session.drag_and_drop(slider.center(), slider.left_center() + vec2(60.0, 0.0));
    let after_first = session.selected().health;
    session.drag_and_drop(slider.center(), slider.right_center() - vec2(20.0, 0.0));
    assert!(after_first < before && session.selected().health > before);

    session.control(Key::Z);
    assert_eq!(session.selected().health, after_first);
    session.control(Key::Z);
    assert_eq!(session.selected().health, before);
    assert!(session.editor().workspace.undo_name().is_none() && !session.shows("unsaved changes"));

    session.drag(slider.center(), slider.left_center());
    assert_ne!(session.selected().health, before);
    session.press(Modifiers::NONE, Key::Escape);
    session.harness.drop_at(slider.left_center());
    session.settle();
    assert_eq!(session.selected().health, before);
}

#[test]
fn problems_show_in_the_form_move_no_field_and_go_with_an_undo() {
    let mut session = Session::on_new_project();
    for (field, typed, message) in [
        ("Material name", "", "The name is empty"),
        ("Material name", "Brick", "the same name"),
        ("Health", "-5", "Health is negative"),
        ("Health", "nan", "Health is not a finite number"),
        ("Stress linear factor", "1e99", "Stress linear factor is not a finite number"),
        ("Force divider", "0", "Force divider is zero"),
        ("Minimum damage threshold", "99999", "is above the maximum"),
    ] {
        let last = session.node("Stress angular factor").rect();
        session.fill(field, typed);
        let is_a_name = field == "Material name";
        assert!(is_a_name || session.node("Stress angular factor").rect() == last, "{message}");
        let above = if is_a_name { session.node(field).rect() } else { last };
        let is_just_below =
            |node: Node<'_>| (0.0..30.0).contains(&(node.rect().top() - above.bottom()));
        assert!(
            session.harness.query_all_by_label_contains(message).any(is_just_below),
            "{message}"
        );
        session.control(Key::Z);
        assert!(!session.shows(message) && !session.editor().workspace.has_edits(), "{message}");
    }
}

#[test]
fn a_property_is_reset_to_its_saved_value() {
    let mut session = Session::on_new_project();
    session.fill("Minimum damage threshold", "7");
    session.click("Reset Minimum damage threshold to 1500");
    assert_eq!(session.selected().min_damage_threshold, 1500.0);
}

#[test]
fn materials_are_duplicated_reordered_filtered_and_deleted() {
    let mut session = Session::on_new_project();
    session.click("Glass");
    let glass = session.selected().clone();
    session.click("Duplicate material");
    session.enter("Pane");
    assert!(session.selected().behaves_like(&glass) && session.selected().id != glass.id);
    assert_eq!(session.names()[..4], ["Glass", "Pane", "Plaster", "Wood"]);

    session.menu("Edit", "Move up");
    session
        .drag_and_drop(session.node("Glass").rect().center(), session.node("Wood").rect().center());
    assert_eq!(session.names()[..4], ["Pane", "Plaster", "Wood", "Glass"]);

    session.fill("Filter materials", "ST");
    assert!(session.shows("Plaster") && session.shows("Steel") && !session.shows("Wood"));
    session.click("Plaster");
    session.click("Delete material");
    assert_eq!(session.names()[..3], ["Pane", "Wood", "Glass"]);
}

#[test]
fn renaming_keeps_assignments_even_in_scenarios_that_are_not_saved_again() {
    let mut session = Session::on_new_project();
    let hash = session.hash();
    session.press(Modifiers::NONE, Key::F2);
    session.enter("Béton");
    session.control(Key::S);

    let mut session = session.restart();
    assert_eq!(session.selected().name, "Béton");
    assert_eq!(session.hash(), hash);
    assert!(session.editor().preview.missing_materials().is_empty());
}

#[test]
fn deleting_a_material_in_use_says_where() {
    let mut session = Session::on_new_project();
    session.click("Delete material");
    assert!(
        session.shows("Scenario “wall”, part Wall")
            && session.shows("Scenario “bridge”, part Deck")
    );
    assert!(!session.shows("“tower”"));
    session.click("Keep it");
    assert!(session.names().contains(&"Concrete"));

    session.click("Delete material");
    session.click("Delete anyway");
    assert!(
        !session.names().contains(&"Concrete") && session.shows("This library has no Concrete")
    );
    session.control(Key::Z);
    assert!(session.editor().preview.missing_materials().is_empty());
}

#[test]
fn the_whole_form_fits_a_small_screen() {
    let session = Session::on_samples();
    let caption = session.harness.get_by_label_contains("Ignores Pistol").rect();
    let status = session.harness.get_by_label("No problems in the library").rect();
    assert!(caption.bottom() < status.top() - 6.0, "{caption:?} {status:?}");
}

#[test]
fn the_delete_key_takes_what_was_selected_last() {
    let mut session = Session::on_new_project();
    let forces = |session: &Session| session.scenario().forces.len();
    session.click("Explosion at 2.20 s");
    session.click("Glass");
    session.press(Modifiers::NONE, Key::ArrowDown);
    session.press(Modifiers::NONE, Key::Delete);
    assert_eq!((&session.names()[..3], forces(&session)), (&["Glass", "Wood", "Brick"][..], 2));

    session.click("Explosion at 2.20 s");
    session.press(Modifiers::NONE, Key::Delete);
    assert_eq!((&session.names()[..3], forces(&session)), (&["Glass", "Wood", "Brick"][..], 1));
}
