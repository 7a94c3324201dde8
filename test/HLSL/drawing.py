"""Vertex and pixel shaders draw off screen, and every pixel is compared."""

# RUN: %python %s

from array import array
from itertools import product

from support.hlsl import SIXTEEN_BITS, Texels, assert_close, builds, draw, entry_of

SIDE = 8
VARYINGS = """
struct Shade { float1 level; bool dark; };
struct Varyings {
  float4 clip_space : SV_Position; float2 uv[2] : UV; uint face : FACE; Shade shades[2] : SHADES;
};
"""
# Two triangles of opposite windings fill the unit square, which the matrix takes to all but the
# last two columns.
VERTEX = """
cbuffer View { float4 columns[3]; };
StructuredBuffer<float> Shades;
[[vk::ext_builtin_input(42)]] static const uint vertex;
Varyings main(float2 corner : POSITION, uint face : FACE, bool dark : DARK) {
  Varyings result;
  result.clip_space = corner.x * columns[0] + corner.y * columns[1] + columns[2];
  result.uv[0] = corner;
  result.uv[1] = 3 * corner.yx;
  result.face = face;
  result.shades[0].level = 0;
  result.shades[0].dark = dark;
  result.shades[1].level = Shades[vertex / 3];
  result.shades[1].dark = false;
  return result;
}"""
PIXEL = """
[[vk::ext_builtin_input(17)]] static const bool is_front;
struct Targets {
  float4 colour : SV_Target0; float4 slopes : SV_Target1; float4 more : SV_Target2;
};
NOINLINE void cut_hole(float2 at) { clip(distance(at, float2(2.5, 2.5)) - 0.5f); }
Targets main(Varyings v) {
  Targets result;
  float area = v.clip_space.x * v.clip_space.y;
  if (EARLY) cut_hole(v.clip_space.xy);
  result.colour = float4(v.uv[v.face & 1], v.shades[1].level - v.shades[0].dark, is_front);
  result.slopes = float4(ddx_fine(area), ddy_fine(area),
                         ddx_coarse(v.uv[0]).x, ddy_coarse(v.uv[1].x));
  result.more = float4(ddx(v.uv[1]).y, ddy((half2)v.clip_space.xy).y,
                       fwidth(v.uv[0].x - v.uv[0].y), WaveGetLaneCount() > 0);
  if (!EARLY) cut_hole(v.clip_space.xy);
  return result;
}"""
ATTRIBUTES = {
    "POSITION0": Texels("float2", array("f", [0, 0, 1, 0, 0, 1, 1, 1, 1, 0, 0, 1])),
    "DARK0.2": Texels("uint1", array("I", [0, 0, 0, 2, 2, 2])),
    "FACE0": Texels("uint1", array("I", [4, 4, 4, 7, 7, 7])),
}
RESOURCES = {
    "View": array("f", [1.5, 0, 0, 0, 0, 2, 0, 0, -1, -1, 0, 1]),
    "Shades": array("f", [0.25, 0.75]),
}


def expected(x: float, y: float) -> list[float]:
    u, v = x / 6, y / 8
    if u > 1 or (x, y) == (2.5, 2.5):
        return [0] * 12
    colour = [u, v, 0.25, 0] if u + v < 1 else [3 * v, 3 * u, -0.25, 1]
    return [*colour, y, x, 1 / 6, 3 / 8, 3 / 6, 1, 1 / 6 + 1 / 8, 1]


# Before Vulkan 1.3 a discarded pixel ends at once, and cannot help with derivatives.
for options in (["-DEARLY=1"], ["-DEARLY=0", "--target-env=vulkan1.1"]):
    vertices = builds(VARYINGS + VERTEX, SIXTEEN_BITS, *options, profile="vs_6_5")
    pixels = builds(VARYINGS + PIXEL, SIXTEEN_BITS, *options, profile="ps_6_5")
    for vertex, pixel in zip(vertices, pixels, strict=True):
        targets = draw(vertex, pixel, RESOURCES, ATTRIBUTES, 6, SIDE)
        for y, x in product(range(SIDE), repeat=2):
            got = [channel for target in targets for channel in target[y * SIDE + x]]
            assert_close(got, expected(x + 0.5, y + 0.5), 1e-3)
        assert {"name": "UV0", "location": 0, "type": "float2[2]"} in entry_of(pixel)["inputs"]
        assert {"builtin": "Position", "type": "float4"} in entry_of(vertex)["outputs"]
