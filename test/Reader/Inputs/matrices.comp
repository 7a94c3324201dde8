#version 450
layout(local_size_x = 8) in;
layout(std430, binding = 0) readonly buffer In { uint data[]; } src;
struct Results {
    mat3 product;
    mat2x3 outer;
    vec3 applied;
    float determinant;
    mat4 inverse;
};
layout(std430, binding = 1) buffer Out {
    layout(row_major) mat3x2 rows[16];
    Results results[16];
} dst;

vec3 numbers(uint i) { return vec3(uvec3(src.data[i]) >> uvec3(0, 8, 16) & 7u) + 1.0; }

void main()
{
    uint i = gl_GlobalInvocationID.x;
    mat3 a = mat3(numbers(i), numbers(i + 16), numbers(i + 32));
    mat4 shear = mat4(2.0);
    shear[3].xyz = a[0];
    shear[1][0] = a[1][i % 3];
    shear[2].xy = a[2].xy;
    dst.rows[i] = transpose(mat2x3(a)) * 2.0;
    dst.rows[i][i % 3].y += 100.0;
    dst.rows[i][1] += dst.rows[i][2];
    dst.results[i] = Results(a * transpose(a), outerProduct(a[0], dst.rows[i][0]),
                             a * a[1] + a[2] * a, determinant(a) + 0.5, inverse(shear) + 64.0);
}
