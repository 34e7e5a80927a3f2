//! The editor without a window, for the benchmarks to time.

use std::{
    hint::black_box,
    path::Path,
    time::{Duration, Instant},
};

use blastlab_core::{diagnostic::FileError, material::Property};
use blastlab_runtime::Tick;
use eframe::App;
use egui::{Context, Event, Pos2, RawInput, Rect, vec2};

use super::{
    command::Command,
    editor::Editor,
    layout::{LayoutCommand, Page},
};
use crate::{
    editor::{
        author::{library::LibraryCommand, scenario::ScenarioCommand},
        preview::{timeline::TimelineCommand, viewport::ViewCommand},
        workspace::Workspace,
    },
    render::Overlay,
};

const FRAME_TIME: Duration = Duration::from_millis(16);

/// What the user does in a frame.
#[derive(Clone, Copy)]
pub enum ProbeStep {
    /// Nothing.
    Wait,
    /// Moves the time cursor to this tick.
    Seek(u32),
    /// Picks an overlay, by a label from [`Probe::overlays`].
    ShowOverlay(&'static str),
    /// Turns to the Preview page.
    ShowPreview,
    /// Turns to the Table page.
    ShowTable,
    /// Sets the Health of the library's first material.
    SetHealth(f32),
    /// Duplicates the selected material.
    Duplicate,
    /// Moves on to the next fracture seed.
    Reseed,
    /// Undoes the last edit.
    Undo,
}

/// An editor of 1920 by 1080 points, with the pointer over its 3D view.
pub struct Probe {
    window: Context,
    editor: Editor,
}

impl Probe {
    /// Opens `path` as `blastlab PATH` does.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let window = Context::default();
        let creation = eframe::CreationContext::_new_kittest(window.clone());
        let editor = Editor::new(&creation, Some(Workspace::open(path)?), None)?;
        Ok(Self { window, editor })
    }

    /// The labels of the overlays that every asset has.
    pub fn overlays() -> impl Iterator<Item = &'static str> {
        Overlay::FOR_STRUCTURES.iter().map(|overlay| overlay.label())
    }

    /// True until the run has ended.
    pub fn is_busy(&self) -> bool {
        self.editor.preview.progress().is_some()
    }

    /// Takes as long as a frame on screen does, and returns how much of that was work.
    pub fn frame(&mut self, step: ProbeStep) -> Duration {
        let start = Instant::now();
        if let Some(command) = self.command_for(step) {
            self.editor.execute(&self.window, command, None);
        }

        let screen = Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0));
        let input = RawInput {
            screen_rect: Some(screen),
            events: vec![Event::PointerMoved(screen.center() - vec2(0.0, 150.0))],
            ..RawInput::default()
        };
        let mut output =
            self.window.run_ui(input, |ui| self.editor.ui(ui, &mut eframe::Frame::_new_kittest()));

        // What a real frame would go on to compute for the GPU.
        output.textures_delta.clear();
        black_box(self.window.tessellate(output.shapes, output.pixels_per_point));
        if let Some(picture) = self.editor.features.viewport.take_picture() {
            black_box((picture.chunk_table(), picture.bond_table()));
        }

        let work = start.elapsed();
        std::thread::sleep(FRAME_TIME.saturating_sub(work));
        work
    }

    fn command_for(&self, step: ProbeStep) -> Option<Command> {
        Some(match step {
            ProbeStep::Wait => return None,
            ProbeStep::Seek(tick) => TimelineCommand::Seek(Tick(tick)).into(),
            ProbeStep::ShowOverlay(label) => {
                let overlay =
                    Overlay::FOR_STRUCTURES.iter().find(|overlay| overlay.label() == label)?;
                ViewCommand::SetOverlay(*overlay).into()
            }
            ProbeStep::ShowPreview => LayoutCommand::SetPage(Page::Preview).into(),
            ProbeStep::ShowTable => LayoutCommand::SetPage(Page::Table).into(),
            ProbeStep::SetHealth(health) => {
                LibraryCommand::set_value(0, Property::Health, health).into()
            }
            ProbeStep::Duplicate => LibraryCommand::Duplicate.into(),
            ProbeStep::Reseed => {
                ScenarioCommand::SetSeed(self.editor.workspace.scenario.content.seed + 1).into()
            }
            ProbeStep::Undo => Command::Undo,
        })
    }
}
