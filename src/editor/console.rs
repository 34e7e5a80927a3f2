//! The console that Windows opens for a program that is started from its icon.
//!
//! Blastlab is a console program, so that shells wait for its commands and show their output.

use std::{ffi::c_void, ptr};

/// Closes the console if it was opened for this program alone. Closing it by hand would end the
/// editor, with its unsaved work. A terminal that the editor was started from is left as it is.
#[expect(unsafe_code, reason = "the standard library has no call for this")]
pub(super) fn close_own() {
    /// The numbers by which Windows knows the standard input, output and error.
    const STANDARD_HANDLES: [i32; 3] = [-10, -11, -12];

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetConsoleProcessList(processes: *mut u32, capacity: u32) -> u32;
        fn FreeConsole() -> i32;
        fn SetStdHandle(which: u32, handle: *mut c_void) -> i32;
    }

    let mut processes = [0; 2];
    // SAFETY: `processes` has the capacity that is stated. The standard library looks a standard
    // handle up for each use, and takes a null one as a stream that is not there.
    unsafe {
        if GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) == 1 {
            // Windows would reuse the numbers of the closed handles for other files.
            for which in STANDARD_HANDLES {
                SetStdHandle(which.cast_unsigned(), ptr::null_mut());
            }
            FreeConsole();
        }
    }
}
