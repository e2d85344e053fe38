//! Lets a closure supply a job's files, and keeps its panics from unwinding through C.

use std::any::Any;
use std::ffi::{c_int, c_void};
use std::panic::{catch_unwind, AssertUnwindSafe};

use crate::ffi::{self, *};

/// One path at which a file may be. An `#include` asks about each candidate until one exists.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// With `/` between folders, and no `.` or `..` that can be removed.
    pub path: String,
    /// As the `#include` or the argument spells it.
    pub name: String,
    /// The file that holds the `#include`. A file that an argument names has none.
    pub includer: Option<String>,
    /// The `#include` is written with `<>`.
    pub is_angled: bool,
    /// Nothing had the exact name, and each place is being asked about again.
    pub ignores_case: bool,
}

/// What is at the path of a [`Request`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Nothing, so the next candidate is tried.
    Missing,
    /// A file with these bytes.
    Found(Vec<u8>),
    /// Whatever the disk has there.
    OnDisk,
}

pub(crate) struct Reader<'a> {
    pub closure: &'a mut dyn FnMut(&Request) -> Answer,
    /// The closure's panic, which waits here until the library has returned.
    pub panic: Option<Box<dyn Any + Send>>,
}

/// The `hlspv_reader` whose `user` is a [`Reader`].
pub(crate) unsafe extern "C" fn read(
    user: *mut c_void,
    job: *mut hlspv_job,
    asked: *const hlspv_file_request,
) -> c_int {
    // SAFETY: the reader is lent to the job while it runs, and the request lasts for this call.
    let (reader, asked) = unsafe { (&mut *user.cast::<Reader>(), &*asked) };
    if reader.panic.is_some() {
        return HLSPV_FILE_MISSING;
    }
    // SAFETY: the request's strings last as long as it does.
    let request = unsafe {
        Request {
            path: ffi::string(asked.path).unwrap_or_default(),
            name: ffi::string(asked.name).unwrap_or_default(),
            includer: ffi::string(asked.includer),
            is_angled: asked.is_angled != 0,
            ignores_case: asked.ignores_case != 0,
        }
    };
    match catch_unwind(AssertUnwindSafe(|| (reader.closure)(&request))) {
        Ok(Answer::Found(bytes)) => {
            // SAFETY: a reader may add a file to its job, which copies it. If memory runs out, the
            // library's longjmp stays within that call, and passes no frame of Rust.
            unsafe { hlspv_add_file(job, asked.path, bytes.as_ptr().cast(), bytes.len()) };
            HLSPV_FILE_ADDED
        }
        Ok(Answer::OnDisk) => HLSPV_FILE_ON_DISK,
        Ok(Answer::Missing) => HLSPV_FILE_MISSING,
        Err(panic) => {
            reader.panic = Some(panic);
            HLSPV_FILE_MISSING
        }
    }
}
