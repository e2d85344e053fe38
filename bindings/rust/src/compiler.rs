//! Runs jobs through the C API, and copies out their results.

use std::ffi::{c_char, CString, OsStr};
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::ptr::{from_mut, null};

use crate::ffi::{self, *};
use crate::includes::{read, Reader};
use crate::*;

/// Runs jobs, and keeps the work that it did on their headers, so that a job resumes after those
/// that it shares with an earlier one. Its memory is bounded.
///
/// Use one for each thread. A job needs up to 1 MB of stack, and a spawned thread has 2 MB.
#[derive(Debug)]
pub struct Compiler {
    /// Null if there was no memory for it, which the library takes to mean no cache.
    cache: *mut hlspv_cache,
    rereads: bool,
}

// SAFETY: a cache belongs to no thread, and the library has no global state.
unsafe impl Send for Compiler {}
// SAFETY: every method that touches the cache takes `&mut self`.
unsafe impl Sync for Compiler {}

impl Compiler {
    /// Makes a compiler that reads a job's files anew, and so sees every edit.
    pub fn new() -> Self {
        // SAFETY: a null allocator means malloc.
        let cache = unsafe { hlspv_cache_create(null()) };
        Self {
            cache,
            rereads: true,
        }
    }

    /// Makes a compiler that reads each header from disk once, and may miss a later edit. It is
    /// faster where no file changes, as in one build.
    pub fn reading_once() -> Self {
        let mut compiler = Self::new();
        compiler.rereads = false;
        compiler
    }

    /// Runs a job. An `#include` may read any file that the process can.
    pub fn run(&mut self, job: &Job) -> Result<Compiled, Error> {
        self.run_reading(job, None)
    }

    /// Runs a job, and asks `reader` for every file that the job does not have in memory. The disk
    /// is read only on [`Answer::OnDisk`], so a reader can confine a shader that is not trusted.
    ///
    /// # Panics
    /// If the reader does, once the job has been cleaned up. The compiler stays usable.
    pub fn run_with(
        &mut self,
        job: &Job,
        mut reader: impl FnMut(&Request) -> Answer,
    ) -> Result<Compiled, Error> {
        let mut reader = Reader {
            closure: &mut reader,
            panic: None,
        };
        let result = self.run_reading(job, Some(&mut reader));
        match reader.panic {
            Some(panic) => resume_unwind(panic),
            None => result,
        }
    }

    fn run_reading(&mut self, job: &Job, reader: Option<&mut Reader>) -> Result<Compiled, Error> {
        let raw = RawJob::new(job)?;
        // SAFETY: the cache and the reader are borrowed for longer than `raw` lives, so no other
        // job can use them.
        let status = unsafe {
            if self.rereads {
                hlspv_cache_forget(self.cache, null());
            }
            hlspv_set_cache(raw.0, self.cache);
            if let Some(reader) = reader {
                hlspv_set_reader(raw.0, Some(read), from_mut(reader).cast());
            }
            hlspv_run(raw.0)
        };
        match status {
            HLSPV_OK => raw.compiled(job.reflects),
            HLSPV_SHADER_ERROR => Err(raw.error(ErrorKind::Shader)),
            HLSPV_OUT_OF_MEMORY => Err(raw.error(ErrorKind::OutOfMemory)),
            _ => Err(raw.error(ErrorKind::Usage)),
        }
    }
}

impl Default for Compiler {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for Compiler {
    fn drop(&mut self) {
        // SAFETY: no job outlives the call that ran it.
        unsafe { hlspv_cache_destroy(self.cache) }
    }
}

/// The library's text is UTF-8, and ends at a zero.
fn c_string(text: impl AsRef<OsStr>) -> Result<CString, Error> {
    let text = text.as_ref();
    let refuse = |problem| Error::usage(format!("{text:?} {problem}"));
    let utf8 = text.to_str().ok_or_else(|| refuse("is not Unicode"))?;
    CString::new(utf8).map_err(|_| refuse("holds a NUL"))
}

/// Owns an `hlspv_job`. It is null if there was no memory, which every function accepts.
struct RawJob(*mut hlspv_job);

impl Drop for RawJob {
    fn drop(&mut self) {
        // SAFETY: what the job returned has all been copied.
        unsafe { hlspv_destroy(self.0) }
    }
}

impl RawJob {
    fn new(job: &Job) -> Result<Self, Error> {
        let arguments = job
            .arguments
            .iter()
            .map(c_string)
            .collect::<Result<Vec<_>, _>>()?;
        let pointers: Vec<_> = arguments.iter().map(|text| text.as_ptr()).collect();
        // SAFETY: the job copies what it is given, and each string lasts through its call.
        unsafe {
            let raw = Self(hlspv_create(null()));
            hlspv_add_arguments(raw.0, pointers.len(), pointers.as_ptr());
            hlspv_set_folder(raw.0, c_string(&job.folder)?.as_ptr());
            for (path, bytes) in &job.files {
                hlspv_add_file(
                    raw.0,
                    c_string(path)?.as_ptr(),
                    bytes.as_ptr().cast(),
                    bytes.len(),
                );
            }
            Ok(raw)
        }
    }

    /// The items of one of the library's `_at` functions.
    fn items<T>(
        &self,
        at: unsafe extern "C" fn(*const hlspv_job, usize) -> *const T,
    ) -> impl Iterator<Item = *const T> + '_
    where
        T: 'static,
    {
        // SAFETY: such a function takes any index, and returns null past the last.
        (0..)
            .map(move |index| unsafe { at(self.0, index) })
            .take_while(|item| !item.is_null())
    }

    fn paths(
        &self,
        at: unsafe extern "C" fn(*const hlspv_job, usize) -> *const c_char,
    ) -> Vec<PathBuf> {
        // SAFETY: what a job returns lives as long as it does.
        self.items(at)
            .filter_map(|path| unsafe { ffi::string(path) })
            .map(PathBuf::from)
            .collect()
    }

    fn report(&self) -> Report {
        let pairs = self
            .items(hlspv_diagnostic_at)
            .zip(self.items(hlspv_extent_at));
        // SAFETY: what a job returns lives as long as it does.
        unsafe {
            Report {
                diagnostics: pairs
                    .map(|(said, extent)| diagnostic(&*said, &*extent))
                    .collect(),
                messages: ffi::string(hlspv_messages(self.0)).unwrap_or_default(),
                dependencies: self.paths(hlspv_dependency_at),
                missing: self.paths(hlspv_missing_at),
            }
        }
    }

    fn error(&self, kind: ErrorKind) -> Error {
        Error {
            kind,
            report: self.report(),
        }
    }

    fn compiled(&self, reflects: bool) -> Result<Compiled, Error> {
        // SAFETY: what a job returns lives as long as it does.
        unsafe {
            let modules: Vec<_> = self
                .items(hlspv_module_at)
                .map(|each| module(&*each))
                .collect();
            let mut reflection = None;
            if reflects && !modules.is_empty() {
                let text = hlspv_text(self.0, HLSPV_TEXT_REFLECTION, HLSPV_ALL_MODULES);
                reflection =
                    Some(ffi::string(text).ok_or_else(|| self.error(ErrorKind::OutOfMemory))?);
            }
            let outputs = self
                .items(hlspv_output_at)
                .map(|each| output(&*each))
                .collect();
            Ok(Compiled {
                modules,
                reflection,
                outputs,
                report: self.report(),
            })
        }
    }
}

/// # Safety
/// The argument comes from a job that is alive, as do those of the two functions below.
unsafe fn module(raw: &hlspv_module) -> Module {
    // SAFETY: as above.
    unsafe {
        Module {
            words: ffi::vector(raw.words, raw.word_count),
            stage: ffi::string(raw.stage).unwrap_or_default(),
            entry: ffi::string(raw.entry),
            target: ffi::string(raw.target).unwrap_or_default(),
        }
    }
}

unsafe fn output(raw: &hlspv_output) -> Output {
    // SAFETY: as above.
    unsafe {
        Output {
            path: ffi::string(raw.path).map(PathBuf::from),
            bytes: ffi::vector(raw.bytes.cast(), raw.size),
        }
    }
}

unsafe fn diagnostic(raw: &hlspv_diagnostic, extent: &hlspv_extent) -> Diagnostic {
    let severity = match raw.severity {
        HLSPV_ERROR => Severity::Error,
        HLSPV_WARNING => Severity::Warning,
        HLSPV_HELP => Severity::Help,
        _ => Severity::Note,
    };
    let place = |path: String| Place {
        path: path.into(),
        line: raw.line,
        columns: raw.column..extent.end_column,
    };
    let fix = |text| Fix {
        columns: extent.fix_column..extent.fix_end_column,
        text,
    };
    // SAFETY: as above.
    unsafe {
        Diagnostic {
            severity,
            message: ffi::string(raw.message).unwrap_or_default(),
            place: ffi::string(raw.path).map(place),
            group: ffi::string(raw.group),
            fix: ffi::string(extent.fix).map(fix),
        }
    }
}
