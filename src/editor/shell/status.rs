//! What the status bar says of the latest thing that was done without a dialog.

use std::{path::Path, time::Duration};

use egui::Context;

/// How long a message stays, in seconds.
const MESSAGE_LIFETIME: f64 = 10.0;

#[derive(Default)]
pub(crate) struct StatusLine {
    message: Option<String>,
    /// The time at which the message was first drawn, in seconds by egui's clock.
    shown_since: Option<f64>,
    alert: Option<String>,
}

impl StatusLine {
    /// Shows a message that goes by itself.
    pub fn tell(&mut self, message: impl Into<String>) {
        self.message = Some(message.into());
        self.shown_since = None;
    }

    pub fn tell_cancelled(&mut self, job_title: &str) {
        self.tell(format!("Cancelled: {job_title}"));
    }

    pub fn tell_exported(&mut self, path: &Path) {
        self.tell(format!("Exported to {}", path.display()));
    }

    /// Shows a warning that stays until it is clicked or cleared, as the user's work is at risk.
    pub fn raise_alert(&mut self, alert: impl Into<String>) {
        self.alert = Some(alert.into());
    }

    pub fn clear_alert(&mut self) {
        self.alert = None;
    }

    pub(super) fn alert(&self) -> Option<&str> {
        self.alert.as_deref()
    }

    /// The message, until it has been shown for long enough.
    pub(super) fn message(&mut self, window: &Context) -> Option<&str> {
        self.message.as_ref()?;
        let now = window.input(|input| input.time);
        let expiry = *self.shown_since.get_or_insert(now) + MESSAGE_LIFETIME;
        if now >= expiry {
            self.message = None;
        } else {
            window.request_repaint_after(Duration::from_secs_f64(expiry - now));
        }
        self.message.as_deref()
    }
}
