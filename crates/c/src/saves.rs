//! Saves, and the records of changes that a server sends to its clients.

use std::mem::MaybeUninit;

use crate::{
    level::{Loan, bl_level, with_level},
    pointers::{array, required},
    status::bl_status,
    values::{bl_object, object_handle, object_number},
};

/// What has changed in one object, for bl_level_apply_changes().
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bl_record {
    pub object: bl_object,
    pub bytes: *const u8,
    pub byte_count: usize,
}

/// Saves an object's damage, and the places and speeds of its pieces. The bytes last until this
/// level's next save.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_save(
    level: Option<&mut bl_level>,
    object: bl_object,
    out_bytes: Option<&mut MaybeUninit<*const u8>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> bl_status {
    with_level(level, |level| {
        let out_bytes = required(out_bytes, "out_bytes")?;
        let out_count = required(out_count, "out_count")?;
        let save = level.level.save(object_handle(object))?;
        out_bytes.write(save.as_ptr());
        out_count.write(save.len());
        level.lend(Loan::Save, save);
        Ok(())
    })
}

/// Puts an object back as it was at a save, which may be of any copy of the same asset. The next
/// events replace all of its bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bl_level_restore(
    level: Option<&mut bl_level>,
    object: bl_object,
    bytes: *const u8,
    byte_count: usize,
) -> bl_status {
    with_level(level, |level| {
        // SAFETY: The host vouches for its array.
        let save = unsafe { array(bytes, byte_count, "bytes") }?;
        Ok(level.level.restore(object_handle(object), save)?)
    })
}

/// For a server: takes the record of each object that has changed since the last call. The records
/// last until the next call of this function on this level.
///
/// Send them reliably and in order. A client that joins late, or after a restore, needs a save first.
#[unsafe(no_mangle)]
pub extern "C" fn bl_level_take_changes(
    level: Option<&mut bl_level>,
    out_records: Option<&mut MaybeUninit<*const bl_record>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> bl_status {
    with_level(level, |level| {
        let out_records = required(out_records, "out_records")?;
        let out_count = required(out_count, "out_count")?;
        let changes = level.level.take_changes();
        let records = Vec::from_iter(changes.iter().map(|(object, bytes)| bl_record {
            object: object_number(*object),
            bytes: bytes.as_ptr(),
            byte_count: bytes.len(),
        }));
        out_records.write(records.as_ptr());
        out_count.write(records.len());
        level.lend(Loan::Changes, (records, changes));
        Ok(())
    })
}

/// For a client: applies one of the server's records to its own copy of the object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bl_level_apply_changes(
    level: Option<&mut bl_level>,
    object: bl_object,
    bytes: *const u8,
    byte_count: usize,
) -> bl_status {
    with_level(level, |level| {
        // SAFETY: The host vouches for its array.
        let record = unsafe { array(bytes, byte_count, "bytes") }?;
        Ok(level.level.apply_changes(object_handle(object), record)?)
    })
}
