//! Draws runs without a window, for `render` and for the pictures of `run`.

use std::collections::BTreeSet;

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::Transaction,
    document::Family,
    project::OutputGuard,
    report::counted,
    study::{Case, Outcome, Runner},
};
use glam::DVec3;

use crate::{
    cli::{
        output::{CommandError, tell, with_progress},
        render_flags::{RenderFlags, ViewFlag},
        writing::commit,
    },
    film::{Film, Medium},
    render::{Offscreen, Overlay, Picture, SectionScale},
};

pub(in crate::cli) struct OffscreenRenderer {
    offscreen: Offscreen,
}

impl OffscreenRenderer {
    pub fn open() -> Result<Self, CommandError> {
        Ok(Self { offscreen: Offscreen::new().map_err(CommandError::other)? })
    }

    /// The PNGs of a run's start and end, for the HTML report.
    pub fn before_and_after(&mut self, outcome: &Outcome) -> Option<[Vec<u8>; 2]> {
        self.offscreen.renderer.before_and_after(outcome)
    }

    pub fn png_of_end(
        &mut self,
        outcome: &Outcome,
        size: [u32; 2],
    ) -> Result<Vec<u8>, CommandError> {
        let [_, end] = Picture::of_outcome(outcome, outcome.usual_top(), size, true);
        self.offscreen.renderer.image(&end, size).to_png().map_err(CommandError::other)
    }

    /// Runs the case and writes its picture or clip. Returns a line that says what was written.
    pub fn write_film(
        &mut self,
        case: &Case,
        flags: &RenderFlags,
        guard: &mut OutputGuard,
    ) -> Result<String, CommandError> {
        let path = &flags.output;
        let medium = Medium::of(path)?;
        medium.reserve(path, guard)?;
        let family = case.scenario.family();
        let overlay = overlay_for(flags, family)?;
        let size = flags.size.unwrap_or(medium.usual_size());
        let end = case.setup()?.last_tick;
        let last_shown = flags.time.unwrap_or(end);

        let frames = with_progress(|progress| -> Result<usize, CommandError> {
            // The colours of sections are scaled by the damage at the end of the run.
            let last_needed = if overlay == Overlay::Sections { end } else { last_shown };
            let run = Runner::new(progress).recording(case, last_needed, 0.2)?;
            let outcome = Outcome::new(case.clone(), run);

            let turn = outcome.setup.start.pose;
            let side = flags.view.map(|view| turn.turn_to_world(towards_viewer(view, family)));
            let opening = Picture::at_start(&outcome, side, size, true);
            let look = opening.with_overlay(overlay).with_explosion(flags.explode);
            warn_of_texture_problems(&look);

            let names =
                Vec::from_iter(outcome.setup.materials().map(|material| material.name.as_str()));
            let scale = SectionScale::of_outcome(&outcome, outcome.usual_top());
            let film = Film::new(&outcome.scene, (&look, &names), scale, medium, last_shown);

            let renderer = &mut self.offscreen.renderer;
            let images = film.pictures.iter().map(|picture| renderer.image(picture, size));
            let mut transaction = Transaction::default();
            if let Some(warning) = film.put(path, images, guard, &mut transaction, progress)? {
                tell(Diagnostic::warning(FileError::new(path, warning)));
            }
            commit(transaction)?;
            Ok(film.pictures.len())
        })?;

        let [width, height] = size;
        Ok(format!("Wrote {}: {} of {width} × {height}", path.display(), counted(frames, "frame")))
    }
}

fn overlay_for(flags: &RenderFlags, family: &Family) -> Result<Overlay, CommandError> {
    let Some(key) = &flags.overlay else {
        let is_fracturing_vehicle = family.front.is_some() && !family.crumples();
        return Ok(if is_fracturing_vehicle { Overlay::Sections } else { Overlay::Look });
    };
    match Overlay::by_key(key, family) {
        Some(overlay) => Ok(overlay),
        None if family.crumples() => {
            Err(CommandError::Usage("A crumpling body has no stress, load or anchors"))
        }
        None => Err(CommandError::Usage("Only a vehicle has sections")),
    }
}

/// The direction from the asset to the viewer. Left and right are the asset's own.
fn towards_viewer(view: ViewFlag, family: &Family) -> DVec3 {
    let front = family.front.map_or(DVec3::NEG_Y, |front| front.vector());
    let left = DVec3::Z.cross(front);
    match view {
        ViewFlag::Front => front,
        ViewFlag::Back => -front,
        ViewFlag::Left => left,
        ViewFlag::Right => -left,
        ViewFlag::Top => DVec3::Z,
    }
}

/// Several parts may share a texture, so each problem is told only once.
fn warn_of_texture_problems(picture: &Picture) {
    let finishes = picture.objects.iter().flat_map(|object| &object.material_sets);
    let problems = finishes.filter_map(|finish| finish.image_error.as_ref());
    for problem in BTreeSet::from_iter(problems.map(ToString::to_string)) {
        tell(Diagnostic::warning(problem));
    }
}
