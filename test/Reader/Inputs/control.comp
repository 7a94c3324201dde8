#version 450
layout(local_size_x = 8) in;
layout(std430, binding = 0) readonly buffer In { uint data[]; } src;
layout(std430, binding = 1) buffer Out { uint data[]; } dst;

uint collatz(uint n, out uint peak)
{
    uint steps = 0;
    for (peak = n; n > 1; steps++) {
        if (steps == 40)
            return ~0u;
        n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        peak = max(peak, n);
    }
    return steps;
}

void main()
{
    uint i = gl_GlobalInvocationID.x, x = src.data[i], sum = 0;
    for (int a = 0; a < 6; a++) {
        switch ((x >> a) & 7) {
        case 0: sum += 3;
        case 1:
        case 5: sum ^= x; break;
        case 2: continue;
        default:
            do
                sum = sum * 5 + 1;
            while ((sum & 3) != 0 && x > 99);
        }
        if (sum % 11 == 0)
            break;
    }
    dst.data[3 * i] = collatz(x % 97, dst.data[3 * i + 1]);
    dst.data[3 * i + 2] = sum;
}
