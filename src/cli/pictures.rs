//! Pictures of runs, in a build that can draw them.

use blastlab_core::{
    disk::Guard,
    study::{Case, Outcome},
};

use super::{output::Failure, shot::Shot};

#[cfg(feature = "gui")]
pub(super) struct OffscreenRenderer(crate::render::Offscreen);

#[cfg(feature = "gui")]
impl OffscreenRenderer {
    pub fn open() -> Result<Self, String> {
        crate::render::Offscreen::new().map(Self)
    }

    pub fn before_and_after(&mut self, outcome: &Outcome) -> Option<[Vec<u8>; 2]> {
        self.0.renderer.before_and_after(outcome)
    }

    pub fn end_of(&mut self, outcome: &Outcome, size: [u32; 2]) -> Result<Vec<u8>, Failure> {
        let [_, end] = crate::render::Picture::of_outcome(outcome, outcome.usual_top(), size, true);
        Ok(self.0.renderer.image(&end, size).to_png()?)
    }

    /// Writes the file, and says what is in it.
    pub fn film(&mut self, case: &Case, shot: &Shot, guard: &mut Guard) -> Result<String, Failure> {
        use blastlab_core::{
            diagnostic::{Diagnostic, FileError},
            disk::Transaction,
            report::counted,
            study::Runner,
        };

        use super::{output::tell, writing::commit};
        use crate::{
            film::{Film, Medium},
            render::{Overlay, Picture, SectionScale},
        };
        let (path, medium) = (&shot.output, Medium::of(&shot.output)?);
        medium.reserve(path, guard)?;
        let family = &case.scenario.family;
        let lacking = if family.crumples() {
            "A crumpling body has no stress, load or anchors"
        } else {
            "Only a vehicle has sections"
        };
        let overlay = match &shot.overlay {
            Some(name) => Overlay::by_key(name, family).ok_or(lacking)?,
            None if family.front.is_some() && !family.crumples() => Overlay::Sections,
            None => Overlay::Look,
        };
        let (size, end) = (shot.size.unwrap_or(medium.usual_size()), case.setup()?.last_tick);
        let last = shot.time.unwrap_or(end);
        let frames = super::output::with_progress(|progress| -> Result<usize, Failure> {
            // The sections' colours go by the damage at the end.
            let needed = if overlay == Overlay::Sections { end } else { last };
            let run = Runner::new(progress).recording(case, needed, 0.2)?;
            let side = shot.view.as_deref().and_then(|it| Shot::side_towards(it, case));
            let first = Picture::opening(&run, side, size, true);
            let (camera, explosion) = (first.camera.following(shot.explode), shot.explode);
            let look = Picture { overlay, camera, explosion, ..first };
            let problems = std::collections::BTreeSet::from_iter(
                look.finishes.iter().filter_map(|it| Some(it.problem.as_ref()?.to_string())),
            );
            for problem in problems {
                tell(Diagnostic::warning(problem));
            }
            let names = Vec::from_iter(run.setup.materials().map(|it| it.name.as_str()));
            let outcome = Outcome::new(case.clone(), run.clone());
            let scale = SectionScale::of_outcome(&outcome, outcome.usual_top());
            let film = Film::new(&run, (&look, &names), scale, medium, last);
            let images = film.pictures.iter().map(|it| self.0.renderer.image(it, size));
            let mut transaction = Transaction::default();
            if let Some(warning) = film.put(path, images, guard, &mut transaction, progress)? {
                tell(Diagnostic::warning(FileError::new(path, warning)));
            }
            commit(transaction)?;
            Ok(film.pictures.len())
        })?;
        Ok(format!(
            "Wrote {}: {} of {} × {}",
            path.display(),
            counted(frames, "frame"),
            size[0],
            size[1]
        ))
    }
}

/// A build without OpenGL cannot make one, so the type has no values.
#[cfg(not(feature = "gui"))]
pub(super) enum OffscreenRenderer {}

#[cfg(not(feature = "gui"))]
impl OffscreenRenderer {
    pub fn open() -> Result<Self, String> {
        Err("Pictures need OpenGL, and this build lacks the `gui` feature that brings it"
            .to_owned())
    }

    pub fn before_and_after(&mut self, _: &Outcome) -> Option<[Vec<u8>; 2]> {
        match *self {}
    }

    pub fn film(&mut self, _: &Case, _: &Shot, _: &mut Guard) -> Result<String, Failure> {
        match *self {}
    }

    pub fn end_of(&mut self, _: &Outcome, _: [u32; 2]) -> Result<Vec<u8>, Failure> {
        match *self {}
    }
}
