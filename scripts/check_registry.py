#!/usr/bin/env python3
"""Checks the snapshot and the status table against the Khronos registry.

Usage: scripts/check_registry.py PATH/cl.xml
"""

import re
import sys
import xml.etree.ElementTree as ElementTree
from pathlib import Path
from xml.etree.ElementTree import Element

ROOT: Path = Path(__file__).resolve().parent.parent

# Extensions that other headers than cl_ext.h, cl_gl.h and cl_egl.h declare.
OTHER_HEADERS: re.Pattern[str] = re.compile("d3d1|dx9|va_api|loader_layers")

# The registry files a group of constants under a type. These it files under another type than
# that of the place they go, or under a name that is no type.
PLACES: dict[str, str] = {
    "CL_IMPORT_MEMORY_WHOLE_ALLOCATION_ARM": "usize",  # the `size` argument
    "cl_mem_alloc_flags_img": "cl_mem_properties",  # a value in that list
    "cl_mem_alloc_info_intel": "cl_mem_info_intel",
    "cl_semaphore_type": "cl_semaphore_type_khr",
    "cl_unified_shared_memory_capabilities_intel": "cl_device_unified_shared_memory_capabilities_intel",
    "Error": "cl_int",
    "error": "cl_int",
    "command": "cl_int",  # "command execution status"
}


def value_of(enum: Element) -> int | None:
    """None for a float or an expression, which the C compiler checks against the headers."""
    if "bitpos" in enum.attrib:
        return 1 << int(enum.attrib["bitpos"])
    text = re.sub(r"\(cl_\w+\)|[() ]", "", enum.get("value", ""))
    match = re.fullmatch(r"(-?(?:0x[0-9A-Fa-f]+|\d+))U?L*(?:<<(\d+))?", text)
    return int(match[1], 0) << int(match[2] or 0) if match else None


def expected_types(name: str, comment: str, types: set[str]) -> list[str]:
    words = [name, *comment.split()[:1], *re.findall(r"\bcl_\w+", comment)]
    return [ty for ty in (PLACES.get(word, word) for word in words) if ty in types]


def check(registry: Element) -> list[str]:
    snapshot = (ROOT / "src/sys/snapshot.rs").read_text(encoding="utf-8")
    constants = {name: (ty, value) for name, ty, value in re.findall(r"pub const (\w+): (\S+) = (.*);", snapshot)}
    types = set(re.findall(r"(?:pub type |vector!\()(\w+)", snapshot)) | {"usize"}
    functions = set(re.findall(r"pub fn (\w+)", snapshot))
    values = {enum.attrib["name"]: value_of(enum) for enum in registry.findall("enums/enum")}
    table = (ROOT / "src/status/table.rs").read_text(encoding="utf-8")
    statuses = {name: int(number) for number, name in re.findall(r'\((-?\d+), "(\w+)"', table)}

    problems: list[str] = []
    stable: set[str] = set()
    provisional: set[str] = set()
    places: dict[str, list[str]] = {}
    codes = {e.attrib["name"] for g in registry.findall("enums") if g.attrib["name"].startswith("ErrorCodes") for e in g.findall("enum")}
    for owner in registry.findall("feature") + registry.findall("extensions/extension"):
        for group in owner.findall("require"):
            comment = group.get("comment", "")
            names = {item.attrib["name"] for item in group if "name" in item.attrib and not item.attrib["name"].endswith(".h")}
            if comment.lower().startswith("error"):
                codes |= names
            if owner.get("experimental"):
                provisional |= names
            elif not OTHER_HEADERS.search(owner.attrib["name"]):
                stable |= names
                for name in names & constants.keys():
                    places.setdefault(name, []).extend(expected_types(name, comment, types))

    macros = set(re.findall(r"(?:fn|as) (CL_\w+)", (ROOT / "src/sys/version.rs").read_text(encoding="utf-8")))
    ours = constants.keys() | types | functions | macros
    problems += [f"{name} is missing" for name in stable - ours]
    problems += [f"{name} is provisional" for name in (provisional - stable) & ours]
    problems += [f"{name} is not in the registry" for name in functions - stable]
    compared = [name for name in constants if values.get(name) is not None and re.fullmatch(r"-?\w+", constants[name][1])]
    for name in compared:
        if int(constants[name][1], 0) != values[name]:
            problems.append(f"{name} is {constants[name][1]}, not {values[name]}")
    typed = {name: allowed for name, allowed in places.items() if allowed}
    for name, allowed in typed.items():
        if constants[name][0] not in allowed:
            problems.append(f"{name} has the type {constants[name][0]}, not {' or '.join(allowed)}")
    problems += [f"status {name} is wrong or missing" for name in codes | statuses.keys() if name not in codes or statuses.get(name) != values[name]]
    print(f"Checked {len(stable)} names, {len(compared)} values, {len(typed)} constants' types and {len(codes)} status codes.")
    return sorted(problems)


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    problems = check(ElementTree.parse(sys.argv[1]).getroot())
    print("\n".join(problems) or "The registry agrees.")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
