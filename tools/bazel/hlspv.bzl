"""Compiles HLSL with hlspv. An action sees its declared files and the compiler, and nothing else."""

_TOOLCHAIN = Label("//:toolchain_type")

def _toolchain(ctx):
    return [platform_common.ToolchainInfo(compiler = ctx.file.compiler)]

hlspv_toolchain = rule(
    implementation = _toolchain,
    attrs = {
        "compiler": attr.label(
            doc = "The hlspv command. A release build is one static file, so it runs on any worker.",
            allow_single_file = True,
            cfg = "exec",
            mandatory = True,
        ),
    },
)

def _quote(argument):
    """As a response file quotes: a backslash is special only before a double quote."""
    if "\n" in argument:
        fail("an argument of hlspv cannot have a line break:", repr(argument))
    parts = [
        part + "\\" * (len(part) - len(part.rstrip("\\")))
        for part in argument.split('"')
    ]
    return '"' + '\\"'.join(parts) + '"'

def _permutations(ctx):
    """The stem of each module's name, with the macros that set it apart."""
    found = [(ctx.label.name, [])]
    for macro, values in ctx.attr.permutations.items():
        if not values:
            fail("permutations gives no value for", macro)
        found = [
            (stem + "_" + value, flags + ["-D{}={}".format(macro, value)])
            for stem, flags in found
            for value in values
        ]
    if len({stem: None for stem, _ in found}) < len(found):
        fail("two permutations would have the same name")
    return found

def _common_flags(ctx):
    flags = ["-E", ctx.attr.entry] + ["-D" + macro for macro in ctx.attr.defines]
    if ctx.attr.profile:
        flags += ["-T", ctx.attr.profile]

    # A header may be a source or generated, and be in any repository.
    for folder in ctx.attr.includes:
        parts = [ctx.label.workspace_root, ctx.label.package, folder]
        path = "/".join([part for part in parts if part])
        flags += ["-I", path, "-I", ctx.bin_dir.path + "/" + path]
    return flags + ctx.attr.flags + [ctx.file.src.path]

def _shader(ctx):
    if ctx.attr.batch_size < 1:
        fail("batch_size must be at least 1")
    common = _common_flags(ctx)
    permutations = _permutations(ctx)
    inputs = depset([ctx.file.src] + ctx.files.hdrs)
    modules = []

    # Starting an action costs far more than a compilation, so each has many.
    for start in range(0, len(permutations), ctx.attr.batch_size):
        lines, outputs = [], []
        for stem, flags in permutations[start:start + ctx.attr.batch_size]:
            outputs.append(ctx.actions.declare_file(stem + ".spv"))
            arguments = common + flags + ["-Fo", outputs[-1].path]
            lines.append(" ".join([_quote(argument) for argument in arguments]) + "\n")
        listing = ctx.actions.declare_file("{}.{}.list".format(ctx.label.name, start))
        ctx.actions.write(listing, "".join(lines))
        ctx.actions.run(
            executable = ctx.toolchains[_TOOLCHAIN].compiler,
            arguments = ["batch", "-j", "1", "--force", "--quiet", listing.path],
            inputs = depset([listing], transitive = [inputs]),
            outputs = outputs,
            mnemonic = "Hlspv",
            progress_message = "Compiling shader %{label}",
            toolchain = _TOOLCHAIN,
        )
        modules += outputs
    return [DefaultInfo(files = depset(modules), runfiles = ctx.runfiles(modules))]

hlspv_shader = rule(
    doc = "Makes NAME.spv or, with permutations, NAME_VALUE_VALUE.spv for each of them.",
    implementation = _shader,
    attrs = {
        "src": attr.label(allow_single_file = True, mandatory = True),
        "hdrs": attr.label_list(doc = "Every file that it may include.", allow_files = True),
        "includes": attr.string_list(doc = "Folders for -I, relative to the package."),
        "profile": attr.string(doc = "Such as ps_6_0. Without it, the file's ending decides."),
        "entry": attr.string(default = "main"),
        "defines": attr.string_list(doc = "NAME or NAME=VALUE."),
        "flags": attr.string_list(doc = "Any other flags that write no file."),
        "permutations": attr.string_list_dict(doc = "The values of each macro that varies."),
        "batch_size": attr.int(doc = "How many permutations one action has.", default = 256),
    },
    toolchains = [_TOOLCHAIN],
)
