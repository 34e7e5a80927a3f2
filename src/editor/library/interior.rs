//! What the selected material looks like where it is cut.

use blastlab_core::{
    document::{Parameter, Slot},
    finish::Finish,
    material::{Grain, Material, Tile},
};
use egui::Ui;

use crate::editor::{
    PanelContext, PathPurpose,
    widgets::{self, form},
};

const SIZE: Parameter = Parameter {
    key: "size",
    label: "Its size",
    unit: "m",
    range: Tile::RANGE,
    step: 0.01,
    help: "How much of a cut the texture covers before it repeats.",
};

#[derive(PartialEq)]
enum Choice {
    /// Without a grain, it goes by the name.
    Generated(Option<Grain>),
    Image,
}

pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, material: &mut Material) {
    let by_name = format!("{}, by its name", Grain::by_name(&material.name).label());
    let interior = &mut material.interior;
    let (current, shown) = match &interior.image {
        Some(path) => (Choice::Image, path.0.file_name().unwrap_or_default().display().to_string()),
        None => (
            Choice::Generated(interior.look),
            interior.look.map_or(by_name.clone(), |it| it.label().to_owned()),
        ),
    };
    let options = || {
        let grains = Grain::ALL.map(|it| (Choice::Generated(Some(it)), it.label().to_owned()));
        let first = (Choice::Generated(None), by_name.clone());
        std::iter::once(first)
            .chain(grains)
            .chain([(Choice::Image, "An image…".to_owned())])
            .collect()
    };
    let help =
        "What its cut faces look like, and the outside of an asset that has no look of its own.";
    match form::row(ui, "Interior", help, |ui| {
        form::choice(ui, "Interior", shown, Some(current), options)
    }) {
        Some(Choice::Generated(look)) => (interior.look, interior.image) = (look, None),
        Some(Choice::Image) => panel.send(PathPurpose::InteriorImage),
        None => {}
    }
    let mut size = interior.size.unwrap_or(Tile::USUAL).into();
    if form::parameter(ui, &SIZE, Slot::Number(&mut size)) {
        interior.size = size.try_into().ok();
    }
    if interior.image.is_some()
        && let Some(problem) = &Finish::of(material).problem
    {
        widgets::warning(ui, &format!("{}.", problem.cause()));
    }
}
