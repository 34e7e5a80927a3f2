//! What the selected material looks like where it is cut.

use blastlab_core::{
    document::{Parameter, ParameterValue},
    finish::MaterialSet,
    material::{Grain, ImagePath, Material, Tile},
};
use egui::Ui;

use crate::editor::{
    author::files::PathPurpose,
    shell::PanelContext,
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
enum InteriorChoice {
    /// Without a grain, the material's name decides.
    Generated(Option<Grain>),
    Image,
}

pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, material: &mut Material) {
    match choose(ui, material) {
        Some(InteriorChoice::Generated(grain)) => {
            material.interior.look = grain;
            material.interior.image = None;
        }
        Some(InteriorChoice::Image) => panel.send(PathPurpose::InteriorImage),
        None => {}
    }

    let mut size = material.interior.size.unwrap_or(Tile::USUAL).into();
    if form::parameter(ui, &SIZE, ParameterValue::Number(&mut size)) {
        material.interior.size = size.try_into().ok();
    }
    if material.interior.image.is_some()
        && let Some(problem) = &MaterialSet::of(material).image_error
    {
        widgets::warning(ui, &format!("{}.", problem.cause()));
    }
}

fn choose(ui: &mut Ui, material: &Material) -> Option<InteriorChoice> {
    let label_of = |grain: Option<Grain>| match grain {
        Some(grain) => grain.label().to_owned(),
        None => format!("{}, by its name", Grain::by_name(&material.name).label()),
    };
    let interior = &material.interior;
    let (current, shown) = match &interior.image {
        Some(ImagePath(path)) => {
            (InteriorChoice::Image, path.file_name().unwrap_or_default().display().to_string())
        }
        None => (InteriorChoice::Generated(interior.look), label_of(interior.look)),
    };
    let options = || {
        let mut options = vec![(InteriorChoice::Generated(None), label_of(None))];
        for grain in Grain::ALL {
            options.push((InteriorChoice::Generated(Some(grain)), label_of(Some(grain))));
        }
        options.push((InteriorChoice::Image, "An image…".to_owned()));
        options
    };
    let help =
        "What its cut faces look like, and the outside of an asset that has no look of its own.";
    form::row(ui, "Interior", help, |ui| {
        form::choice(ui, "Interior", shown, Some(current), options)
    })
}
