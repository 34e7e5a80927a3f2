//! The shaders against reference pictures. `BLASTLAB_BLESS=1` rewrites the pictures; look at them then.

use std::fs;

use blastlab_core::{
    project::Samples,
    study::{Case, Experiment, Outcome, Runner},
};
use blastlab_geometry::Progress;

use super::{Offscreen, Overlay, Picture};

const SIZE: [u32; 2] = [320, 200];

/// Runs a sample scenario for `duration` seconds.
pub(super) fn outcome_of(sample: &str, duration: f64) -> Outcome {
    let mut scenario = Samples::scenario(sample).unwrap().content;
    scenario.duration = duration;
    let library = Samples::library().unwrap().content.into();
    let case = Case { name: String::new(), scenario, library, configuration: Default::default() };
    let mut runs = Experiment::of(&case, &[]).run(&Runner::new(&Progress::default())).unwrap();
    runs.remove(0).result.unwrap()
}

#[test]
#[ignore = "needs EGL"]
fn the_shaders_draw_the_reference_pictures() {
    let mut offscreen = Offscreen::new().unwrap();
    let [_, wall] = Picture::of_outcome(&outcome_of("wall", 1.2), 1.0, SIZE, true);
    let [car, _] = Picture::of_outcome(&outcome_of("car-front", 0.1), 1.0, SIZE, false);
    let [house, _] = Picture::of_outcome(&outcome_of("house", 0.1), 1.0, SIZE, true);
    let bonds = wall.clone().with_overlay(Overlay::Bonds);
    let mut exploded = house.clone().with_explosion(0.2);
    exploded.explosion = 0.5;

    let pictures =
        [("house", house), ("exploded", exploded), ("wall", wall), ("bonds", bonds), ("car", car)];
    for (name, picture) in pictures {
        let path = format!("{}/tests/pictures/{name}.png", env!("CARGO_MANIFEST_DIR"));
        let image = offscreen.renderer.image(&picture, SIZE);
        if std::env::var_os("BLASTLAB_BLESS").is_some() {
            fs::write(&path, image.to_png().unwrap()).unwrap();
        }

        let drawn = image.rgb();
        let reference = ::image::open(path).unwrap().into_rgb8().into_raw();
        assert_eq!(drawn.len(), reference.len(), "{name}");
        // Drivers differ at edges and in grain, but not over whole faces.
        let differences =
            drawn.iter().zip(&reference).map(|(&own, &expected)| f64::from(own.abs_diff(expected)));
        let mean = differences.sum::<f64>() / reference.len() as f64;
        assert!(mean < 1.0, "{name} differs by {mean}");
    }
}
