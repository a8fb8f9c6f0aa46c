/* Programs: where they come from, and how they are built. */
#include "analysis/generate/generator.h"

/* Each line of a source stands alone, so that any of them can be dropped. */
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

static char *random_source(Generator *g)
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

static char *random_options(Generator *g, CallId call)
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

/* kernel void idle() {}. An instruction's first word holds its length in words, then its opcode. */
/* clang-format off */
static const uint32_t spirv_module[] = {
    0x07230203, 0x00010000, 0, 5, 0, /* SPIR-V 1.0, with ids below 5 */
    0x00020011, 4,                   /* OpCapability Addresses */
    0x00020011, 6,                   /* OpCapability Kernel */
    0x0003000e, 2, 2,                /* OpMemoryModel Physical64 OpenCL */
    0x0005000f, 6, 1, 0x656c6469, 0, /* OpEntryPoint Kernel %1 "idle" */
    0x00020013, 2,                   /* %2 = OpTypeVoid */
    0x00030021, 3, 2,                /* %3 = OpTypeFunction %2 */
    0x00050036, 2, 1, 0, 3,          /* %1 = OpFunction %2 None %3 */
    0x000200f8, 4,                   /* %4 = OpLabel */
    0x000100fd,                      /* OpReturn */
    0x00010038,                      /* OpFunctionEnd */
};
/* clang-format on */

static Value junk(Generator *g)
{
    static const char *const beginnings[] = {"not a binary", "", "\177ELF", "BC\300\336",
                                             "\3\2#\7"};
    char bytes[256] = "";
    g_strlcpy(bytes, ANY_IN(g, beginnings), sizeof bytes);
    return value_bytes(g->sequence, bytes, ONE_OF(g, 16, sizeof bytes));
}

static void set_source(Generator *g, CallStep *step, const char *source)
{
    const Value text = value_text(g->sequence, source);
    if (chance(g, 0.2)) {
        const Value comment = value_text(g->sequence, "/* a second string */\n");
        step_set(step, 2, VALUE_LIST_OF(g->sequence, text, comment));
    } else {
        step_set(step, 2, VALUE_LIST_OF(g->sequence, text));
        if (chance(g, 0.2))
            step->arguments[3] = VALUE_NUMBERS_OF(g->sequence, text.length);
    }
}

/* A real binary or module can cost as much as a build. */
static bool takes_junk(const Generator *g, const CallStep *step)
{
    return g->wants_wrong || (g->builds_left == 0 && !step->mistake.row);
}

static bool fill_binary(Generator *g, CallStep *step)
{
    if (chance(g, 0.5))
        step->arguments[5] = value_number(0);
    if (takes_junk(g, step)) {
        step->arguments[4] = junk(g);
        step->arguments[3] = value_number(step->arguments[4].length);
        return true;
    }
    const Handle built = pick_object(g, step, OBJECT_PROGRAM);
    step->arguments[3] = step->arguments[4] = (Value){VALUE_BINARY, 0, built};
    return built;
}

static bool add_header(Generator *g, CallStep *step)
{
    CallStep create = {.call = CALL_clCreateProgramWithSource,
                       .arguments = {value_handle(g->context)}};
    set_source(g, &create, "#define FROM_HEADER 1\n");
    if (!add_exactly(g, create))
        return false;
    const Handle header = g->sequence->steps[g->sequence->step_count - 1].result;
    const Value name = value_text(g->sequence, missing_header);
    step_set(step, 5, VALUE_LIST_OF(g->sequence, value_handle(header)));
    step->arguments[6] = VALUE_LIST_OF(g->sequence, name);
    return true;
}

static Handle add_library(Generator *g)
{
    CallStep create = {.call = CALL_clCreateProgramWithSource,
                       .arguments = {value_handle(g->context)}};
    set_source(g, &create, missing_function);
    if (g->builds_left < 2 || !add_exactly(g, create))
        return NO_HANDLE;
    const Handle library = g->sequence->steps[g->sequence->step_count - 1].result;
    const CallStep compile = {.call = CALL_clCompileProgram, .arguments = {value_handle(library)}};
    return add_exactly(g, compile) ? library : NO_HANDLE;
}

static bool fill_link(Generator *g, CallStep *step)
{
    const Value inputs[] = {value_handle(pick_object(g, step, OBJECT_PROGRAM))};
    if (value_is_null(inputs[0]) || g->builds_left == 0)
        return false;
    const Handle library = chance(g, 0.3) ? add_library(g) : NO_HANDLE;
    step_set(step, 5,
             library ? VALUE_LIST_OF(g->sequence, inputs[0], value_handle(library))
                     : value_list(g->sequence, inputs, 1));
    return true;
}

static bool fill_build(Generator *g, CallStep *step)
{
    g_autofree char *options = random_options(g, step->call);
    if (state_argument(g->state, step, 0)->made_by == CALL_clCreateProgramWithBinary)
        step->arguments[3] = state_argument(g->state, step, 0)->options;
    else if (step->call != CALL_clLinkProgram && varies(g))
        step->arguments[3].kind = VALUE_VARYING;
    else if (*options)
        step->arguments[3] = value_text(g->sequence, options);
    if (step->mistake.row || chance(g, 0.6))
        step->arguments[parameter_index(step->call, PARAM_CALLBACK)] = value_number(0);
    if (step->call == CALL_clLinkProgram)
        return fill_link(g, step);
    return g->builds_left > 0 &&
           (step->call == CALL_clBuildProgram || chance(g, 0.7) || add_header(g, step));
}

bool fill_program(Generator *g, CallStep *step)
{
    switch (step->call) {
    case CALL_clCreateProgramWithSource: {
        g_autofree char *source = random_source(g);
        set_source(g, step, source);
        return true;
    }
    case CALL_clCreateProgramWithBinary:
        return fill_binary(g, step);
    case CALL_clCreateProgramWithIL:
        step->may_fail = takes_junk(g, step) || !g->device->spirv;
        step->arguments[1] = takes_junk(g, step)
                                 ? junk(g)
                                 : value_bytes(g->sequence, spirv_module, sizeof spirv_module);
        step->arguments[2] = value_number(step->arguments[1].length);
        return true;
    case CALL_clCreateProgramWithBuiltInKernels:
        step->may_fail = g->wants_wrong || !g->device->built_in_kernel[0];
        step->arguments[3] =
            value_text(g->sequence, step->may_fail ? "no_such_kernel" : g->device->built_in_kernel);
        return true;
    case CALL_clSetProgramSpecializationConstant:
        step->may_fail = true; /* the module has none */
        step->arguments[2] = value_number(sizeof(cl_uint));
        step->arguments[3] = random_bytes(g, sizeof(cl_uint));
        return true;
    default:
        return signatures[step->call].action != ACTION_BUILD || fill_build(g, step);
    }
}
