//! Compiles the library from its single file of C.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{exit, Command};

/// A package has the file in `c/`. A git checkout does not, so it is generated from the tree.
fn single_file() -> Result<PathBuf, String> {
    let packaged = Path::new("c/hlspv.c");
    if packaged.exists() {
        println!("cargo:rerun-if-changed=c");
        return Ok(packaged.into());
    }
    for input in ["include", "src", "grammar", "tools/amalgamate"] {
        println!("cargo:rerun-if-changed=../../{input}");
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("Cargo did not set OUT_DIR")?);
    let python = if cfg!(windows) { "python" } else { "python3" };
    let generator = Command::new(python)
        .args(["-B", "../../tools/amalgamate"])
        .arg(&folder)
        .arg("compiler")
        .output()
        .map_err(|problem| format!("building hlspv from git needs {python}: {problem}"))?;
    if !generator.status.success() {
        return Err(String::from_utf8_lossy(&generator.stderr).trim().into());
    }
    Ok(folder.join("hlspv.c"))
}

fn main() {
    let source = single_file().unwrap_or_else(|problem| {
        eprintln!("{problem}");
        exit(1)
    });

    // The C is optimized whatever the profile, since debug builds and build scripts compile
    // shaders too. The flags are those of cmake/toolchain.cmake, and CFLAGS overrides them.
    let mut build = cc::Build::new();
    build.file(source).std("c11").define("NDEBUG", None);
    build.opt_level(2).debug(false).warnings(false);
    if build.get_compiler().is_like_msvc() {
        build.flag("/utf-8").flag("/Zc:preprocessor");
    } else {
        build.flag("-fvisibility=hidden");
        build.flag_if_supported("-mstringop-strategy=libcall");
        build.flag_if_supported("-fno-align-jumps");
        build.flag_if_supported("-fno-align-loops");
    }
    build.compile("hlspv");

    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        println!("cargo:rustc-link-lib=shell32");
    }
}
