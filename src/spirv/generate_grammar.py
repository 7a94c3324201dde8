#!/usr/bin/env python3
"""Turns SPIRV-Headers' JSON into the tables that grammar.h declares.

Usage: generate_grammar.py HEADERS-FOLDER OUTPUT-FOLDER
"""

import json
import sys
from itertools import takewhile
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# Name in C, name in a module, grammar file.
EXTENDED_SETS = [
    ("OPENCL", "OpenCL.std", "opencl.std.100"),
    ("GLSL", "GLSL.std.450", "glsl.std.450"),
    ("OPENCL_DEBUG", "OpenCL.DebugInfo.100", "opencl.debuginfo.100"),
    ("SHADER_DEBUG", "NonSemantic.Shader.DebugInfo.100", "nonsemantic.shader.debuginfo.100"),
    ("CLSPV", "NonSemantic.ClspvReflection.5", "nonsemantic.clspvreflection"),
]
QUANTIFIERS = {None: "ONE", "?": "OPTIONAL", "*": "REPEATED"}
# Above this, values are vendors' and far apart.
INDEXED_VALUES = 512


class Tables:
    """Collects C definitions; equal lists are stored once."""

    def __init__(self, kinds: list[Json]) -> None:
        self.lines: list[str] = []
        self.lists: dict[str, str] = {}
        self.id_kinds = {kind["kind"] for kind in kinds if kind["category"] == "Id"}
        self.capabilities = {
            name: row["value"]
            for kind in kinds
            if kind["kind"] == "Capability"
            for row in kind["enumerants"]
            for name in [row["enumerant"], *row.get("aliases", [])]
        }

    def array(self, item_type: str, items: list[str]) -> str:
        if not items:
            return "0"
        body = ",\n    ".join(items)
        if body not in self.lists:
            self.lists[body] = f"list{len(self.lists)}"
            self.lines.append(f"static const {item_type} {self.lists[body]}[] = {{\n    {body}}};")
        return self.lists[body]

    def needs(self, row: Json) -> str:
        version = row.get("version", "1.0")
        capabilities = [str(self.capabilities[name]) for name in row.get("capabilities", [])]
        extensions = row.get("extensions", [])
        fields = [
            self.array("uint16_t", capabilities),
            self.array("uint16_t", extensions),
            len(capabilities),
            len(extensions),
            "VERSION_NEVER" if version == "None" else version.replace(".", ""),
            row.get("lastVersion", "0").replace(".", ""),
        ]
        return "{" + ", ".join(map(str, fields)) + "}"

    def token(self, row: Json) -> str:
        name = row.get("opname") or row["enumerant"]
        rules = row.get("operands") or row.get("parameters", [])
        operands = [
            f"{{KIND_{rule['kind']}, {QUANTIFIERS[rule.get('quantifier')]}}}" for rule in rules
        ]
        ids = takewhile(lambda r: r["kind"] in self.id_kinds and "quantifier" not in r, rules)
        alias = next(iter(row.get("aliases", [])), None)
        fields = [
            json.dumps(name),
            json.dumps(alias) if alias else "0",
            self.array("OperandRule", operands),
            self.needs(row),
            value_of(row),
            len(operands),
            len(list(ids)),
        ]
        return "{" + ", ".join(map(str, fields)) + "}"

    def tokens(self, rows: list[Json]) -> str:
        unique = {value_of(row): row for row in reversed(rows)}
        tokens = [self.token(unique[value]) for value in sorted(unique)]
        low = {value: i + 1 for i, value in enumerate(sorted(unique)) if value < INDEXED_VALUES}
        index = [str(low.get(value, 0)) for value in range(max(low, default=-1) + 1)]
        arrays = f"{self.array('Token', tokens)}, {self.array('uint16_t', index)}"
        return f"{{{arrays}, {len(tokens)}, {len(index)}}}"


def value_of(row: Json) -> int:
    return int(str(row.get("opcode", row.get("value"))), 0)


def enum(name: str, members: list[str]) -> str:
    return "typedef enum {\n    " + ",\n    ".join(members) + f"\n}} {name};\n"


def main(headers: Path, output: Path) -> None:
    def load(path: Path) -> Json:
        return dict(json.loads(path.read_text(encoding="utf-8")))

    core = load(headers / "spirv.core.grammar.json")
    internal = load(Path(__file__).with_name("internal.grammar.json"))
    sets = [load(headers / f"extinst.{file}.grammar.json") for _, _, file in EXTENDED_SETS]
    named_kinds = {
        k["kind"]: k for g in [*reversed(sets), core] for k in g.get("operand_kinds", [])
    }
    kinds = list(named_kinds.values())
    rows = core["instructions"] + [row for kind in kinds for row in kind.get("enumerants", [])]
    extensions = {name for row in rows for name in row.get("extensions", [])}
    extension_names = sorted(extensions | set(internal["extensions"]))

    tables = Tables(kinds)
    instructions = tables.tokens(core["instructions"] + internal["instructions"])
    kind_rows = [
        f'{{"{kind["kind"]}", {tables.tokens(kind.get("enumerants", []))}, '
        f"CATEGORY_{kind['category']}}}"
        for kind in kinds
    ]
    set_rows = [
        f'{{"{name}", {tables.tokens(grammar["instructions"])}}}'
        for (_, name, _), grammar in zip(EXTENDED_SETS, sets, strict=True)
    ]
    source = [
        '#include "spirv/grammar.h"',
        *tables.lines,
        f"const Tokens core_instructions = {instructions};",
        "const KindInfo operand_kinds[] = {\n    " + ",\n    ".join(kind_rows) + "};",
        "const SetInfo extended_sets[] = {\n    " + ",\n    ".join(set_rows) + "};",
        "const char *const extension_names[] = {" + json.dumps(extension_names)[1:-1] + "};",
    ]
    header = [
        "#pragma once",
        enum("OperandKind", [f"KIND_{name}" for name in named_kinds]),
        enum("Extension", [*extension_names, "EXTENSION_COUNT"]),
        enum("ExtendedSet", [f"SET_{name}" for name, _, _ in EXTENDED_SETS] + ["SET_UNKNOWN"]),
        *(f"#define Spv{i['opname']} ((SpvOp){i['opcode']})" for i in internal["instructions"]),
        f"#define FIRST_INTERNAL_OPCODE {min(map(value_of, internal['instructions']))}",
        f"#define CAPABILITY_LIMIT {max(tables.capabilities.values()) + 1}",
    ]
    (output / "grammar_tables.c").write_text("\n".join(source) + "\n", encoding="utf-8")
    (output / "grammar_enums.h").write_text("\n".join(header) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
