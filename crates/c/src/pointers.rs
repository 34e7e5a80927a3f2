//! Checks the pointers that a host passes in, as far as a pointer can be checked.

use std::{
    ffi::{CStr, c_char},
    slice,
};

use crate::status::{Failure, bl_status};

/// The item behind a pointer. `name` is the parameter's.
pub(crate) fn required<T>(pointer: Option<T>, name: &str) -> Result<T, Failure> {
    pointer.ok_or_else(|| bad_pointer(name, "is null"))
}

/// # Safety
///
/// Unless it is null, `items` must point at `count` items that outlive `'a`.
pub(crate) unsafe fn array<'a, T>(
    items: *const T,
    count: usize,
    name: &str,
) -> Result<&'a [T], Failure> {
    if count == 0 {
        Ok(&[])
    } else if items.is_null() {
        Err(bad_pointer(name, "is null"))
    } else if !items.is_aligned() {
        Err(bad_pointer(name, "is misaligned"))
    } else if count > isize::MAX as usize / size_of::<T>() {
        // This is what a negative count looks like.
        Err(bad_pointer(name, "has a count that no array can have"))
    } else {
        // SAFETY: The caller vouches for what has not been checked above.
        Ok(unsafe { slice::from_raw_parts(items, count) })
    }
}

/// # Safety
///
/// Unless it is null, `text` must end in a zero byte, and outlive `'a`.
pub(crate) unsafe fn string<'a>(text: *const c_char, name: &str) -> Result<&'a str, Failure> {
    if text.is_null() {
        return Err(bad_pointer(name, "is null"));
    }
    // SAFETY: The caller vouches for it.
    let text = unsafe { CStr::from_ptr(text) };
    text.to_str()
        .map_err(|_| Failure::new(bl_status::BL_BAD_VALUE, format!("`{name}` is not UTF-8")))
}

fn bad_pointer(name: &str, fault: &str) -> Failure {
    Failure::new(bl_status::BL_BAD_POINTER, format!("`{name}` {fault}"))
}
