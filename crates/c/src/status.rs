//! Turns errors and panics into a status and a message.

use std::{
    cell::RefCell,
    ffi::{CString, c_char},
    panic::{AssertUnwindSafe, catch_unwind},
};

use blastlab_runtime::{LevelError, ReadError};

/// How a call went.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum bl_status {
    /// The call succeeded.
    BL_OK = 0,
    /// A pointer is null, or an array is misaligned or impossibly long.
    BL_BAD_POINTER = 1,
    /// A number is not finite or is out of its range, or is not a value of its enum.
    BL_BAD_VALUE = 2,
    /// The bytes are damaged, cut off, of a newer version or of another asset.
    BL_UNREADABLE = 3,
    /// The object was never added to this level, or has been removed.
    BL_UNKNOWN_OBJECT = 4,
    /// The asset has no such weapon.
    BL_UNKNOWN_WEAPON = 5,
    /// The chunk has no body, or does not name its piece any longer.
    BL_STALE_CHUNK = 6,
    /// A contact names one of the game's bodies that the step does not list.
    BL_UNKNOWN_BODY = 7,
    /// A step was reported before the events of earlier calls had been taken.
    BL_EVENTS_NOT_TAKEN = 8,
    /// A client was asked to deal damage.
    BL_NOT_THE_SERVER = 9,
    /// The library has a bug. The level may be half changed, so it refuses all further calls. Free it.
    BL_INTERNAL_ERROR = 10,
}

/// Why a call failed.
pub(crate) struct Failure {
    status: bl_status,
    message: String,
}

impl Failure {
    pub fn new(status: bl_status, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }
}

impl From<LevelError> for Failure {
    fn from(error: LevelError) -> Self {
        let status = match error {
            LevelError::UnknownObject(_) => bl_status::BL_UNKNOWN_OBJECT,
            LevelError::UnknownWeapon { .. } => bl_status::BL_UNKNOWN_WEAPON,
            LevelError::StaleChunk(..) => bl_status::BL_STALE_CHUNK,
            LevelError::UnknownBody(_) => bl_status::BL_UNKNOWN_BODY,
            LevelError::EventsNotTaken => bl_status::BL_EVENTS_NOT_TAKEN,
            LevelError::NotTheServer => bl_status::BL_NOT_THE_SERVER,
            LevelError::Unreadable(_) => bl_status::BL_UNREADABLE,
            _ => bl_status::BL_BAD_VALUE,
        };
        Self::new(status, error.to_string())
    }
}

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Self {
        LevelError::from(error).into()
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function. A panic must not unwind into the host.
pub(crate) fn guarded(call: impl FnOnce() -> Result<(), Failure>) -> bl_status {
    let failure = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => return bl_status::BL_OK,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let formatted = panic.downcast_ref::<String>().map(String::as_str);
            let cause = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown");
            Failure::new(bl_status::BL_INTERNAL_ERROR, format!("Blastlab has a bug: {cause}"))
        }
    };
    // The message is dropped if the thread is exiting, and has lost its storage already.
    let _ = LAST_ERROR.try_with(|last| last.replace(c_string(&failure.message)));
    failure.status
}

/// `text` without any zero bytes, which C would take for its end.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}

/// Why the latest failed call on this thread failed, in UTF-8. It is empty if none has, and never
/// null. The text lasts until another call fails on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn bl_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
