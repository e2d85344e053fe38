#![doc = include_str!("../README.md")]

mod build_script;
mod compiler;
mod ffi;
mod includes;
mod job;
mod results;

pub use compiler::Compiler;
pub use includes::{Answer, Request};
pub use job::{Job, Stage};
pub use results::{
    Compiled, Diagnostic, Error, ErrorKind, Fix, Module, Output, Place, Report, Severity,
};

/// The compiler's version, which is also the crate's.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
