/* The text of programs. Each line stands alone, so that any of them can be dropped. */
#include "analysis/generate/generator.h"

static const char *const declarations[] = {
    "constant uint table[4] = {1, 2, 3, 4};",
    "typedef struct { float4 position; uchar tag[3]; } Particle;",
    "uint twice(uint n) { return 2 * n; }",
    "#define SQUARE(n) ((n) * (n))",
    "#pragma OPENCL FP_CONTRACT OFF",
};

static const char *const statements[] = {
    "x += convert_uint_sat(sin((float)x));",
    "x += convert_uint_sat(exp((float)x) + log((float)x));",
    "x += convert_uint_sat(pow((float)x, 1.5f));",
    "x += convert_uint_sat(native_sqrt((float)x) + fma((float)x, 2.0f, 1.0f));",
    "x += convert_uint_sat(length((float4)(x)) + dot((float2)(x), (float2)(2)));",
    "x += clz(x) + rotate(x, 3u) + mul_hi(x, x);",
    "x += shuffle((uint4)(x, 1, 2, 3), (uint4)(3, 2, 1, 0)).w;",
    "{ uint words[4] = {x, 1, 2, 3}; x += vload4(0, words).y + words[x % 4]; }",
    "{ struct { uint n; float f; } s = {x, 2}; x += s.n; }",
    "for (uint i = 0; i < x % 4; i++) x += 4;",
    "local uint counter; atomic_xchg(&counter, x);",
    "barrier(CLK_LOCAL_MEM_FENCE);",
    "if (x == 12345) printf(\"%u %s\\n\", x, \"text\");",
};

char *random_source(Generator *g)
{
    GString *source = g_string_new(NULL);
    const bool is_rich = g->builds_left > 0 && !g->is_bare;
    const double share = is_rich ? (double)ONE_OF(g, 0, 3, 6) / 10 : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(declarations); i++)
        if (chance(g, share / 2))
            g_string_append_printf(source, "%s\n", declarations[i]);
    const KernelShape *shape = &kernel_shapes[chance(g, 0.5) ? 0 : below(g, KERNEL_SHAPES)];
    const bool lacks_images = shape->arguments[1] == ARGUMENT_IMAGE && !g->device->images;
    g_string_append(source, (lacks_images ? kernel_shapes : shape)->head);
    for (size_t i = 0; i < G_N_ELEMENTS(statements); i++)
        if (chance(g, share))
            g_string_append_printf(source, "    %s\n", statements[i]);
    if (is_rich && chance(g, 0.4))
        g_string_append_printf(source, "    %s\n", ANY_IN(g, flawed_lines).text);
    return g_string_free(g_string_append(source, kernel_tail), FALSE);
}

char *random_options(Generator *g, CallId call)
{
    static const char *const for_compiler[] = {
        "-cl-kernel-arg-info",
        "-cl-kernel-arg-info",
        "-cl-opt-disable",
        "-cl-fast-relaxed-math",
        "-cl-mad-enable",
        "-cl-denorms-are-zero",
        "-cl-single-precision-constant",
        "-cl-std=CL1.2",
        "-D NAME=1",
        "-I .",
        "-w",
        "-Werror",
    };
    static const char *const for_linker[] = {"-create-library", "-cl-fast-relaxed-math",
                                             "-cl-denorms-are-zero"};
    GString *options = g_string_new(NULL);
    if (g->is_bare)
        return g_string_free(options, FALSE);
    const bool links = call == CALL_clLinkProgram;
    for (uint64_t left = links ? ONE_OF(g, 0, 0, 1) : ONE_OF(g, 0, 1, 2, 3); left > 0; left--)
        g_string_append_printf(options, " %s",
                               links ? ANY_IN(g, for_linker) : ANY_IN(g, for_compiler));
    if (!links && g->device->version >= 200 && chance(g, 0.1))
        g_string_append(options, " -g");
    return g_strchug(g_string_free(options, FALSE));
}
