//! An OpenGL context with no window and no display, by way of EGL.

use std::{error::Error, marker::PhantomData, sync::Arc};

use khronos_egl as egl;

use super::Renderer;

/// `EGL_PLATFORM_SURFACELESS_MESA`, the platform that needs no display server.
const SURFACELESS: egl::Enum = 0x31dd;

type EglDriver = egl::DynamicInstance<egl::EGL1_5>;

/// A renderer with a GL context of its own.
pub(crate) struct Offscreen {
    /// This field comes before the driver, so that it is dropped while the driver is still loaded.
    pub renderer: Renderer,
    _driver: Box<EglDriver>,
    /// The context is current only on the thread that made it, so the type must not be `Send`.
    _one_thread: PhantomData<*const ()>,
}

const REMEDY: &str = if cfg!(any(windows, target_os = "macos")) {
    "This system comes without EGL; export the picture or the report from the window"
} else {
    "On Debian or Ubuntu, install libegl1 and libgl1-mesa-dri"
};

#[derive(Debug, thiserror::Error)]
#[error("Pictures need OpenGL 3.3 through EGL, and there is none here ({cause}). {REMEDY}")]
pub(crate) struct NoOpenGl {
    /// What the driver or its loader said.
    cause: String,
}

impl Offscreen {
    pub fn new() -> Result<Self, NoOpenGl> {
        Self::open().map_err(|error| NoOpenGl { cause: error.to_string() })
    }

    #[expect(unsafe_code, reason = "the compiler cannot check a driver or its function pointers")]
    fn open() -> Result<Self, Box<dyn Error>> {
        // SAFETY: this is the system's EGL library, whose functions are as the crate declares them.
        let driver = Box::new(unsafe { EglDriver::load_required() }?);
        // SAFETY: the call is given no native display to read.
        let surfaceless = unsafe {
            driver.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])
        };
        // SAFETY: the call is given no native display to read.
        let default = unsafe { driver.get_display(egl::DEFAULT_DISPLAY) };

        let starts = |display: &egl::Display| driver.initialize(*display).is_ok();
        let display = surfaceless
            .ok()
            .filter(starts)
            .or_else(|| default.filter(starts))
            .ok_or("no driver starts")?;
        make_context_current(&driver, display)?;

        let find_function = |name: &str| {
            driver.get_proc_address(name).map_or(std::ptr::null(), |function| function as *const _)
        };
        // SAFETY: the context is current on this thread, and its driver outlives the renderer.
        let gl = unsafe { three_d::context::Context::from_loader_function(find_function) };
        Ok(Self {
            renderer: Renderer::new(Arc::new(gl))?,
            _driver: driver,
            _one_thread: PhantomData,
        })
    }
}

/// Creates an OpenGL 3.3 core context, and makes it current without a surface.
fn make_context_current(driver: &EglDriver, display: egl::Display) -> Result<(), Box<dyn Error>> {
    // EGL's attribute lists are pairs of a key and a value, and end with `NONE`.
    const CONFIG: [egl::Int; 5] =
        [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
    const CONTEXT: [egl::Int; 7] = [
        egl::CONTEXT_MAJOR_VERSION,
        3,
        egl::CONTEXT_MINOR_VERSION,
        3,
        egl::CONTEXT_OPENGL_PROFILE_MASK,
        egl::CONTEXT_OPENGL_CORE_PROFILE_BIT,
        egl::NONE,
    ];
    driver.bind_api(egl::OPENGL_API)?;
    let config =
        driver.choose_first_config(display, &CONFIG)?.ok_or("the driver has no desktop OpenGL")?;
    let context = driver.create_context(display, config, None, &CONTEXT)?;
    driver.make_current(display, None, None, Some(context))?;
    Ok(())
}
