//! Compiles through hassle-rs to standard output, with the libdxcompiler that the loader finds:
//! `hassle compile|preprocess FILE PROFILE ENTRY FLAG...`

use std::error::Error;
use std::io::Write;

use hassle_rs::{Dxc, DxcIncludeHandler};

struct Disk;

impl DxcIncludeHandler for Disk {
    fn load_source(&mut self, path: String) -> Option<String> {
        Some(String::from_utf8_lossy(&std::fs::read(path).ok()?).into())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let [method, path, profile, entry, ref flags @ ..] = words[..] else {
        return Err("too few arguments".into());
    };
    let dxc = Dxc::new(None)?;
    let (compiler, library) = (dxc.create_compiler()?, dxc.create_library()?);
    let text = Disk.load_source(path.into()).ok_or("no such file")?;
    let source = library.create_blob_with_encoding_from_str(&text)?;
    let disk: Option<&mut dyn DxcIncludeHandler> = Some(&mut Disk);
    let defines = [("GAIN", Some("7"))];
    let result = match method {
        "compile" => compiler.compile(&source, path, entry, profile, flags, disk, &defines),
        _ => compiler.preprocess(&source, path, flags, disk, &defines),
    };
    match result {
        Ok(result) => Ok(std::io::stdout().write_all(result.get_result()?.as_slice())?),
        Err((result, _)) => {
            eprint!(
                "{}",
                library.get_blob_as_string(&result.get_error_buffer()?.into())?
            );
            std::process::exit(1)
        }
    }
}
