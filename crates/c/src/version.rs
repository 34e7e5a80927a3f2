//! Lets a host check which library it has loaded.

use std::ffi::c_char;

/// This number rises whenever a struct or a function changes so that a host must be built again.
pub const BL_INTERFACE_VERSION: u32 = 1;

/// The BL_INTERFACE_VERSION that the library was built with. Go on only if it equals your header's.
#[unsafe(no_mangle)]
pub extern "C" fn bl_interface_version() -> u32 {
    BL_INTERFACE_VERSION
}

/// The release of Blastlab that the library is of, as "MAJOR.MINOR.PATCH".
#[unsafe(no_mangle)]
pub extern "C" fn bl_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
