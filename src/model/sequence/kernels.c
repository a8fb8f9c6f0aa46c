#include "model/sequence/sequence.h"

#include <string.h>

const KernelShape kernel_shapes[KERNEL_SHAPES] = {
    {"store",
     {ARGUMENT_OUT, ARGUMENT_WORD},
     "kernel void store(global uint *out, uint value)\n{\n"
     "    uint x = value;\n"},
    {"relay",
     {ARGUMENT_OUT, ARGUMENT_IN, ARGUMENT_LOCAL},
     "kernel void relay(global uint *out, global const uint *in, local uint *scratch)\n{\n"
     "    uint x = in != 0;\n"},
    {"measure",
     {ARGUMENT_OUT, ARGUMENT_IMAGE, ARGUMENT_SAMPLER},
     "kernel void measure(global uint *out, read_only image2d_t image, sampler_t sampler)\n{\n"
     "    uint x = get_image_width(image);\n"},
    {"add",
     {ARGUMENT_OUT, ARGUMENT_PAIR},
     "struct pair { uint a, b; };\nkernel void add(global uint *out, struct pair pair)\n{\n"
     "    uint x = pair.a + pair.b;\n"},
    {"print",
     {ARGUMENT_OUT, ARGUMENT_WORD},
     "kernel void print(global uint *out, uint value)\n{\n"
     "    uint x = get_global_id(0) ? value : printf(\"%u\\n\", value);\n"},
};

const char kernel_tail[] =
    "    if (out && !(get_global_id(0) | get_global_id(1) | get_global_id(2))) *out = x;\n}\n";

const KernelShape *kernel_shape_in(const char *source)
{
    for (size_t i = 0; i < KERNEL_SHAPES; i++)
        if (strstr(source, kernel_shapes[i].head))
            return &kernel_shapes[i];
    return NULL;
}

size_t kernel_argument_count(const KernelShape *shape)
{
    size_t count = 0;
    while (shape->arguments[count])
        count++;
    return count;
}

const FlawedLine flawed_lines[FLAWED_LINES] = {
    {FLAW_WARNING, "#warning a warning"},
    {FLAW_ERROR, "x = undeclared;"},
    {FLAW_MISSING_HEADER, "#include \"missing.h\""},
    {FLAW_MISSING_FUNCTION, "{ uint undefined(uint); x = undefined(x); }"},
};

const char missing_header[] = "missing.h";
const char missing_function[] = "uint undefined(uint n) { return n; }\n";

unsigned kernel_flaws_in(const char *source)
{
    unsigned flaws = 0;
    for (size_t i = 0; i < FLAWED_LINES; i++)
        flaws |= strstr(source, flawed_lines[i].text) ? flawed_lines[i].flaw : 0;
    return flaws;
}
