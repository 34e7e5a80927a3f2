//! An OpenGL context with no window and no display, by way of EGL.

use std::{error::Error, sync::Arc};

use khronos_egl as egl;

use super::Renderer;

/// Mesa's platform that needs no display server.
const SURFACELESS: egl::Enum = 0x31dd;

/// It must stay on the thread that made it.
pub(crate) struct Offscreen {
    /// Before the driver, so that it is dropped while that is still loaded.
    pub renderer: Renderer,
    _driver: Box<egl::DynamicInstance<egl::EGL1_5>>,
    _one_thread: std::marker::PhantomData<*const ()>,
}

impl Offscreen {
    pub fn new() -> Result<Self, String> {
        Self::open().map_err(|cause| {
            let remedy = if cfg!(any(windows, target_os = "macos")) {
                "This system comes without EGL; export the picture or the report from the window"
            } else {
                "On Debian or Ubuntu, install libegl1 and libgl1-mesa-dri"
            };
            format!(
                "Pictures need OpenGL 3.3 through EGL, and there is none here ({cause}). {remedy}"
            )
        })
    }

    #[expect(unsafe_code, reason = "the compiler cannot check a driver or its function pointers")]
    fn open() -> Result<Self, Box<dyn Error>> {
        // SAFETY: this is the system's EGL library, whose functions are as the crate declares them.
        let driver = Box::new(unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }?);
        // SAFETY: neither call is given a native display to read.
        let displays = unsafe {
            [
                driver
                    .get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])
                    .ok(),
                driver.get_display(egl::DEFAULT_DISPLAY),
            ]
        };
        let display = displays
            .into_iter()
            .flatten()
            .find(|&it| driver.initialize(it).is_ok())
            .ok_or("no driver starts")?;
        driver.bind_api(egl::OPENGL_API)?;
        let wanted =
            [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let config = driver
            .choose_first_config(display, &wanted)?
            .ok_or("the driver has no desktop OpenGL")?;
        let core = egl::CONTEXT_OPENGL_CORE_PROFILE_BIT;
        let version = [
            egl::CONTEXT_MAJOR_VERSION,
            3,
            egl::CONTEXT_MINOR_VERSION,
            3,
            egl::CONTEXT_OPENGL_PROFILE_MASK,
            core,
            egl::NONE,
        ];
        driver.make_current(
            display,
            None,
            None,
            Some(driver.create_context(display, config, None, &version)?),
        )?;
        let find = |name: &str| {
            driver.get_proc_address(name).map_or(std::ptr::null(), |it| it as *const _)
        };
        // SAFETY: the context is current on this thread, and its driver outlives the renderer.
        let gl = unsafe { three_d::context::Context::from_loader_function(find) };
        Ok(Self {
            renderer: Renderer::new(Arc::new(gl))?,
            _driver: driver,
            _one_thread: std::marker::PhantomData,
        })
    }
}
