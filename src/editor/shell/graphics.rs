use std::sync::{Arc, Mutex};

use crate::render::Renderer;

/// The renderer, which paint callbacks share, or why there is none.
pub(crate) type Graphics = Result<Arc<Mutex<Renderer>>, String>;

pub(crate) fn start(creation: &eframe::CreationContext<'_>) -> Graphics {
    match creation.gl.clone().map(Renderer::new) {
        Some(Ok(renderer)) => Ok(Arc::new(Mutex::new(renderer))),
        Some(Err(error)) => Err(format!("The 3D view cannot be drawn: {error}")),
        None => Err("The 3D view needs OpenGL 3.3.".to_owned()),
    }
}
