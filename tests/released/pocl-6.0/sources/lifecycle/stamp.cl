/* Writes values that depend on the seed, so the output proves that this very launch ran. */
__kernel void stamp(__global uint *out, uint seed)
{
    uint i = get_global_id(0);
    out[i] = seed + i;
}
