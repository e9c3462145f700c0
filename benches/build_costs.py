#!/usr/bin/env python3
"""Measures what the crate costs at build time, and in code size."""

import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT: Path = Path(__file__).resolve().parent.parent
WITH_EXPLAIN: str = f'clcheck = {{ path = {json.dumps(str(ROOT))}, default-features = false, features = ["explain"] }}'

# The calls of an ordinary host program, in about their usual proportions.
CALLS: list[str] = [
    "clCreateBuffer(s.context, CL_MEM_READ_WRITE, s.size + {n}, null_mut(), _)",
    "clEnqueueWriteBuffer(s.queue, s.buffer, CL_TRUE, {n}, s.size, s.host, 0, null(), null_mut())",
    "clSetKernelArg(s.kernel, 0, 8, (&raw const s.buffer).cast())",
    "clSetKernelArg(s.kernel, 1, 8, (&raw const s.size).cast())",
    "clSetKernelArg(s.kernel, 2, {n}, null())",
    "clEnqueueNDRangeKernel(s.queue, s.kernel, 1, null(), &s.size, null(), 0, null(), null_mut())",
    "clEnqueueReadBuffer(s.queue, s.buffer, CL_TRUE, {n}, s.size, s.host, 0, null(), null_mut())",
    "clGetKernelInfo(s.kernel, CL_KERNEL_NUM_ARGS, 4, s.host, null_mut())",
    "clFinish(s.queue)",
    "clReleaseMemObject(s.buffer)",
]


def statement(call: str, style: str) -> str:
    makes = call.endswith("_)")
    if style != "if":
        checked = f"check!({call})" if style == "check" else f"try_check!({call})?"
        return f"s.buffer = {checked};" if makes else f"{checked};"
    start = f"let mut e = 0; s.buffer = {call[:-2]}&mut e);" if makes else f"let e = {call};"
    return f'{start} if e != CL_SUCCESS {{ panic!("{call.split("(")[0]} failed: {{e}}") }}'


def program(sites: int, style: str) -> str:
    """Functions of ten checks each."""
    text = "#![allow(unused)] use clcheck::{*, sys::*}; use std::ptr::*;\n"
    text += "struct S { context: cl_context, queue: cl_command_queue, kernel: cl_kernel, buffer: cl_mem, size: usize, host: *mut std::ffi::c_void }\n"
    functions = range(sites // len(CALLS))
    for n in functions:
        body = "\n".join(statement(call.format(n=n + 1), style) for call in CALLS)
        text += f"unsafe fn f{n}(s: &mut S) -> Result<(), Error> {{\n{body}\nOk(()) }}\n"
    return text + f"fn main() {{ std::hint::black_box([{', '.join(f'f{n}' for n in functions)}]); }}\n"


class Project:
    def __init__(self, folder: Path, dependency: str) -> None:
        self.folder: Path = folder
        (folder / "src").mkdir(parents=True)
        (folder / "Cargo.toml").write_text(f'[package]\nname = "user"\nedition = "2021"\n[dependencies]\n{dependency}\n')
        shutil.copy(ROOT / "Cargo.lock", folder)

    def cargo(self, main: str, *arguments: str) -> float:
        (self.folder / "src/main.rs").write_text(main)
        environment = {**os.environ, "CARGO_INCREMENTAL": "0", "CARGO_TARGET_DIR": str(self.folder / "target")}
        return seconds(["cargo", *arguments, "--quiet", "--offline"], self.folder, environment)

    def cold_build(self) -> float:
        shutil.rmtree(self.folder / "target", ignore_errors=True)
        return self.cargo("fn main() {}", "build")

    def section_sizes(self, main: str) -> tuple[int, int]:
        """The machine code, and all that is loaded."""
        self.cargo(main, "build", "--release")
        listing = subprocess.check_output(["size", "-A", self.folder / "target/release/user"], text=True)
        sections = {name: int(size) for name, size, address in re.findall(r"^(\.\S+) +(\d+) +(\d+)", listing, re.M) if address != "0"}
        return sections[".text"], sum(size for name, size in sections.items() if "padding" not in name)

    def success_instructions(self) -> float:
        """For each call in the first function of the last release build: all up to its return."""
        listing = subprocess.check_output(["objdump", "-dC", "--no-show-raw-insn", self.folder / "target/release/user"], text=True)
        body = listing.split("<user::f0>:\n")[1].split("\tret")[0]
        assert body.count("\tcall") == len(CALLS), "the path of success is not the straight one"
        return body.count("\n") / len(CALLS)


def seconds(command: list[str], folder: Path, environment: dict[str, str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def compare(title: str, pairs: list[tuple[float, float]]) -> None:
    ours, theirs = (statistics.median(times) for times in zip(*pairs))
    print(f"{title}: {ours / theirs:.2f} ({ours:.2f} s against {theirs:.2f} s)")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        user = Project(folder / "user", WITH_EXPLAIN)
        # The difference between 400 and 200 sites leaves out what a program pays once.
        for style in ["if", "check", "try_check"]:
            small, large = (user.section_sizes(program(sites, style)) for sites in [200, 400])
            code, loaded = ((more - less) / 200 for less, more in zip(small, large))
            print(f"Bytes a site, {style}: {code:.0f} of code, {loaded:.0f} with data; 200 sites make a program of {small[1] >> 10} KiB")
            print(f"Instructions a call in straight-line code, {style}: {user.success_instructions():.1f}")

        user.cargo("fn main() {}", "check")
        checks = [(user.cargo(program(1000, "check"), "check"), user.cargo(program(1000, "if"), "check")) for _ in range(7)]
        compare("cargo check of 1,000 checks, over plain ifs", checks)

        bare = Project(folder / "bare", WITH_EXPLAIN.replace('"explain"', ""))
        peer = Project(folder / "peer", 'cl-sys = "0.4"')
        compare("Cold build without default features, over cl-sys", [(bare.cold_build(), peer.cold_build()) for _ in range(5)])

        full = Project(folder / "full", f"clcheck = {{ path = {json.dumps(str(ROOT))} }}")
        print(f"Cold build with default features: {full.cold_build():.1f} s")
        script = next((full.folder / "target/debug/build").glob("clcheck-*/build-script-build"))
        host = subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()
        environment = {**os.environ, "OUT_DIR": name, "TARGET": host}
        runs = [seconds([str(script)], ROOT, environment) for _ in range(5)]
        assert "clFinish" in (folder / "generated.rs").read_text(), "bindgen did not run"
        print(f"build.rs with bindgen: {statistics.median(runs):.2f} s")


if __name__ == "__main__":
    main()
