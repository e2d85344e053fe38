//! The part of `hlspv.h` that this crate uses. That header states the contracts.
//!
//! C's enums are integers here, since a later version may add values to them.

#![allow(non_camel_case_types)]

use std::ffi::{c_char, c_int, c_void, CStr};

pub type hlspv_job = c_void;
pub type hlspv_cache = c_void;

#[repr(C)]
pub struct hlspv_file_request {
    pub path: *const c_char,
    pub name: *const c_char,
    pub includer: *const c_char,
    pub depth: u32,
    pub is_angled: c_int,
    pub joined_path: *const c_char,
    pub ignores_case: c_int,
}

#[repr(C)]
pub struct hlspv_module {
    pub words: *const u32,
    pub word_count: usize,
    pub stage: *const c_char,
    pub entry: *const c_char,
    pub target: *const c_char,
}

#[repr(C)]
pub struct hlspv_diagnostic {
    pub severity: c_int,
    pub message: *const c_char,
    pub path: *const c_char,
    pub line: u32,
    pub column: u32,
    pub group: *const c_char,
}

#[repr(C)]
pub struct hlspv_extent {
    pub end_column: u32,
    pub fix: *const c_char,
    pub fix_column: u32,
    pub fix_end_column: u32,
}

#[repr(C)]
pub struct hlspv_output {
    pub path: *const c_char,
    pub bytes: *const c_void,
    pub size: usize,
    pub kind: c_int,
}

pub const HLSPV_FILE_MISSING: c_int = 0;
pub const HLSPV_FILE_ADDED: c_int = 1;
pub const HLSPV_FILE_ON_DISK: c_int = 2;

pub const HLSPV_OK: c_int = 0;
pub const HLSPV_SHADER_ERROR: c_int = 1;
pub const HLSPV_OUT_OF_MEMORY: c_int = 3;

pub const HLSPV_ERROR: c_int = 0;
pub const HLSPV_WARNING: c_int = 1;
pub const HLSPV_HELP: c_int = 3;

pub const HLSPV_TEXT_REFLECTION: c_int = 5;
pub const HLSPV_ALL_MODULES: usize = usize::MAX;

pub type hlspv_reader =
    unsafe extern "C" fn(*mut c_void, *mut hlspv_job, *const hlspv_file_request) -> c_int;

extern "C" {
    pub fn hlspv_create(allocator: *const c_void) -> *mut hlspv_job;
    pub fn hlspv_destroy(job: *mut hlspv_job);
    pub fn hlspv_add_arguments(job: *mut hlspv_job, count: usize, arguments: *const *const c_char);
    pub fn hlspv_add_file(
        job: *mut hlspv_job,
        path: *const c_char,
        bytes: *const c_void,
        size: usize,
    );
    pub fn hlspv_set_folder(job: *mut hlspv_job, folder: *const c_char);
    pub fn hlspv_set_reader(job: *mut hlspv_job, reader: Option<hlspv_reader>, user: *mut c_void);

    pub fn hlspv_cache_create(allocator: *const c_void) -> *mut hlspv_cache;
    pub fn hlspv_cache_destroy(cache: *mut hlspv_cache);
    pub fn hlspv_set_cache(job: *mut hlspv_job, cache: *mut hlspv_cache);
    pub fn hlspv_cache_forget(cache: *mut hlspv_cache, path: *const c_char);

    pub fn hlspv_run(job: *mut hlspv_job) -> c_int;

    pub fn hlspv_module_at(job: *const hlspv_job, index: usize) -> *const hlspv_module;
    pub fn hlspv_diagnostic_at(job: *const hlspv_job, index: usize) -> *const hlspv_diagnostic;
    pub fn hlspv_extent_at(job: *const hlspv_job, index: usize) -> *const hlspv_extent;
    pub fn hlspv_messages(job: *const hlspv_job) -> *const c_char;
    pub fn hlspv_dependency_at(job: *const hlspv_job, index: usize) -> *const c_char;
    pub fn hlspv_missing_at(job: *const hlspv_job, index: usize) -> *const c_char;
    pub fn hlspv_output_at(job: *const hlspv_job, index: usize) -> *const hlspv_output;
    pub fn hlspv_text(job: *mut hlspv_job, kind: c_int, module: usize) -> *const c_char;
}

/// Copies a C string, unless it is null. A message may quote a shader that is not UTF-8.
///
/// # Safety
/// `text` is null, or points to a string that ends in a zero.
pub unsafe fn string(text: *const c_char) -> Option<String> {
    if text.is_null() {
        return None;
    }
    // SAFETY: the caller vouches for it.
    Some(unsafe { CStr::from_ptr(text) }.to_string_lossy().into())
}

/// Copies a C array, which may be null if it is empty.
///
/// # Safety
/// `items` points to `count` values.
pub unsafe fn vector<T: Copy>(items: *const T, count: usize) -> Vec<T> {
    if count == 0 {
        return Vec::new();
    }
    // SAFETY: the caller vouches for it.
    unsafe { std::slice::from_raw_parts(items, count) }.to_vec()
}
