//! Compiles shaders from a `build.rs`, and tells Cargo what to watch.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::{Compiled, Compiler, Error, Job, Report};

impl Compiler {
    /// For a `build.rs`: runs a job, and writes its module as `name` in `OUT_DIR`, with any other
    /// file that its flags ask for. For a link `name` is a stem, to which `.vert.spv` and the like
    /// are added.
    ///
    /// Cargo shows the warnings. It runs the script again if the shader or a header changes, or if
    /// a header appears earlier in the search, unless that is in a folder which holds Cargo's
    /// `target`. So keep shaders in a folder of their own.
    pub fn build(&mut self, job: &Job, name: impl AsRef<Path>) -> Result<Compiled, Error> {
        let out_dir = env::var_os("OUT_DIR").map(PathBuf::from);
        let out_dir = out_dir
            .ok_or_else(|| Error::usage("OUT_DIR is not set: call this from a build.rs".into()))?;
        let result = self.run(&job.clone().flag("-Fo", name.as_ref()));
        let report = result
            .as_ref()
            .map_or_else(Error::report, |compiled| &compiled.report);
        for path in watched(job, report, &out_dir) {
            println!("cargo:rerun-if-changed={path}");
        }

        let compiled = result?;
        for line in compiled.report.messages.lines() {
            println!("cargo:warning={line}");
        }
        for output in &compiled.outputs {
            if let Some(path) = &output.path {
                write(&out_dir.join(path), &output.bytes)?;
            }
        }
        Ok(compiled)
    }
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(path);
    let written = fs::create_dir_all(folder).and_then(|()| fs::write(path, bytes));
    written.map_err(|problem| Error::usage(format!("cannot write {path:?}: {problem}")))
}

/// Cargo always runs the script again if it is told to watch a file that does not exist.
const ALWAYS: &str = "hlspv-cannot-watch-a-shader";

fn watched(job: &Job, report: &Report, out_dir: &Path) -> BTreeSet<String> {
    let out_dir = out_dir.canonicalize().unwrap_or_else(|_| out_dir.into());
    let stand_in = |path: &PathBuf| nearest_watchable(&job.folder.join(path), &out_dir);
    let files = report
        .dependencies
        .iter()
        .filter(|path| job.folder.join(path).is_file());
    let files = files.map(|path| stand_in(path).unwrap_or_else(|| ALWAYS.into()));
    files
        .chain(report.missing.iter().filter_map(stand_in))
        .collect()
}

/// The path, or else the nearest folder above it that Cargo can watch. Cargo watches all that is
/// under a folder, so one that holds the build's own output would never be up to date.
fn nearest_watchable(path: &Path, out_dir: &Path) -> Option<String> {
    let nearest = Path::new(".").join(path);
    let nearest = nearest
        .ancestors()
        .find(|each| each.exists() && as_line(each).is_some())?;
    let holds_output = out_dir.starts_with(nearest.canonicalize().ok()?);
    as_line(nearest).filter(|_| !holds_output).map(String::from)
}

/// Cargo reads its instructions as trimmed lines of UTF-8, with no escapes. What followed a line
/// break in a name would be an instruction of its own.
fn as_line(path: &Path) -> Option<&str> {
    path.to_str()
        .filter(|text| !text.contains(['\n', '\r']) && text.trim() == *text)
}
