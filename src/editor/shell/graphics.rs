//! The window's one renderer.

use std::sync::{Arc, Mutex, MutexGuard};

use crate::render::Renderer;

/// Why there is no 3D view. The rest of the editor works without one.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum GraphicsError {
    #[error("The 3D view needs OpenGL 3.3.")]
    NoOpenGl,
    /// With the driver's message.
    #[error("The 3D view cannot be drawn: {0}")]
    RendererFailed(String),
}

/// The renderer, which paint callbacks share, or why there is none.
#[derive(Clone)]
pub(crate) struct Graphics {
    renderer: Result<Arc<Mutex<Renderer>>, GraphicsError>,
}

impl Graphics {
    pub(super) fn start(creation: &eframe::CreationContext<'_>) -> Self {
        let renderer = match creation.gl.clone().map(Renderer::new) {
            Some(Ok(renderer)) => Ok(Arc::new(Mutex::new(renderer))),
            Some(Err(error)) => Err(GraphicsError::RendererFailed(error.to_string())),
            None => Err(GraphicsError::NoOpenGl),
        };
        Self { renderer }
    }

    /// Lets go of the renderer, which frees its GL objects unless a clone is left.
    pub(super) fn shut_down(&mut self) {
        self.renderer = Err(GraphicsError::NoOpenGl);
    }

    pub fn error(&self) -> Option<&GraphicsError> {
        self.renderer.as_ref().err()
    }

    /// Only the window's thread may draw with the renderer.
    pub fn renderer(&self) -> Option<MutexGuard<'_, Renderer>> {
        self.renderer.as_ref().ok()?.lock().ok()
    }
}
