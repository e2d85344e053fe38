//! The worker of bench/bindings.py for the Rust crate.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(2));
    let source = std::fs::read(&arguments[0])?;
    let mut compiler = match std::env::args().nth(1).as_deref() {
        Some("again") => hlspv::Compiler::new(),
        _ => hlspv::Compiler::reading_once(),
    };
    let mut compile = || {
        let job = hlspv::Job::from_args(&arguments).file(&arguments[0], &*source);
        compiler.run(&job)
    };
    for line in std::io::stdin().lines() {
        for _ in 1..line?.parse()? {
            compile()?;
        }
        let compiled = compile()?;
        let bytes = compiled.modules[0].bytes().iter();
        println!("{}", bytes.map(|&byte| u64::from(byte)).sum::<u64>());
    }
    Ok(())
}
