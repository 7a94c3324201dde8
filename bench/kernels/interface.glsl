// What spvllc gives the kernels of kernels.cl.
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Arguments { uint n; };

const uint TILE = 16, GROUP = 256;
