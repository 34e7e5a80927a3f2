//! A vehicle's crashes, its heatmap and its exports.

use std::fs;

use blastlab_core::{
    material::Property,
    sections::{Cell, Channel, Location},
};

use super::*;
use crate::editor::{
    author::{
        library::LibraryCommand,
        scenario::{ScenarioCommand, Selection},
    },
    preview::heatmap::DamageReading,
};

impl Session {
    /// Starts on a sample crash, with the cursor at its end.
    fn on_crash(sample: &str) -> Self {
        let mut session = Self::on_new_project();
        session.menu("Open scenario", sample);
        session.finish();
        session
    }

    /// Waits for the run, and moves the time cursor to its end.
    fn finish(&mut self) {
        self.outcome();
        let end = self.node("Timeline").rect().right_bottom() - vec2(2.0, 4.0);
        self.drag_and_drop(end, end);
    }

    fn reading(&self) -> &DamageReading {
        self.editor().features.heatmap.reading().unwrap()
    }

    /// The label of the first row of the table of locations.
    fn first_row(&self) -> String {
        self.harness.query_all_by_role(Role::Row).next().unwrap().accesskit_node().label().unwrap()
    }
}

#[test]
fn the_heatmap_has_the_drivers_left_on_the_left_and_reads_a_cell() {
    let mut session = Session::on_crash("car-front-left");
    assert!(session.shows("Severe") && session.first_row() == "1. Front Left");
    let place = |cell: usize| session.node(&Cell::new(cell).unwrap().to_string()).rect().center();
    assert!(place(7).x < place(1).x && place(7).y < place(25).y && place(12).x < place(13).x);

    session.click("Cell 7 (front, left, middle)");
    let collision = session.reading().value(Cell::new(7).unwrap());
    assert!(
        collision > 0.0
            && session
                .shows(&format!("Impact force {}", blastlab_core::figures::compact(collision)))
    );
    assert!(session.shows("The cell's damage over time"));

    session.click("Structural");
    assert!(session.shows("Structural damage"));
    assert_eq!(session.reading().assessment.channel(), Channel::Beam);

    session.click("Sort by Location");
    assert!(session.first_row().ends_with("Bottom"));
    session.click("Sort by Location");
    assert!(session.first_row().ends_with("Top"));

    session.click("Reset");
    assert!(session.shows("No damage"));
}

#[test]
fn a_second_crash_is_added_and_seen_alone_or_since_a_snapshot() {
    let mut session = Session::on_crash("car-front");
    session.click("Take a snapshot, and show the damage since");
    assert_eq!(session.reading().assessment.total(), 0.0);

    session.menu("Add crash", "Side right");
    session.fill("Speed", "20");
    session.finish();
    assert_eq!(session.first_row(), "1. Right Center");
    session.click("Show all of the damage");
    assert_eq!(session.reading().impacts.len(), 2);
    assert!(session.shows("Front, Severe; then Right Center, M"));
    let both = session.reading().overall_damage();

    let alone = ["Front", "Right Center"].map(|impact| {
        session.harness.get_by_role_and_label(Role::ListBoxOption, impact).click();
        session.settle();
        assert_eq!(session.reading().assessment.most_damaged().unwrap().name(), impact);
        session.reading().overall_damage()
    });
    // A crumpled body settles by a trace between them.
    assert!(((alone[0] + alone[1]) / both - 1.0).abs() < 1e-4);
}

#[test]
#[ignore = "a long sweep"]
fn an_isolated_impact_follows_its_crash_and_a_harmless_one_looks_small() {
    let mut session = Session::on_crash("car-front");
    assert!(session.shows("No standing verdict") && !session.shows("Stands on its own"));
    session.menu("Add crash", "Side right");
    session.fill("Speed", "20");
    session.finish();
    session.harness.get_by_role_and_label(Role::ListBoxOption, "Right Center").click();
    session.settle();
    let remove = |session: &mut Session| {
        session.send(ScenarioCommand::Select(Some(Selection::Force(0))));
        session.send(ScenarioCommand::RemoveSelected);
        session.finish();
    };
    remove(&mut session);
    assert_eq!(session.reading().isolated, Some(0));

    let all = (0..session.names().len()).collect();
    session
        .send(LibraryCommand::SetValues { materials: all, values: vec![(Property::Health, 1e9)] });
    session.finish();
    let reading = session.reading();
    let highest = Cell::all().map(|cell| reading.value(cell)).fold(0.0, f64::max);
    assert!(
        session.shows("No damage, but struck") && highest > 0.0 && highest <= reading.top / 4.0
    );
    remove(&mut session);
    assert!(session.editor().features.heatmap.counts_from_the_start());
}

#[test]
fn a_locked_scale_outlasts_an_edit_and_the_bands_are_configured() {
    let mut session = Session::on_crash("car-front");
    session.click("Lock the scale");
    let top = session.reading().top;
    session.click("Full frontal at 0.60 s");
    session.fill("Speed", "15");
    session.finish();
    assert!(session.shows("Minor") && session.reading().top == top);
    session.click("Lock the scale");
    assert!(session.reading().top < top);

    session.menu("Tools", "Blast Configuration");
    session.fill("Moderate", "100");
    session.click("Save project");
    let bands = project::load_configuration(session.path("blastlab.ron")).unwrap().severity_bands;
    assert_eq!((bands.moderate, session.reading().bands), (100.0, bands));
}

#[test]
fn the_damage_is_exported_and_its_json_opens_as_a_snapshot() {
    let mut session = Session::on_crash("car-rear");
    for (item, name) in [
        ("Sections as CSV…", "sections"),
        ("Locations as CSV…", "locations"),
        ("Sections and locations as JSON…", "damage"),
        ("Heatmap as PNG…", "heatmap"),
    ] {
        session.menu("Export", item);
        session.give_path(name);
    }
    let reading = session.reading();
    let lines = |name| {
        fs::read_to_string(session.path(name))
            .unwrap()
            .lines()
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let sections = lines("sections.csv");
    let locations = lines("locations.csv");
    assert_eq!((sections.len(), locations.len()), (28, 15));
    let cell = Cell::new(22).unwrap();
    let beam = reading.new.get(Channel::Beam, cell);
    let collision = reading.value(cell);
    assert_eq!(sections[23], format!("22,rear,centre,middle,{beam:?},{collision:?}"));
    assert!(locations[1].starts_with("1,Rear,collision,"));

    // Each damaged cell's colour covers a good part of a cell in the picture.
    let file = std::io::BufReader::new(fs::File::open(session.path("heatmap.png")).unwrap());
    let mut picture = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; picture.output_buffer_size().unwrap()];
    picture.next_frame(&mut pixels).unwrap();
    for color in Cell::all().filter_map(|cell| reading.color(cell)) {
        assert!(pixels.chunks(3).filter(|&pixel| pixel == color.0).count() > 3000, "{color:?}");
    }

    let exported = reading.new;
    session.menu("Open scenario", "wall");
    assert!(!session.shows("Lock the scale"));
    session.control(Key::O);
    session.give_path("damage.json");
    assert_eq!((session.reading().new, session.first_row()), (exported, "1. Rear".to_owned()));
    session.menu("More heatmap options", "Compare with a snapshot file…");
    session.give_path("damage.json");
    assert_eq!(session.reading().assessment.most_damaged(), None);
}

#[test]
fn a_shape_brings_its_materials_and_any_asset_can_be_given_a_front() {
    let mut session = Session::on_new_project();
    session.add_scenario("mine");
    session.click("Asset");
    session.fill("Chunks", "60");
    session.menu("Vehicle", "Front is +X");
    session.outcome();
    session.click("Reset");
    session.click("Forces");
    session.menu("Add crash", "Pole");
    session.finish();
    assert_eq!(session.reading().impacts[0].location(), Some(Location::FrontCenter));

    session.click("Asset");
    session.menu("Shape", "Van");
    let parts = &session.scenario().family().parts;
    assert_eq!((parts.len(), parts[0].material.name.as_str()), (5, "Truck body"));
    session.menu("Shape", "Tower");
    assert!(session.outcome().vehicle.is_none());
}

#[test]
fn a_blast_shows_its_structural_damage_until_impact_force_is_chosen() {
    let mut session = Session::on_crash("car-front");
    session.click("Full frontal at 0.60 s");
    session.click("Explosion");
    session.fill("Speed", "0");
    session.finish();
    session.click("3D view");
    session.fill("Damage", "50");
    session.finish();
    let reading = session.reading();
    assert_eq!(reading.assessment.channel(), Channel::Beam);
    assert!(Cell::all().any(|cell| reading.color(cell).is_some()) && session.shows("explosion"));

    session.click("Impact force");
    assert!(session.shows("Choose Structural"));
}

#[test]
fn a_crash_test_is_read_and_expected_and_the_body_is_switched() {
    let mut session = Session::on_crash("car-front");
    assert!(session.shows("Severe damage, mostly Front; struck hardest at the front,"));
    session.click("Crash test");
    let crush =
        session.reading().impacts[0].figure_text(blastlab_core::document::CrashFigure::Crush);
    assert!(session.shows("Plot of the deceleration") && session.shows(&crush));
    session.menu("Add expectation", "Crush, or another crash figure");
    assert!(session.shows(&format!("Holds: {crush}")));

    session.click("Asset");
    session.menu("Body kind", "Fracturing");
    session.finish();
    assert!(session.reading().impacts[0].figures.is_none() && !session.shows("Crash test"));
}

#[test]
fn a_jbeam_folder_opens_as_a_crumpling_vehicle_and_is_saved_and_crashed() {
    let mut session = Session::on_new_project();
    fs::create_dir(session.path("cart")).unwrap();
    fs::write(
        session.path("cart/a.jbeam"),
        include_str!("../../../tests/frozen/v2/cart/cart.jbeam"),
    )
    .unwrap();
    session.control(Key::O);
    session.give_path("cart");
    session.outcome();
    assert!(session.shows("5 nodes, 10 beams, 4 triangles") && session.shows("Left out: "));
    session.click("Forces");
    session.menu("Add crash", "Roughly NCAP frontal");
    session.finish();
    assert!(session.reading().impacts[0].damage() > 0.0);

    session.control(Key::S);
    session.give_path("cart.ron");
    let saved = project::load_scenario(session.path("cart.ron")).unwrap();
    assert!(saved.family().crumples() && saved.family().asset.jbeam_vehicle().is_some());
}
