//! Saves the 3D view as a picture or a clip. A job encodes the pictures, but they are drawn between the
//! window's own frames, as only its thread has OpenGL.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        mpsc::{SyncSender, TrySendError, sync_channel},
    },
};

use blastlab_core::{
    diagnostic::FileError, disk::Transaction, project::Permission, sim::SceneRecording,
};
use egui::Ui;

use super::command::ExportCommand;
use crate::{
    editor::{
        preview::heatmap::DamageReading,
        shell::{Answer, Dialog, Graphics, HandlerContext, WaitingDialog},
        workspace::Workspace,
    },
    film::{Film, Medium},
    render::{Image, Picture},
};

/// How many drawn pictures may wait for the encoder.
const QUEUE_LENGTH: usize = 2;

/// What a film takes from the other features, so that it looks as the window does.
#[derive(Clone, Copy)]
pub(crate) struct FilmSource<'a> {
    pub graphics: &'a Graphics,
    /// What the 3D view last showed.
    pub picture: Option<&'a Picture>,
    pub reading: Option<&'a DamageReading>,
}

pub(super) fn start(
    medium: Medium,
    path: PathBuf,
    source: FilmSource<'_>,
    context: &mut HandlerContext<'_>,
) -> Result<(), FileError> {
    if let Some(error) = source.graphics.error() {
        return Err(FileError::new(&path, error.to_string()));
    }
    // A dialog asks about replacing a file, but not about what is in a folder.
    let permission =
        if medium == Medium::Frames { Permission::Unasked } else { Permission::Dialog };
    let mut guard = context.workspace.guard("render", permission);
    medium.reserve(&path, &mut guard)?;
    let film = Arc::new(film_of(medium, &path, source, context)?);

    let (images, inbox) = sync_channel(QUEUE_LENGTH);
    let title = format!("Drawing {}", path.file_name().unwrap_or_default().display());
    let encoded_film = film.clone();
    let encoding = WaitingDialog::spawn(context.window, title, move |progress| {
        let mut transaction = Transaction::default();
        let warning =
            encoded_film.put(&path, inbox.into_iter(), &guard, &mut transaction, progress)?;
        // A cancel may have come after the last frame.
        if !progress.is_cancelled() {
            transaction.commit()?;
        }
        Ok(ExportCommand::Filmed { path, warning }.into())
    });

    context.open_dialog(FilmingDialog {
        film,
        size: medium.usual_size(),
        graphics: source.graphics.clone(),
        drawn: 0,
        waiting_image: None,
        images,
        encoding,
    });
    Ok(())
}

fn film_of(
    medium: Medium,
    path: &Path,
    source: FilmSource<'_>,
    context: &HandlerContext<'_>,
) -> Result<Film, FileError> {
    let (run, picture) = match (context.preview.shown(), source.picture) {
        (Some(run), Some(picture)) if is_picture_of(picture, &run.scene) => (run, picture),
        _ => {
            return Err(FileError::new(
                path,
                "There is no picture yet; look at the Preview page first",
            ));
        }
    };
    let last_tick = match medium {
        Medium::Png => context.now,
        _ if run.is_finished() => run.latest_tick(),
        _ => return Err(FileError::new(path, "The run has not ended yet; try again when it has")),
    };

    let scale = source.reading.and_then(DamageReading::section_scale);
    let mut look = picture.clone();
    look.highlights.clear();
    let materials: Vec<&str> =
        context.preview.swatches().iter().map(|swatch| swatch.name.as_str()).collect();
    Ok(Film::new(&run.scene, (&look, &materials), scale, medium, last_tick))
}

fn is_picture_of(picture: &Picture, run: &SceneRecording) -> bool {
    let drawn = picture.objects.iter().map(|object| Arc::as_ptr(&object.asset));
    drawn.eq(run.objects.iter().map(|object| Arc::as_ptr(&object.asset)))
}

struct FilmingDialog {
    film: Arc<Film>,
    /// The pictures' width and height, in pixels.
    size: [u32; 2],
    graphics: Graphics,
    /// How many of the film's pictures have been drawn.
    drawn: usize,
    /// A picture that the encoder has had no room for yet.
    waiting_image: Option<Image>,
    images: SyncSender<Image>,
    encoding: WaitingDialog,
}

impl FilmingDialog {
    fn draw_next(&mut self) -> Option<Image> {
        let picture = self.film.pictures.get(self.drawn)?;
        let image = self.graphics.renderer()?.image(picture, self.size);
        self.drawn += 1;
        Some(image)
    }
}

impl Dialog for FilmingDialog {
    fn ui(&mut self, ui: &mut Ui, workspace: &Workspace) -> Option<Answer> {
        if let Some(image) = self.waiting_image.take().or_else(|| self.draw_next()) {
            match self.images.try_send(image) {
                Ok(()) => {}
                Err(TrySendError::Full(image)) => self.waiting_image = Some(image),
                // The encoder has failed, and says why.
                Err(TrySendError::Disconnected(_)) => self.drawn = self.film.pictures.len(),
            }
        }
        if self.waiting_image.is_some() || self.drawn < self.film.pictures.len() {
            ui.ctx().request_repaint();
        }
        self.encoding.ui(ui, workspace)
    }

    fn running_job(&self) -> Option<&str> {
        self.encoding.running_job()
    }
}
