//! The shaders against reference pictures. `BLASTLAB_BLESS=1` writes those again; look at them then.

use std::{fs, io::Cursor};

use blastlab_core::{
    project::Samples,
    study::{Case, Experiment, Outcome, Runner},
};
use blastlab_geometry::Progress;

use super::{Offscreen, Overlay, Picture};

const SIZE: [u32; 2] = [320, 200];

pub(super) fn outcome_of(sample: &str, duration: f64) -> Outcome {
    let mut scenario = Samples::scenario(sample).unwrap().content;
    scenario.duration = duration;
    let library = Samples::library().unwrap().content.into();
    let case = Case { name: String::new(), scenario, library, configuration: Default::default() };
    Experiment::of(&case, &[])
        .run(&Runner::new(&Progress::default()))
        .unwrap()
        .remove(0)
        .result
        .unwrap()
}

#[test]
#[ignore = "needs EGL"]
fn the_shaders_draw_the_reference_pictures() {
    let mut offscreen = Offscreen::new().unwrap();
    let [_, wall] = Picture::of_outcome(&outcome_of("wall", 1.2), 1.0, SIZE, true);
    let [car, _] = Picture::of_outcome(&outcome_of("car-front", 0.1), 1.0, SIZE, false);
    let bonds = Picture { overlay: Overlay::Bonds, ..wall.clone() };
    let [house, _] = Picture::of_outcome(&outcome_of("house", 0.1), 1.0, SIZE, true);
    let exploded = Picture { explosion: 0.5, camera: house.camera.following(0.2), ..house.clone() };
    for (name, picture) in
        [("house", house), ("exploded", exploded), ("wall", wall), ("bonds", bonds), ("car", car)]
    {
        let path = format!("{}/tests/pictures/{name}.png", env!("CARGO_MANIFEST_DIR"));
        let image = offscreen.renderer.image(&picture, SIZE);
        if std::env::var_os("BLASTLAB_BLESS").is_some() {
            fs::write(&path, image.to_png().unwrap()).unwrap();
        }
        let mut file = png::Decoder::new(Cursor::new(fs::read(path).unwrap())).read_info().unwrap();
        let mut reference = vec![0; file.output_buffer_size().unwrap()];
        file.next_frame(&mut reference).unwrap();
        // Drivers differ at edges and in grain, but not over whole faces.
        let differences =
            image.rgb().into_iter().zip(&reference).map(|(a, &b)| f64::from(a.abs_diff(b)));
        let mean = differences.sum::<f64>() / reference.len() as f64;
        assert!(image.rgb().len() == reference.len() && mean < 1.0, "{name} differs by {mean}");
    }
}
