//! rust LIST: compiles shaders one after another through the Rust crate.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let list = std::env::args().nth(1).ok_or("name a list")?;
    let mut compiler = hlspv::Compiler::new();
    for line in std::fs::read_to_string(list)?.lines() {
        compiler.run(&hlspv::Job::from_args(line.split('\t')))?;
    }
    Ok(())
}
