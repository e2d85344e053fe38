//! The crate as a program uses it. Test/bindings/test_rust.py covers its package and `build.rs`.

use std::panic::{catch_unwind, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::{fs, thread};

use hlspv::{Answer, Compiled, Compiler, Error, ErrorKind, Job, Request, Severity, Stage};

const INCLUDING: &str = "#include \"gain.h\"\nfloat4 main() : SV_Target { return GAIN; }";

fn pixel(source: impl Into<Vec<u8>>) -> Job {
    Job::compile("a.hlsl", "ps_6_0").file("a.hlsl", source)
}

fn has_constant(compiled: &Compiled, value: f32) -> bool {
    compiled.modules[0].words.contains(&value.to_bits())
}

fn fresh_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

#[test]
fn a_module_has_what_the_job_asked_for() {
    let job = pixel("float4 shade() : SV_Target { return GAIN; }")
        .entry("shade")
        .define("GAIN", 2.75);
    let compiled = Compiler::new()
        .run(&job.args(["-fspv-target-env=vulkan1.3", "-Fo", "a.spv"]))
        .unwrap();
    let module = &compiled.modules[0];
    assert!(has_constant(&compiled, 2.75));
    assert_eq!(
        (&*module.stage, module.entry.as_deref(), &*module.target),
        ("pixel", Some("shade"), "vulkan1.3")
    );
    assert_eq!(compiled.outputs[0].path, Some("a.spv".into()));
    assert_eq!(compiled.outputs[0].bytes, module.bytes());
    assert_eq!(compiled.reflection, None);
}

#[test]
fn the_version_is_the_librarys() {
    let compiled = Compiler::new()
        .run(&Job::from_args(["--version"]).reflect())
        .unwrap();
    assert!(compiled.modules.is_empty() && compiled.reflection.is_none());
    assert!(String::from_utf8_lossy(&compiled.outputs[0].bytes).contains(hlspv::VERSION));
}

#[test]
fn a_link_orders_and_reflects_its_stages() {
    let source =
        "float4 VS(float4 p : P, out float2 uv : UV) : SV_Position { uv = p.xy; return p; }
                  float4 PS(float2 uv : UV) : SV_Target { return uv.xyxy; }";
    let stages = [
        Stage::new("a.hlsl", "ps_6_0", "PS"),
        Stage::new("a.hlsl", "vs_6_0", "VS"),
    ];
    let linked = Compiler::new()
        .run(&Job::link(stages).file("a.hlsl", source).reflect())
        .unwrap();
    assert_eq!(
        Vec::from_iter(linked.modules.iter().map(|module| &module.stage)),
        ["vertex", "pixel"]
    );
    let json = linked.reflection.unwrap();
    assert!(json.contains("\"VS\"") && json.contains("\"PS\""));
}

#[test]
fn an_error_has_its_place_and_its_fix() {
    let error = Compiler::new()
        .run(&pixel(
            "float4 main(float4 colour : C) : SV_Target\n{ return colur; }",
        ))
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Shader);
    let diagnostics = &error.report().diagnostics;
    let place = diagnostics[0].place.clone().unwrap();
    assert_eq!(diagnostics[0].severity, Severity::Error);
    assert_eq!(
        (place.path, place.line, place.columns),
        ("a.hlsl".into(), 2, 10..15)
    );
    let fix = diagnostics
        .iter()
        .find_map(|each| each.fix.clone())
        .unwrap();
    assert_eq!((fix.columns, &*fix.text), (10..15, "colour"));
    assert!(error.to_string().starts_with("a.hlsl:2:10: error: "));
    assert_eq!(error.report().dependencies, [Path::new("a.hlsl")]);
}

#[test]
fn a_warning_comes_with_the_module() {
    let compiled = Compiler::new()
        .run(&pixel(
            "float2 main(float4 c : C) : SV_Target { return c; }",
        ))
        .unwrap();
    let warning = &compiled.report.diagnostics[0];
    assert_eq!(
        (warning.severity, warning.group.as_deref()),
        (Severity::Warning, Some("conversion"))
    );
}

#[test]
fn a_reader_supplies_includes_and_hides_the_disk() {
    let folder = fresh_folder("reader");
    fs::write(folder.join("gain.h"), "#define GAIN 1.25").unwrap();
    let job = pixel(INCLUDING).include_folder("pack").folder(folder);
    let (mut compiler, mut asked) = (Compiler::new(), Vec::new());
    let packed = compiler.run_with(&job, |request| {
        asked.push(request.clone());
        match &*request.path {
            "pack/gain.h" => Answer::Found("#define GAIN 2.75".into()),
            _ => Answer::Missing,
        }
    });
    assert!(has_constant(packed.as_ref().unwrap(), 2.75));
    assert_eq!(packed.unwrap().report.missing, [Path::new("gain.h")]);
    assert_eq!(
        (&*asked[1].name, asked[1].includer.as_deref()),
        ("gain.h", Some("a.hlsl"))
    );
    assert!(compiler.run_with(&job, |_| Answer::Missing).is_err());
    assert!(has_constant(
        &compiler.run_with(&job, |_| Answer::OnDisk).unwrap(),
        1.25
    ));
}

#[test]
fn a_readers_panic_reaches_the_caller_and_spares_the_compiler() {
    let (mut compiler, job, mut calls) = (Compiler::new(), pixel(INCLUDING), 0);
    let broken = |_: &Request| {
        calls += 1;
        panic!("no pack")
    };
    let panic = catch_unwind(AssertUnwindSafe(|| compiler.run_with(&job, broken))).unwrap_err();
    assert_eq!((panic.downcast_ref(), calls), (Some(&"no pack"), 1));
    let compiled = compiler.run_with(&job, |_| Answer::Found("#define GAIN 2.75".into()));
    assert!(has_constant(&compiled.unwrap(), 2.75));
}

#[test]
fn an_edited_header_is_seen_unless_files_are_read_once() {
    let folder = fresh_folder("edits");
    let job = pixel(INCLUDING).folder(&folder);
    for (mut compiler, expected) in [(Compiler::new(), 2.75), (Compiler::reading_once(), 1.25)] {
        fs::write(folder.join("gain.h"), "#define GAIN 1.25").unwrap();
        assert!(has_constant(&compiler.run(&job).unwrap(), 1.25));
        fs::write(folder.join("gain.h"), "#define GAIN 2.75").unwrap();
        assert!(has_constant(&compiler.run(&job).unwrap(), expected));
    }
}

#[test]
fn a_path_is_never_a_flag() {
    for path in ["-Zi", "@a.hlsl", "link", "a \"b\" é.hlsl"] {
        let source = "float4 main() : SV_Position { return 2.75; }";
        for job in [
            Job::compile(path, "vs_6_0"),
            Job::link([Stage::new(path, "vs_6_0", "main")]),
        ] {
            assert!(has_constant(
                &Compiler::new().run(&job.file(path, source)).unwrap(),
                2.75
            ));
        }
    }
}

#[test]
fn bad_arguments_are_errors() {
    let good = pixel("float4 main() : SV_Target { return 1; }");
    let jobs = [
        Job::default(),
        Job::link([]),
        Job::compile("absent.hlsl", "ps_6_0"),
        good.clone().arg("--no-such-flag"),
        good.clone().define("A", "1\0"),
        good.clone().file("b\0.h", ""),
        good.clone().folder("\0"),
        #[cfg(unix)]
        good.include_folder(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"\xff")),
    ];
    for job in jobs {
        let error = Compiler::new().run(&job).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Usage, "{job:?}");
        assert_eq!(error.report().diagnostics[0].severity, Severity::Error);
    }
}

#[test]
fn bad_shaders_are_errors_on_a_threads_default_stack() {
    let body =
        |text: String| format!("float4 main(float x : X) : SV_Target {{ {text} }}").into_bytes();
    let nest =
        |open: &str, close: &str| format!("{}x{}", open.repeat(100_000), close.repeat(100_000));
    let sources = [
        Vec::new(),
        b"float4 \0 main(\xff\xfe".to_vec(),
        b"#include \"a.hlsl\"".to_vec(),
        body(format!("return {};", nest("(", ")"))),
        body(format!("return {};", nest("sin(", ")"))),
        body(format!("return {};", nest("", ".x"))),
        body(nest("if (x) {", ";}")),
        format!("#define F(x) x\n{}", nest("F(", ")")).into_bytes(),
        b"template<int N> struct S { S<N + 1> s; }; S<0> s;".to_vec(),
    ];
    let mut compiler = Compiler::new();
    let run_all = move || {
        for source in sources {
            assert_eq!(
                compiler.run(&pixel(source)).unwrap_err().kind(),
                ErrorKind::Shader
            );
        }
    };
    thread::spawn(run_all).join().unwrap();
}

#[test]
fn threads_share_jobs_and_get_the_same_results() {
    fn is_shareable<T: Send + Sync + 'static>() {}
    is_shareable::<(Compiler, Job, Compiled, Error)>();

    let job = pixel(INCLUDING).file("gain.h", "#define GAIN 2.75");
    let expected = Compiler::new().run(&job).unwrap();
    thread::scope(|scope| {
        for _ in 0..4 {
            let (mut compiler, job, expected) = (Compiler::new(), &job, &expected);
            scope.spawn(move || {
                (0..50).for_each(|_| assert_eq!(&compiler.run(job).unwrap(), expected))
            });
        }
    });
}
