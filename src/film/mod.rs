//! A run as a picture or a clip, with its legend.

mod caption;
mod encoders;
mod frames;
mod medium;
mod mp4;

use std::{error::Error, path::Path};

use self::caption::Caption;
pub(crate) use self::medium::Medium;
use blastlab_core::{
    diagnostic::FileError,
    disk::{Guard, Transaction},
    figures::compact,
    sim::{Recording, Tick},
};
use blastlab_geometry::Progress;

use crate::render::{Image, Legend, Overlay, Picture, SectionScale};

/// The pictures that are to be drawn, and what is to be written on each.
pub(crate) struct Film {
    pub pictures: Vec<Picture>,
    captions: Vec<Caption>,
    medium: Medium,
}

impl Film {
    /// `look` as it is at `last`, or on its way there from the start of the run. `materials` has the
    /// names of its materials.
    pub fn new(
        run: &Recording,
        (look, materials): (&Picture, &[&str]),
        scale: Option<SectionScale>,
        medium: Medium,
        last: Tick,
    ) -> Self {
        let scale = scale.filter(|_| look.overlay == Overlay::Sections);
        let ticks: Vec<u32> = match medium.ticks_per_frame() {
            Some(step) => (0..=last.0.div_ceil(step)).map(|it| (it * step).min(last.0)).collect(),
            None => vec![last.0],
        };
        let at = |tick: u32| match run.frame(Tick(tick)) {
            // The window may show other damage on it than the run's, such as a game's snapshot.
            frame if std::sync::Arc::ptr_eq(frame, &look.frame) && look.sections.is_some() => {
                look.clone()
            }
            frame => look.at(frame, scale.as_ref()),
        };
        let pictures = Vec::from_iter(ticks.into_iter().map(at));
        let of_sections = scale.map(|SectionScale { title, top, .. }| Legend::Scale {
            title,
            labels: [0.0, top / 2.0, top].map(compact),
        });
        let caption = |picture: &Picture| {
            let legend = Legend::of(picture, materials.iter().copied(), run.setup.rules);
            Caption::of(picture, legend.or_else(|| of_sections.clone()))
        };
        Self { captions: pictures.iter().map(caption).collect(), pictures, medium }
    }

    /// Adds its files to the transaction. `images` are the pictures, drawn. If they end early, as on a
    /// cancel, that is an error.
    /// Returns a warning about the file, if there is one.
    pub fn put(
        &self,
        path: &Path,
        mut images: impl Iterator<Item = Image>,
        guard: &Guard,
        transaction: &mut Transaction,
        progress: &Progress,
    ) -> Result<Option<String>, FileError> {
        let steps = progress.steps(self.captions.len(), 1.0);
        let frames = self.captions.iter().map(|caption| -> Result<Image, Box<dyn Error>> {
            let mut image =
                images.next().filter(|_| !progress.is_cancelled()).ok_or("It was cancelled")?;
            caption.draw_on(&mut image)?;
            steps.take_one();
            Ok(image)
        });
        encoders::put(self.medium, path, frames, guard, transaction).map_err(|error| match error
            .downcast::<FileError>(
        ) {
            Ok(error) => *error,
            Err(error) => FileError::new(path, format!("Cannot be written: {error}")),
        })
    }
}
