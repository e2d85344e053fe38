//! What a job gives back. It is all copied out of the library, so it borrows nothing.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

/// The results of a job that succeeded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Compiled {
    /// One module or, from a link, one for each stage in the order they run. Flags such as `-P`
    /// make none.
    pub modules: Vec<Module>,
    /// The modules' interface as JSON, if [`Job::reflect`](crate::Job::reflect) asked for it.
    /// hlspv's `docs/reflection.schema.json` describes every key.
    pub reflection: Option<String>,
    /// What flags such as `-Fh` and `-P` asked for. Nothing has been written.
    pub outputs: Vec<Output>,
    /// The warnings, and the files that were read.
    pub report: Report,
}

/// A module of SPIR-V.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Module {
    /// The code, as `vkCreateShaderModule` takes it.
    pub words: Vec<u32>,
    /// As in `[shader("...")]`, or `library`.
    pub stage: String,
    /// The entry point's name in the module. A library has none.
    pub entry: Option<String>,
    /// As `spirv-val --target-env` spells it.
    pub target: String,
}

impl Module {
    /// The same code as bytes, in this machine's order.
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: any word is four valid bytes, and a byte needs no alignment.
        unsafe { std::slice::from_raw_parts(self.words.as_ptr().cast(), self.words.len() * 4) }
    }
}

/// A file that the command would have written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// None stands for standard output.
    pub path: Option<PathBuf>,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// What a job said and read, whether or not it succeeded.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The errors and warnings, each followed by its notes.
    pub diagnostics: Vec<Diagnostic>,
    /// The same as the command prints them, with source lines.
    pub messages: String,
    /// Each file that was read: what to watch, in order to reload.
    pub dependencies: Vec<PathBuf>,
    /// Each place where an `#include` looked in vain. A file made there may change the result.
    pub missing: Vec<PathBuf>,
}

/// One message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How grave it is.
    pub severity: Severity,
    /// Its text, without the place.
    pub message: String,
    /// What it points at, if anything.
    pub place: Option<Place>,
    /// For a warning, what follows `-Wno-` to turn it off.
    pub group: Option<String>,
    /// An edit of that line which would mend it.
    pub fix: Option<Fix>,
}

/// The kinds of [`Diagnostic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The job fails.
    Error,
    /// The job goes on.
    Warning,
    /// More about the error or warning before it.
    Note,
    /// A way out of that error or warning.
    Help,
}

/// A part of a line of source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The file.
    pub path: PathBuf,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1, in bytes.
    pub columns: Range<u32>,
}

/// Text to put in place of some columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// Counted from 1, in bytes.
    pub columns: Range<u32>,
    /// What replaces them.
    pub text: String,
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The shader is wrong.
    Shader,
    /// An argument is wrong, or a file that one names cannot be read or written.
    Usage,
    /// The system has no more memory.
    OutOfMemory,
}

/// Why a job failed. It prints as the command's messages, under `Debug` too, so that `unwrap` and
/// a `?` in `main` show the source line.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    pub(crate) kind: ErrorKind,
    pub(crate) report: Report,
}

impl Error {
    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The diagnostics, and the files that were read up to the failure.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// An error that this crate finds, in the form of the library's own.
    pub(crate) fn usage(message: String) -> Self {
        let messages = format!("hlspv: error: {message}\n");
        let diagnostic = Diagnostic {
            severity: Severity::Error,
            message,
            place: None,
            group: None,
            fix: None,
        };
        let report = Report {
            diagnostics: vec![diagnostic],
            messages,
            ..Report::default()
        };
        Self {
            kind: ErrorKind::Usage,
            report,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.report.messages.trim_end())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}
