//! This test has a process to itself, since it measures the process.
#![cfg(target_os = "linux")]

use hlspv::{Answer, Compiler, Job};

fn resident_kilobytes() -> u32 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status
        .lines()
        .find(|line| line.starts_with("VmRSS"))
        .unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

#[test]
fn memory_is_flat_over_ten_thousand_compilations() {
    let source = "#include \"gain.h\"\nfloat4 main() : SV_Target { return gain(GAIN); }";
    let job = Job::compile("a.hlsl", "ps_6_0")
        .file("a.hlsl", source)
        .reflect();
    let header = |_: &_| Answer::Found("float gain(float x) { return 2 * x; }".into());
    let mut compiler = Compiler::new();
    let mut compile_hundred = |first: u32| {
        for number in first..first + 100 {
            let is_wrong = number % 4 == 0;
            let job = job.clone().define(
                "GAIN",
                format!("{}{number}", if is_wrong { "x" } else { "" }),
            );
            assert_eq!(compiler.run_with(&job, header).is_err(), is_wrong);
        }
        resident_kilobytes()
    };
    let sizes = Vec::from_iter((0..100).map(|hundred| compile_hundred(hundred * 100)));

    // The cache fills and starts afresh, so the halves are compared by their peaks. Those may
    // differ by a page of 2 MB.
    let peak = |half: &[u32]| *half.iter().max().unwrap();
    assert!(peak(&sizes[50..]) < peak(&sizes[..50]) + 2560, "{sizes:?}");
}
