"""<hlspv/run.h> in ctypes. A struct has the header's name without `hlspv_run_`."""

from __future__ import annotations

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char_p,
    c_float,
    c_int,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from typing import Any

from .._native import declare, glue, runner

# fmt: off
FAULTS = ("refused", "limit", "cancelled", "index", "outside", "unset", "race", "barrier",
          "division", "non-uniform")
BOOL, SIGNED, UNSIGNED, FLOAT, VECTOR, MATRIX, ARRAY, STRUCT, ADDRESS = range(9)
(UNIFORM_BUFFER, STORAGE_BUFFER, PUSH_CONSTANTS, SAMPLER, SAMPLED_IMAGE, COMBINED_IMAGE,
 STORAGE_IMAGE, INPUT, OUTPUT, SPECIALIZATION) = range(10)
# fmt: on
BUILT_IN = 0xFFFFFFFF
VERTEX_MODEL, PIXEL_MODEL = 0, 4


def fields(*runs: tuple[Any, str]) -> list[tuple[str, Any]]:
    """As in C, a type is followed by the names that have it."""
    return [(name, kind) for kind, names in runs for name in names.split()]


class Site(Structure):
    _fields_ = fields(
        (c_char_p, "file"),
        (c_uint32, "line column"),
        (c_uint32 * 3, "thread"),
        (c_int, "is_vertex"),
    )


class Fault(Structure):
    _fields_ = fields((c_int, "kind"), (c_char_p, "message"), (POINTER(Site), "site other"))


class Type(Structure):
    pass


class Member(Structure):
    _fields_ = fields((c_char_p, "name"), (POINTER(Type), "type"), (c_uint32, "offset"))


Type._fields_ = fields(
    (c_int, "kind"),
    (c_uint32, "size count stride"),
    (POINTER(Type), "element"),
    (POINTER(Member), "members"),
    (c_uint32, "first_bit bit_count"),
)


class Variable(Structure):
    _fields_ = fields(
        (c_int, "kind"),
        (c_char_p, "name"),
        (POINTER(Type), "type"),
        (c_uint32, "set binding count location component dimension format"),
        (c_int, "is_arrayed is_written"),
        (c_uint32, "built_in"),
    )


class Specialization(Structure):
    _fields_ = fields((c_uint32, "id"), (c_uint64, "bits"))


class Image(Structure):
    _fields_ = fields(
        (c_void_p, "texels"),
        (c_size_t, "size"),
        (c_uint32, "format width height depth layers levels"),
    )


class Sampler(Structure):
    _fields_ = fields(
        (c_uint32, "mag_filter min_filter mipmap_mode"),
        (c_uint32 * 3, "address_modes"),
        (c_uint32, "border_colour"),
        (c_int, "compares"),
        (c_uint32, "compare_op"),
        (c_float, "lod_bias min_lod max_lod"),
    )


class Descriptor(Structure):
    _fields_ = fields(
        (c_uint32, "set binding element"),
        (c_void_p, "bytes"),
        (c_size_t, "size"),
        (POINTER(Image), "image"),
        (POINTER(Sampler), "sampler"),
    )


class Region(Structure):
    _fields_ = fields((c_uint64, "address"), (c_void_p, "bytes"), (c_size_t, "size"))


Print = CFUNCTYPE(None, c_void_p, c_void_p, c_char_p)
Progress = CFUNCTYPE(c_int, c_void_p, c_uint64, c_uint64)


class State(Structure):
    _fields_ = fields(
        (POINTER(Descriptor), "descriptors"),
        (c_size_t, "descriptor_count"),
        (POINTER(Region), "regions"),
        (c_size_t, "region_count"),
        (c_void_p, "push_constants"),
        (c_size_t, "push_constant_size"),
        (c_uint32, "wave_size thread_count allowed"),
        (c_uint64, "most_steps most_bytes"),
        (c_void_p, "block_entries"),
        (c_int, "noise"),
        (c_uint32, "noise_seed"),
        (c_void_p, "user"),
        (Print, "print"),
        (c_void_p, "trace"),
        (c_uint32 * 3, "traced_thread"),
        (Progress, "progress"),
    )


class Attribute(Structure):
    _fields_ = fields(
        (c_uint32, "location format"),
        (c_void_p, "bytes"),
        (c_size_t, "size stride"),
        (c_int, "is_per_instance"),
    )


class Capture(Structure):
    _fields_ = fields((POINTER(Variable), "variable"), (c_void_p, "bytes"), (c_size_t, "size"))


class Draw(Structure):
    _fields_ = fields(
        (c_void_p, "vertex pixel"),
        (POINTER(Attribute), "attributes"),
        (c_size_t, "attribute_count"),
        (c_uint32, "topology vertex_count first_vertex instance_count first_instance"),
        (POINTER(Image) * 8, "targets"),
        (POINTER(Image), "depth"),
        (c_uint32, "depth_compare"),
        (c_int, "writes_depth is_front_clockwise"),
        (c_float * 6, "viewport"),
        (c_uint32, "width height"),
        (c_float * 3, "corner_depths"),
        (c_float, "cover_w"),
        (c_uint32, "cover_primitive"),
        (c_int, "is_cover_back"),
        (POINTER(Capture), "captures"),
        (c_size_t, "capture_count"),
    )


Triple = c_uint32 * 3
create = declare(runner, "hlspv_runner_create", c_void_p)
destroy = declare(runner, "hlspv_runner_destroy", None, c_void_p)
fault = declare(runner, "hlspv_runner_fault", POINTER(Fault), c_void_p)
model = declare(runner, "hlspv_program_model", c_uint32, c_void_p)
group_size = declare(runner, "hlspv_program_group_size", None, c_void_p, Triple)
variable_at = declare(runner, "hlspv_program_variable_at", POINTER(Variable), c_void_p, c_size_t)
load = declare(
    glue,
    "glue_load",
    c_bool,
    *(c_void_p, c_void_p, c_size_t, c_char_p, POINTER(Specialization), c_size_t, POINTER(c_void_p)),
)
dispatch = declare(glue, "glue_dispatch", c_bool, c_void_p, c_void_p, POINTER(State), Triple)
draw = declare(glue, "glue_draw", c_bool, c_void_p, POINTER(Draw), POINTER(State))
is_cancelled = Progress(("glue_is_cancelled", glue))


def array(kind: Any, items: list[Any]) -> Any:
    return (kind * len(items))(*items)
