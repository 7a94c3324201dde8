"""Random structures are copied whole and changed member by member, in buffers and in variables."""

# RUN: %python %s 0 6

import random
import struct
import sys

from support.hlsl import SIXTEEN_BITS, builds, dispatch, resources_of

WIDE = {"int": "i", "uint": "I", "float": "f", "double": "d", "long": "q"}
NARROW = {"short": "h", "half": "e"}
THREADS = 4


def declare(choose, scalars, declarations, depth):
    """Returns a type's name, and a path and a letter for each slot; padding has no path."""
    if depth == 0 or (depth == 1 and choose.random() < 0.7):
        name, lanes = choose.choice(list(scalars)), choose.randint(1, 4)
        if lanes == 1:
            return name, [("", scalars[name])]
        slots = [("." + lane, scalars[name]) for lane in "xyzw"[:lanes]]
        return f"vector<{name}, {lanes}>", slots + [(None, scalars[name])] * (lanes == 3)
    members, slots = [], []
    for index in range(choose.randint(1, 4)):
        name, inner = declare(choose, scalars, declarations, depth - 1)
        count = choose.choice([0, 0, 2, 3])
        members.append(f"{name} m{index}" + (f"[{count}];" if count else ";"))
        # `turn` is 0, which the compiler cannot know.
        for step in [f"[turn + {k}]" for k in range(count)] or [""]:
            slots += [(None if path is None else f".m{index}{step}{path}", x) for path, x in inner]
    declarations.append(f"struct S{len(declarations)} {{ {' '.join(members)} }};")
    return f"S{len(declarations) - 1}", slots


def check(seed):
    choose, declarations = random.Random(seed), []
    name, slots = declare(choose, WIDE | (NARROW if seed % 2 else {}), declarations, 2)
    layout = struct.Struct("<" + "".join(letter for _, letter in slots))
    named = [k for k, (path, _) in enumerate(slots) if path is not None]
    moves = {holder: [choose.choices(named, k=2) for _ in range(4)] for holder in ("s", "Out[i]")}
    code = {
        holder: "".join(f"{holder}{slots[to][0]} += In[i]{slots[at][0]};" for to, at in pairs)
        for holder, pairs in moves.items()
    }
    source = f"""{" ".join(declarations)}
StructuredBuffer<{name}> In;
RWStructuredBuffer<{name}> Out;
NOINLINE {name} changed({name} s, uint i, uint turn) {{ {code["s"]} return s; }}
[numthreads({THREADS}, 1, 1)] void main(uint i : SV_GroupIndex, uint3 group : SV_GroupID) {{
  uint turn = group.x;
  Out[i] = changed(In[i], i, turn);
  {code["Out[i]"]}
}}"""
    rows = [[choose.randrange(100) for _ in slots] for _ in range(THREADS)]
    for shader in builds(source, SIXTEEN_BITS):
        out = bytearray(THREADS * layout.size)
        dispatch(shader, {"In": b"".join(layout.pack(*row) for row in rows), "Out": out})
        assert resources_of(shader)["Out"]["stride"] == layout.size, source
        for row, got in zip(rows, layout.iter_unpack(out), strict=True):
            wanted = list(row)
            for to, at in moves["s"] + moves["Out[i]"]:
                wanted[to] += row[at]
            assert [got[k] for k in named] == [wanted[k] for k in named], source


for each in range(int(sys.argv[1]), int(sys.argv[2])):
    print("seed", each)
    check(each)
