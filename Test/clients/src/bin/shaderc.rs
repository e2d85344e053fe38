//! Compiles through shaderc-rs to standard output:
//! `shaderc compile|assembly|preprocess FILE PROFILE ENTRY [-DNAME[=VALUE] | -IFOLDER]...`

use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};

use shaderc::{CompileOptions, Compiler, ResolvedInclude, ShaderKind, SourceLanguage};

fn read(path: PathBuf) -> Option<ResolvedInclude> {
    Some(ResolvedInclude {
        content: String::from_utf8_lossy(&std::fs::read(&path).ok()?).into(),
        resolved_name: path.to_str()?.into(),
    })
}

fn options(flags: &[String]) -> shaderc::Result<CompileOptions<'_>> {
    let mut options = CompileOptions::new()?;
    options.set_source_language(SourceLanguage::HLSL);
    options.set_auto_bind_uniforms(true);
    for definition in flags.iter().filter_map(|flag| flag.strip_prefix("-D")) {
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        options.add_macro_definition(name, Some(value));
    }
    options.set_include_callback(|name, _, includer, _| {
        let folders = flags
            .iter()
            .filter_map(|flag| flag.strip_prefix("-I"))
            .map(Path::new);
        let mut folders = Path::new(includer).parent().into_iter().chain(folders);
        folders
            .find_map(|folder| read(folder.join(name)))
            .ok_or(format!("no {name} here"))
    });
    Ok(options)
}

fn run(words: &[String]) -> Result<Vec<u8>, Box<dyn Error>> {
    let [method, path, profile, entry, flags @ ..] = words else {
        return Err("too few arguments".into());
    };
    let kind = match profile.split('_').next() {
        Some("vs") => ShaderKind::Vertex,
        Some("hs") => ShaderKind::TessControl,
        Some("ds") => ShaderKind::TessEvaluation,
        Some("gs") => ShaderKind::Geometry,
        Some("as") => ShaderKind::Task,
        Some("ms") => ShaderKind::Mesh,
        Some("ps") => ShaderKind::Fragment,
        Some("cs") => ShaderKind::Compute,
        _ => return Err("shaderc has no such stage".into()),
    };
    let (compiler, options) = (Compiler::new()?, Some(&options(flags)?));
    let text = &read(path.into()).ok_or("no such file")?.content;
    Ok(match method.as_str() {
        "compile" => compiler
            .compile_into_spirv(text, kind, path, entry, options)?
            .as_binary_u8()
            .into(),
        "assembly" => compiler
            .compile_into_spirv_assembly(text, kind, path, entry, options)?
            .as_text()
            .into(),
        _ => compiler
            .preprocess(text, path, entry, options)?
            .as_text()
            .into(),
    })
}

fn main() -> std::io::Result<()> {
    match run(&Vec::from_iter(std::env::args().skip(1))) {
        Ok(bytes) => std::io::stdout().write_all(&bytes),
        Err(error) => {
            eprintln!("{error}");
            std::process::exit(1)
        }
    }
}
