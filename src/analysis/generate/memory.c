/* Buffers, images and shared virtual memory: their flags and sizes. */
#include "analysis/generate/generator.h"

#include "model/sequence/sequence.h"

enum { KIB = 1024, MIB = 1024 * KIB };

/* Drivers change their ways at powers of two, and large sizes cost time. */
static uint64_t random_size(Generator *g)
{
    uint64_t size = ONE_OF(g, 64, 256, KIB, 4 * KIB, 4 * KIB, 16 * KIB);
    if (chance(g, 0.15))
        size = ONE_OF(g, 1, 4, 16, 64 * KIB, 128 * KIB);
    else if (chance(g, 0.03))
        size = chance(g, 0.9) ? ONE_OF(g, MIB, MIB, 2 * MIB) : ONE_OF(g, 4 * MIB, 16 * MIB);
    return chance(g, 0.3) ? size + between(g, 1, size) : size;
}

static uint64_t random_mem_flags(Generator *g, bool is_view)
{
    uint64_t flags = ONE_OF(g, 0, CL_MEM_READ_WRITE, CL_MEM_READ_WRITE, CL_MEM_READ_WRITE,
                            CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY);
    if (!is_view && chance(g, 0.5))
        flags |= ONE_OF(g, CL_MEM_USE_HOST_PTR, CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR,
                        CL_MEM_ALLOC_HOST_PTR, CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    if (g->device->version >= 120 && chance(g, 0.2))
        flags |= ONE_OF(g, CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS);
    if (g->wants_wrong && chance(g, 0.3))
        flags |= ONE_OF(g, CL_MEM_READ_ONLY, CL_MEM_USE_HOST_PTR, CL_MEM_HOST_NO_ACCESS);
    return flags;
}

/* It is aligned for any type, and not always to a page. */
Value host_memory(Generator *g, uint64_t size)
{
    enum { LARGEST_TYPE = 128 };
    Value memory = value_host(MAX(size, 1));
    memory.number = chance(g, 0.2) ? LARGEST_TYPE : 0;
    return memory;
}

static void fill_flags_and_host(Generator *g, CallStep *step, bool is_view)
{
    const bool size_varies = step_argument(step, PARAM_NUMBER).kind == VALUE_VARYING;
    const uint64_t flags = random_mem_flags(g, is_view || size_varies);
    step->arguments[parameter_index(step->call, PARAM_FLAGS)] = value_number(flags);
    const int host = parameter_index(step->call, PARAM_MEMORY);
    const int properties = parameter_index(step->call, PARAM_PROPERTIES);
    const bool needs_host = (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0;
    if (host >= 0 && !step->may_fail && needs_host != (g->wants_wrong && chance(g, 0.3)))
        step->arguments[host] = host_memory(g, memory_reach(g->state, step, (size_t)host));
    if (properties >= 0 && !step->mistake.row && chance(g, 0.5))
        step->arguments[properties] = VALUE_NUMBERS_OF(g->sequence, 0);
}

static void fill_size(Generator *g, CallStep *step)
{
    uint64_t size = random_size(g);
    if (g->wants_wrong && chance(g, 0.4)) {
        size = ONE_OF(g, 0, g->device->largest_allocation + 1);
        step->may_fail = true;
    }
    step->arguments[call_size_index(step->call)] =
        (Value){!step->may_fail && varies(g) ? VALUE_VARYING : VALUE_NUMBER, 0, size};
}

static void fill_sub_buffer(Generator *g, CallStep *step)
{
    const uint64_t whole = state_argument(g->state, step, 0)->size;
    const uint64_t alignment = MAX(g->device->alignment, 1);
    uint64_t origin =
        chance(g, 0.5) ? 0 : below(g, (whole + alignment - 1) / alignment) * alignment;
    uint64_t size = chance(g, 0.4) ? whole - origin : between(g, 1, whole - origin);
    if (g->wants_wrong) {
        origin += below(g, 2);
        size = ONE_OF(g, 0, size, whole + 1);
        step->may_fail = origin % alignment != 0;
    }
    step->arguments[3] = VALUE_NUMBERS_OF(g->sequence, origin, size);
    fill_flags_and_host(g, step, true);
}

static uint64_t ordinary_member(Generator *g, ConstantSet set, double first_share)
{
    const Constants *constants = &constant_sets[set];
    return constants->members[chance(g, first_share) ? 0 : below(g, constants->count)].value;
}

static Value describe(Generator *g, const CallStep *step, uint64_t *desc, uint64_t pixel)
{
    const uint64_t type = desc[DESC_TYPE];
    const bool is_array =
        type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    desc[DESC_ARRAY_SIZE] = is_array ? between(g, 1, 4) : 0;
    if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER ||
        (type == CL_MEM_OBJECT_IMAGE2D && g->device->version >= 200 && chance(g, 0.1))) {
        desc[DESC_BUFFER] = pick_object(g, step, OBJECT_BUFFER);
        const uint64_t room = state_object(g->state, desc[DESC_BUFFER])->size / pixel;
        if (!g->wants_wrong)
            desc[DESC_WIDTH] = CLAMP(room / MAX(desc[DESC_HEIGHT], 1), 1, 64);
    }
    Value items[DESC_FIELDS];
    for (size_t i = 0; i < DESC_FIELDS; i++)
        items[i] = i == DESC_BUFFER ? value_handle((Handle)desc[i]) : value_number(desc[i]);
    return value_list(g->sequence, items, DESC_FIELDS);
}

static void fill_image(Generator *g, CallStep *step)
{
    enum { TOO_WIDE = 1 << 30 };
    const uint64_t order = ordinary_member(g, SET_CHANNEL_ORDER, 0.6);
    const bool bytes_only = order == CL_BGRA || order == CL_ARGB;
    const uint64_t channel = bytes_only ? CL_UNORM_INT8 : ordinary_member(g, SET_CHANNEL_TYPE, 0.4);
    step->arguments[parameter_index(step->call, PARAM_FORMAT)] =
        VALUE_NUMBERS_OF(g->sequence, order, channel);
    const uint64_t type = step->call == CALL_clCreateImage2D ? CL_MEM_OBJECT_IMAGE2D
                          : step->call == CALL_clCreateImage3D
                              ? CL_MEM_OBJECT_IMAGE3D
                              : ordinary_member(g, SET_IMAGE_TYPE, 0.3);
    uint64_t desc[DESC_FIELDS] = {type, ONE_OF(g, 1, 4, 8, 16, 17, 64, 64, 256)};
    if (type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE3D ||
        type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        desc[DESC_HEIGHT] = chance(g, 0.02) ? 256 : ONE_OF(g, 1, 4, 7, 16);
    desc[DESC_DEPTH] = type == CL_MEM_OBJECT_IMAGE3D ? between(g, 2, 4) : 0;
    step->may_fail = !g->device->images;
    if (g->wants_wrong && chance(g, 0.4)) {
        desc[DESC_WIDTH] = ONE_OF(g, 0, TOO_WIDE);
        step->may_fail = true;
    }
    const int list = parameter_index(step->call, PARAM_IMAGE_DESC);
    if (list >= 0)
        step->arguments[list] = describe(g, step, desc, pixel_size(order, channel));
    for (size_t i = DESC_WIDTH; list < 0 && i <= DESC_DEPTH; i++)
        step->arguments[2 + i] = value_number(desc[i]);
    fill_flags_and_host(g, step, desc[DESC_BUFFER] != 0);
    const int host = parameter_index(step->call, PARAM_MEMORY);
    if (step->arguments[host].kind == VALUE_HOST && type == CL_MEM_OBJECT_IMAGE2D &&
        chance(g, 0.3)) {
        const Value pitch = value_number((desc[DESC_WIDTH] + 16) * pixel_size(order, channel));
        *(list < 0 ? &step->arguments[5]
                   : &g->sequence->items[step->arguments[list].number + DESC_ROW_PITCH]) = pitch;
        step->arguments[host].length = (uint32_t)memory_reach(g->state, step, (size_t)host);
    }
}

static void fill_svm(Generator *g, CallStep *step)
{
    uint64_t flags =
        ONE_OF(g, CL_MEM_READ_WRITE, CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY);
    if (g->device->svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER && chance(g, 0.4))
        flags |=
            CL_MEM_SVM_FINE_GRAIN_BUFFER |
            (g->device->svm & CL_DEVICE_SVM_ATOMICS && chance(g, 0.4) ? CL_MEM_SVM_ATOMICS : 0);
    step->arguments[call_size_index(step->call) + 1] = value_number(ONE_OF(g, 0, 0, 16, 128));
    fill_size(g, step);
    if (step->call == CALL_clSVMAlloc) {
        step->arguments[1] = value_number(flags);
        step->may_fail |= !g->device->svm;
    }
}

void fill_memory(Generator *g, CallStep *step)
{
    const ObjectType type = signatures[step->call].makes;
    if (step->call == CALL_clCreateSubBuffer) {
        fill_sub_buffer(g, step);
    } else if (type == OBJECT_BUFFER) {
        fill_size(g, step);
        fill_flags_and_host(g, step, false);
    } else if (type == OBJECT_IMAGE) {
        fill_image(g, step);
    } else if (type == OBJECT_SVM) {
        fill_svm(g, step);
    } else if (type == OBJECT_PIPE) {
        step->arguments[1] = value_number(ONE_OF(g, 0, CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS));
        step->arguments[2] = value_number(ONE_OF(g, 1, 4, 64));
        step->arguments[3] = value_number(ONE_OF(g, 1, 16, KIB));
    }
}
