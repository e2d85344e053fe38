//! What to compile. A job is plain data: the command's arguments, and the files in memory.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// One run of the `hlspv` command, for a [`Compiler`](crate::Compiler) to carry out.
///
/// Building one cannot fail. Whatever is wrong with it is an error when it runs.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Job {
    pub(crate) arguments: Vec<OsString>,
    pub(crate) files: Vec<(PathBuf, Vec<u8>)>,
    pub(crate) folder: PathBuf,
    pub(crate) reflects: bool,
}

/// One shader of a pipeline.
#[derive(Clone, Debug)]
pub struct Stage {
    operands: [OsString; 3],
}

impl Stage {
    /// The function `entry` of the file at `path`, for a profile such as `vs_6_0`.
    pub fn new(path: impl AsRef<Path>, profile: &str, entry: &str) -> Self {
        Self {
            operands: [literal(profile), literal(entry), literal(path.as_ref())],
        }
    }
}

/// Keeps a word from being taken for a flag or a response file. Only a path can rightly begin as
/// those do, and it still names the same file.
fn literal(word: impl AsRef<OsStr>) -> OsString {
    let word = word.as_ref();
    let is_special = matches!(word.as_encoded_bytes().first(), Some(b'-' | b'@'));
    let mut result = OsString::from(if is_special { "./" } else { "" });
    result.push(word);
    result
}

impl Job {
    /// Compiles one shader for a profile such as `ps_6_0`. It is read from disk, unless
    /// [`file`](Self::file) gives its text.
    pub fn compile(path: impl AsRef<Path>, profile: &str) -> Self {
        Self::default()
            .flag("-T", profile)
            .arg(literal(path.as_ref()))
    }

    /// Compiles the stages of a pipeline, and matches their varyings by semantic.
    pub fn link(stages: impl IntoIterator<Item = Stage>) -> Self {
        let add = |job: Self, stage: Stage| job.arg("--stage").args(stage.operands);
        stages.into_iter().fold(Self::default().arg("link"), add)
    }

    /// Takes the command's own arguments, without the program's name. The first may be `dump`,
    /// `explain`, `link`, `as-dxc`, `glslang` or `glslc`.
    pub fn from_args(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        Self::default().args(arguments)
    }

    /// Names the entry point, which is otherwise `main`.
    pub fn entry(self, name: &str) -> Self {
        self.flag("-E", name)
    }

    /// Defines a macro.
    pub fn define(self, name: &str, value: impl std::fmt::Display) -> Self {
        self.flag("-D", format!("{name}={value}"))
    }

    /// Adds a folder in which `#include` looks.
    pub fn include_folder(self, folder: impl AsRef<Path>) -> Self {
        self.flag("-I", folder.as_ref())
    }

    /// Appends one of the command's arguments, as it is.
    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.arguments.push(argument.as_ref().into());
        self
    }

    /// Appends several.
    pub fn args(self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        arguments.into_iter().fold(self, Self::arg)
    }

    /// Adds a shader or a header in memory. It hides a file on disk with the same path.
    pub fn file(mut self, path: impl Into<PathBuf>, content: impl Into<Vec<u8>>) -> Self {
        self.files.push((path.into(), content.into()));
        self
    }

    /// Says where relative paths on disk start from, in place of the working folder. Results keep
    /// them relative.
    pub fn folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folder = folder.into();
        self
    }

    /// Asks for [`Compiled::reflection`](crate::Compiled::reflection).
    pub fn reflect(mut self) -> Self {
        self.reflects = true;
        self
    }

    pub(crate) fn flag(self, name: &str, operand: impl AsRef<OsStr>) -> Self {
        self.arg(name).arg(literal(operand))
    }
}
