//! Reads and validates modules as wgpu does, and prints a line for each: `naga FILE...`

use naga::valid::{Capabilities, ValidationFlags, Validator};

fn entries(bytes: &[u8]) -> Result<String, String> {
    let module = naga::front::spv::parse_u8_slice(bytes, &Default::default())
        .map_err(|error| format!("{error:?}"))?;
    Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map_err(|error| format!("{:?}", error.as_inner()))?;
    let describe = |entry: &naga::EntryPoint| format!("{:?} {}", entry.stage, entry.name);
    Ok(Vec::from_iter(module.entry_points.iter().map(describe)).join(", "))
}

fn main() -> std::io::Result<()> {
    for path in std::env::args().skip(1) {
        let bytes = std::fs::read(&path)?;
        match std::panic::catch_unwind(|| entries(&bytes)) {
            Ok(Ok(entries)) => println!("{path}: takes {entries}"),
            Ok(Err(error)) => println!("{path}: refuses: {error}"),
            Err(_) => println!("{path}: panics"),
        }
    }
    Ok(())
}
