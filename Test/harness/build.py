"""The build under test, for tests that compile programs against it or install it."""

import re

from .compiler import BUILD, succeed


def setting(name):
    return re.search(rf"(?m)^{name}:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text())[1]


def sanitizer_flags():
    """What a program needs to link this build's libraries."""
    sanitizers = setting("HLSPV_SANITIZE").replace("ON", "address,undefined")
    return [f"-fsanitize={sanitizers}"] if sanitizers else []


def sanitizer_runtimes():
    """What another's program must preload to use this build's libraries."""
    needed = succeed("ldd", BUILD / "libhlspv.so").decode()
    return re.findall(r"=> (\S*san\.so\S*)", needed)


def compile_c(*arguments):
    succeed(setting("CMAKE_C_COMPILER"), "-Wall", "-Werror", *sanitizer_flags(), *arguments)


def install(prefix):
    succeed("cmake", "--install", BUILD, "--prefix", prefix)


def configure(source, build, *flags, generator="Ninja"):
    """Configures a project of a user, with this build's compiler."""
    compiler = f"-DCMAKE_C_COMPILER={setting('CMAKE_C_COMPILER')}"
    succeed("cmake", "-S", source, "-B", build, "-G", generator, compiler, *flags)


def configure_against(prefix, source, build, *flags, **options):
    """The same, for one that finds this build installed under the prefix."""
    found = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_C_FLAGS={' '.join(sanitizer_flags())}"]
    configure(source, build, *found, *flags, **options)
