"""Compiles HLSL, and runs it through test/HLSL/Inputs/host.c, bound as --reflect says.

for shader in builds(source):
    out = array("I", [0] * 4)
    dispatch(shader, {"Out": out})
"""

import json
import math
import tempfile
from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import support.vulkan  # noqa: F401 (it chooses the driver)
from support.tools import ROOT, SPVLLC, Shader, compile_module, run

PRELUDE = ["-include", str(ROOT / "test/HLSL/Inputs/prelude.hlsli")]
SIXTEEN_BITS = "-enable-16bit-types"

# Vulkan's numbers.
DESCRIPTOR_TYPES = {
    "uniform_texel_buffer": 4,
    "storage_texel_buffer": 5,
    "uniform_buffer": 6,
    "storage_buffer": 7,
}
STAGES = {"vertex": 1, "pixel": 16, "compute": 32}
FORMATS = {
    name + str(lanes): first + step * (lanes - 1)
    for name, first, step in [
        ("uint", 98, 3),
        ("int", 99, 3),
        ("float", 100, 3),
        ("short", 75, 7),
        ("half", 76, 7),
    ]
    for lanes in range(1, 5)
}

Data: TypeAlias = "array[Any] | bytearray | bytes"


@dataclass
class Texels:
    format: str
    data: Data


Resources: TypeAlias = "Mapping[str, Data | Texels | Sequence[Data | Texels]]"


def compile_hlsl(source: str, profile: str, *options: str) -> Shader:
    if not any(option.startswith("--target-env") for option in options):
        options += ("--target-env=vulkan1.3",)
    with tempfile.NamedTemporaryFile("w", suffix=".hlsl") as file:
        Path(file.name).write_text(source, encoding="utf-8")
        shader = compile_module(file.name, "-T", profile, "-w", *PRELUDE, *options)
    assert isinstance(shader, Shader)
    return shader


def builds(source: str, *options: str, profile: str = "cs_6_5") -> Iterator[Shader]:
    for level in ("-O0", "-O2"):
        print("at", level)
        yield compile_hlsl(source, profile, level, *options)


def entry_of(shader: Shader, name: str = "main") -> Any:
    return next(each for each in json.loads(shader.reflection)["shaders"] if each["name"] == name)


def resources_of(shader: Shader, name: str = "main") -> dict[str, Any]:
    return {resource["name"]: resource for resource in entry_of(shader, name)["resources"]}


def capabilities_of(shader: Shader) -> set[str]:
    return set(json.loads(shader.reflection)["capabilities"])


def assert_close(got: Sequence[float], wanted: Sequence[float], tolerance: float = 1e-4) -> None:
    for at, (left, right) in enumerate(zip(got, wanted, strict=True)):
        assert math.isclose(left, right, rel_tol=tolerance, abs_tol=tolerance), (at, left, right)


class Job:
    """Commands for the host. Data that can change does so in place."""

    def __init__(self) -> None:
        self.commands: list[tuple[tuple[object, ...], Data]] = []

    def add(self, *words: object, data: Data) -> None:
        self.commands.append((words, data))

    def add_shaders(self, entries: Sequence[tuple[Shader, str]], resources: Resources) -> None:
        """The shaders must use exactly these resources."""
        used: dict[str, Any] = {}
        for shader, name in entries:
            self.add("shader", STAGES[entry_of(shader, name)["stage"]], name, data=shader)
            used |= resources_of(shader, name)
        assert used.keys() == resources.keys(), list(used)
        for name, given in resources.items():
            resource: Any = used[name]
            items: Any = given if isinstance(given, list) else [given]
            for item in items:
                form, data = (
                    (FORMATS[item.format], item.data) if isinstance(item, Texels) else (0, item)
                )
                assert len(bytes(data)) >= resource.get("size", 0), name
                if resource["kind"] == "push_constants":
                    self.add("push", data=data)
                else:
                    kind = DESCRIPTOR_TYPES[resource["kind"]]
                    self.add(
                        "descriptor", resource["set"], resource["binding"], kind, form, data=data
                    )

    def run(self, *last: object) -> None:
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, str(i)) for i in range(len(self.commands))]
            script: list[object] = []
            for path, (words, data) in zip(paths, self.commands, strict=True):
                path.write_bytes(bytes(data))
                script += [*words, path]
            run(
                SPVLLC.with_name("shader-host"), stdin=" ".join(map(str, [*script, *last])).encode()
            )
            for path, (_, data) in zip(paths, self.commands, strict=True):
                if not isinstance(data, bytes):
                    memoryview(data).cast("B")[:] = path.read_bytes()


def dispatch(
    shader: Shader,
    resources: Resources,
    groups: Sequence[int] = (1, 1, 1),
    entry: str = "main",
    constants: Mapping[int, bytes] | None = None,
) -> None:
    job = Job()
    job.add_shaders([(shader, entry)], resources)
    for number, value in (constants or {}).items():
        job.add("constant", number, data=value)
    job.run("dispatch", *groups)


def draw(
    vertex: Shader,
    pixel: Shader,
    resources: Resources,
    attributes: Mapping[str, Texels],
    vertices: int,
    side: int,
) -> list[list[list[float]]]:
    """For each target, a square of pixels row by row."""
    job = Job()
    job.add_shaders([(vertex, "main"), (pixel, "main")], resources)
    for variable in entry_of(vertex)["inputs"]:
        if "location" in variable:
            given = attributes[variable["name"]]
            job.add("attribute", variable["location"], FORMATS[given.format], data=given.data)
    targets = [array("f", bytes(16 * side * side)) for _ in entry_of(pixel)["outputs"]]
    for target in targets:
        job.add("target", data=target)
    job.run("draw", side, side, vertices)
    return [[list(target[i : i + 4]) for i in range(0, len(target), 4)] for target in targets]
