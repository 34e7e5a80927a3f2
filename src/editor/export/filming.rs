//! Draws a film's pictures between the window's own frames, as only its thread has OpenGL.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{SyncSender, TrySendError, sync_channel},
    },
};

use blastlab_core::disk::{Guard, Transaction};
use egui::{Context, Ui};

use super::command::ExportCommand;
use crate::{
    editor::{Answer, Waiting, shell::graphics::Graphics},
    film::Film,
    render::Image,
};

pub(crate) struct Filming {
    film: Arc<Film>,
    size: [u32; 2],
    drawn: usize,
    /// Drawn, but not yet taken by the encoder.
    held: Option<Image>,
    images: SyncSender<Image>,
    encoding: Waiting,
}

impl Filming {
    pub fn start(
        context: &Context,
        film: Film,
        size: [u32; 2],
        path: PathBuf,
        guard: Guard,
    ) -> Self {
        let ((images, inbox), film) = (sync_channel(2), Arc::new(film));
        let title = format!("Drawing {}", path.file_name().unwrap_or_default().display());
        let encoded = film.clone();
        let encoding = Waiting::spawn(context, title, move |progress| {
            let mut transaction = Transaction::default();
            let warning = encoded
                .put(&path, inbox.into_iter(), &guard, &mut transaction, progress)
                .map_err(|error| error.to_string())?;
            // A cancel may have come after the last frame.
            if !progress.is_cancelled() {
                transaction.commit().map_err(|error| error.to_string())?;
            }
            Ok(ExportCommand::Filmed(path, warning).into())
        });
        Self { film, size, drawn: 0, held: None, images, encoding }
    }

    pub fn running_job(&self) -> Option<&str> {
        self.encoding.running_job()
    }

    pub fn show(&mut self, ui: &mut Ui, graphics: &Graphics) -> Option<Answer> {
        if let (None, Some(picture)) = (&self.held, self.film.pictures.get(self.drawn))
            && let Some(mut renderer) = graphics.as_ref().ok().and_then(|it| it.lock().ok())
        {
            (self.held, self.drawn) = (Some(renderer.image(picture, self.size)), self.drawn + 1);
        }
        match self.held.take().map(|image| self.images.try_send(image)) {
            Some(Err(TrySendError::Full(image))) => self.held = Some(image),
            // The encoder has failed, and says why.
            Some(Err(TrySendError::Disconnected(_))) => self.drawn = self.film.pictures.len(),
            Some(Ok(())) | None => {}
        }
        if self.held.is_some() || self.drawn < self.film.pictures.len() {
            ui.ctx().request_repaint();
        }
        self.encoding.show(ui)
    }
}
