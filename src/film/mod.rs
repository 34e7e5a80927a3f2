//! Saves a run as a picture or a clip, with a legend on each frame.

mod caption;
mod encoders;
mod error;
mod frames;
mod medium;
mod mp4;

use std::{path::Path, sync::Arc};

use blastlab_core::{
    diagnostic::FileError, disk::Transaction, figures::compact, project::OutputGuard,
    sim::SceneRecording,
};
use blastlab_geometry::Progress;
use blastlab_runtime::Tick;

pub(crate) use self::medium::Medium;
use self::{caption::FrameCaption, error::FilmError};
use crate::render::{Image, Legend, Overlay, Picture, SectionScale};

/// The frames of a picture or a clip, planned but not yet rendered.
///
/// The caller renders [`Self::pictures`] on the thread that has the GL context, and passes the images
/// to [`Self::put`], which may run on another.
pub(crate) struct Film {
    pub pictures: Vec<Picture>,
    /// One for each picture.
    captions: Vec<FrameCaption>,
    medium: Medium,
}

impl Film {
    /// Plans a still of the tick `last`, or a clip from the start of the run up to that tick.
    ///
    /// Each frame has the camera and the overlay of `view`. `material_names` has a name for each part
    /// of its active object.
    pub fn new(
        run: &SceneRecording,
        (view, material_names): (&Picture, &[&str]),
        scale: Option<SectionScale>,
        medium: Medium,
        last: Tick,
    ) -> Self {
        let scale = scale.filter(|_| view.overlay == Overlay::Sections);
        let picture_at = |tick: Tick| {
            let frame = run.objects[view.active].frame(tick);
            // On its own frame, the window may show other damage than the run's, such as a game's snapshot.
            if Arc::ptr_eq(frame, &view.frame) && view.sections.is_some() {
                view.clone()
            } else {
                view.at(run, tick, scale.as_ref())
            }
        };
        let pictures: Vec<Picture> = medium.ticks_up_to(last).into_iter().map(picture_at).collect();

        let sections_legend = scale.map(|SectionScale { title, top, .. }| Legend::Scale {
            title,
            labels: [0.0, top / 2.0, top].map(compact),
        });
        let rules = run.objects[view.active].setup.rules;
        let caption_of = |picture: &Picture| {
            let legend = Legend::of(picture, material_names.iter().copied(), rules);
            FrameCaption::of(picture, legend.or_else(|| sections_legend.clone()))
        };
        Self { captions: pictures.iter().map(caption_of).collect(), pictures, medium }
    }

    /// Captions and encodes the rendered `images`, and adds the files to the transaction.
    ///
    /// Returns a warning about the file, if there is one. Too few images, as after a cancel, are an error.
    pub fn put(
        &self,
        path: &Path,
        mut images: impl Iterator<Item = Image>,
        guard: &OutputGuard,
        transaction: &mut Transaction,
        progress: &Progress,
    ) -> Result<Option<String>, FileError> {
        let steps = progress.steps(self.captions.len(), 1.0);
        let captioned = self.captions.iter().map(|caption| {
            let mut image = images.next().ok_or(FilmError::Cancelled)?;
            if progress.is_cancelled() {
                return Err(FilmError::Cancelled);
            }
            caption.draw_on(&mut image).map_err(FilmError::Caption)?;
            steps.take_one();
            Ok(image)
        });
        encoders::put(self.medium, path, captioned, guard, transaction).map_err(|error| match error
        {
            FilmError::File(error) => error,
            error => FileError::new(path, format!("Cannot be written: {error}")),
        })
    }
}
