"""Creates a shader on a lavapipe device that has only what `hlspv explain` says that it needs.

    python3 -m harness.bare_device < jobs

Each line of the input is a JSON object with the `module`'s path and the `needs` as explain lists
them. Each line of the output is a JSON object with the validation layer's `messages`, and the needs
that lavapipe `lacks`. Vulkan's registry says which struct and which extension hold each feature.
"""

import json
import re
import sys
from ctypes import (
    CDLL,
    CFUNCTYPE,
    POINTER,
    Structure,
    addressof,
    byref,
    c_char,
    c_char_p,
    c_float,
    c_size_t,
    c_uint32,
    c_void_p,
    cast,
    pointer,
)
from pathlib import Path
from xml.etree import ElementTree

from .compiler import TOOLS

REGISTRY = ElementTree.parse(TOOLS / "share/vulkan/registry/vk.xml").getroot()
EXTENSIONS = {node.get("name"): node for node in REGISTRY.find("extensions")}
vulkan = CDLL("libvulkan.so.1")
messages = []


def structure_types():
    values = {}
    for owner in [*REGISTRY.findall("feature"), *EXTENSIONS.values()]:
        for node in owner.findall("require/enum[@extends='VkStructureType'][@offset]"):
            number = int(node.get("extnumber") or owner.get("number"))
            values[node.get("name")] = 10**9 + (number - 1) * 1000 + int(node.get("offset"))
    return values


def feature_homes():
    """For each feature: (structure type or 0 for Vulkan 1.0's, index, version, extension)."""
    types, homes = structure_types(), {}
    structs = {
        node.get("name"): node for node in REGISTRY.findall("types/type[@category='struct']")
    }
    for owner in [*REGISTRY.findall("feature"), *EXTENSIONS.values()]:
        is_core = owner.tag == "feature"
        for used in owner.findall("require/type"):
            struct = structs.get(used.get("name"))
            struct = structs.get(struct.get("alias"), struct) if struct is not None else None
            if struct is None or not re.fullmatch(
                r"VkPhysicalDevice\w*Features[A-Z]*", struct.get("name")
            ):
                continue
            if "PhysicalDeviceVulkan1" in struct.get("name"):
                continue  # these only gather others
            members = struct.findall("member")
            flags = [m.findtext("name") for m in members if m.findtext("type") == "VkBool32"]
            version = int(owner.get("number")[-1]) if is_core else 0
            for index, name in enumerate(flags):
                home = (types.get(members[0].get("values"), 0), index, version)
                homes.setdefault(name, []).append((*home, None if is_core else owner.get("name")))
    # Some features of Vulkan 1.2 are only in this struct, which cannot be chained with their own.
    for index, member in enumerate(structs["VkPhysicalDeviceVulkan12Features"][2:]):
        homes.setdefault(member.findtext("name"), []).insert(0, (51, index, 2, None))
    return homes


HOMES = feature_homes()


def record(*values):
    """A C struct of these ctypes values. A plain number is a uint32_t, and None a null pointer."""
    typed = [c_uint32(v) if isinstance(v, int) else c_void_p() if v is None else v for v in values]
    fields = [(f"field{i}", type(value)) for i, value in enumerate(typed)]
    return type("Record", (Structure,), {"_fields_": fields})(*typed)


def strings(names):
    return cast((c_char_p * len(names))(*(name.encode() for name in names)), POINTER(c_char_p))


@CFUNCTYPE(c_uint32, c_uint32, c_uint32, POINTER(c_char_p), c_void_p)
def on_message(_severity, _kind, data, _user):
    messages.append(data[5].decode())
    return 0


class Instance:
    def __init__(self, minor):
        self.minor, self.handle, self.physical = minor, c_void_p(), c_void_p()
        application = record(0, None, None, 0, None, 0, 1 << 22 | minor << 12)
        layers = strings(["VK_LAYER_KHRONOS_validation"])
        extensions = strings(["VK_EXT_debug_utils", "VK_KHR_get_physical_device_properties2"])
        info = record(1, None, 0, pointer(application), 1, layers, 2, extensions)
        assert vulkan.vkCreateInstance(byref(info), None, byref(self.handle)) == 0
        warnings_and_errors, validation = 0x1100, 2
        listener = record(1000128004, None, 0, warnings_and_errors, validation, on_message, None)
        self.call(
            "vkCreateDebugUtilsMessengerEXT", self.handle, byref(listener), None, byref(c_void_p())
        )
        vulkan.vkEnumeratePhysicalDevices(self.handle, byref(c_uint32(1)), byref(self.physical))
        count, offered = c_uint32(512), (c_char * 260 * 512)()
        vulkan.vkEnumerateDeviceExtensionProperties(self.physical, None, byref(count), offered)
        self.extensions = {name.value.decode() for name in offered[: count.value]}

    def call(self, name, *arguments):
        vulkan.vkGetInstanceProcAddr.restype = c_void_p
        address = vulkan.vkGetInstanceProcAddr(self.handle, name.encode())
        CFUNCTYPE(None, *[c_void_p] * len(arguments))(address)(*arguments)

    def offers(self, kind, index):
        chain = Features()
        flags = chain.flags(kind)
        self.call("vkGetPhysicalDeviceFeatures2KHR", self.physical, byref(chain.structs[0]))
        return flags[index]

    def with_dependencies(self, extension):
        """Of each choice between an extension and a version, the registry names the first first."""
        node = EXTENSIONS[extension]
        needed = {extension}
        for name in re.findall(r"VK_[A-Z]+_[a-z0-9]\w+", node.get("depends", "")):
            promoted = EXTENSIONS[name].get("promotedto", "") if name in EXTENSIONS else ""
            is_core = promoted.startswith("VK_VERSION") and int(promoted[-1]) <= self.minor
            if name in self.extensions and not is_core:
                needed |= self.with_dependencies(name)
        return needed


class Features:
    """A VkPhysicalDeviceFeatures2 and the structs on its chain, by their types."""

    def __init__(self):
        self.structs = {0: record(1000059000, None, (c_uint32 * 64)())}

    def flags(self, kind):
        if kind not in self.structs:
            first = self.structs[0]
            self.structs[kind] = record(kind, c_void_p(first.field1), (c_uint32 * 64)())
            first.field1 = addressof(self.structs[kind])
        return self.structs[kind].field2


def enable(instance, need, features, extensions):
    """Whether lavapipe has it. Properties and limits need no enabling."""
    name = need.split()[0]
    if name in EXTENSIONS:
        extensions |= instance.with_dependencies(name) if name in instance.extensions else set()
        return name in instance.extensions
    usable = [
        (extension not in extensions, kind, index, extension)
        for kind, index, version, extension in HOMES.get(name, [])
        if (extension in instance.extensions if extension else version <= instance.minor)
    ]
    for _, kind, index, extension in sorted(usable, key=lambda home: (bool(home[3]), home[0]))[:1]:
        features.flags(kind)[index] = instance.offers(kind, index)
        extensions |= instance.with_dependencies(extension) if extension else set()
        return features.flags(kind)[index]
    return name not in HOMES


def least_minor(need):
    """Of the first Vulkan that a need can be met with, since an extension may build on one."""
    if need.startswith("Vulkan 1."):
        return int(need[-1])
    node = EXTENSIONS.get(need.split()[0])
    found = node is not None and re.match(r"VK_VERSION_1_(\d)(\+|$)", node.get("depends", ""))
    return int(found[1]) if found else 0


def create_shader(instances, code, needs):
    minor = max(map(least_minor, needs), default=0)
    instance = instances.get(minor) or instances.setdefault(minor, Instance(minor))
    features, extensions = Features(), set()
    needs = sorted(needs, key=lambda need: not need.startswith("VK_"))
    lacks = [need for need in needs if not enable(instance, need, features, extensions)]

    messages.clear()
    device, module = c_void_p(), c_void_p()
    queue = record(2, None, 0, 0, 1, pointer(c_float(1)))
    names = strings(sorted(extensions))
    info = record(
        3, pointer(features.structs[0]), 0, 1, pointer(queue), 0, None, len(extensions), names, None
    )
    assert vulkan.vkCreateDevice(instance.physical, byref(info), None, byref(device)) == 0, messages
    info = record(16, None, 0, c_size_t(len(code)), c_char_p(code))
    vulkan.vkCreateShaderModule(device, byref(info), None, byref(module))
    vulkan.vkDestroyShaderModule(device, module, None)
    vulkan.vkDestroyDevice(device, None)
    return {"messages": messages, "lacks": lacks}


if __name__ == "__main__":
    opened = {}
    for line in sys.stdin:
        job = json.loads(line)
        print(json.dumps(create_shader(opened, Path(job["module"]).read_bytes(), job["needs"])))
