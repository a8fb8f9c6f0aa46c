/* What the platform and its device are. Any other question is answered with zeros. */
#include "strict/strict.h"

typedef struct {
    cl_uint name;
    const char *text;
    cl_ulong number;
    size_t size;
} Answer;

#define TEXT(name, text)                                                                           \
    {                                                                                              \
        name, text, 0, sizeof(text)                                                                \
    }
#define NUMBER(name, type, number)                                                                 \
    {                                                                                              \
        name, NULL, number, sizeof(type)                                                           \
    }

static const cl_name_version command_buffers = {CL_MAKE_VERSION(1, 0, 0), "cl_khr_command_buffer"};

static const Answer answers[] = {
    TEXT(CL_PLATFORM_NAME, "Strict Platform"),
    TEXT(CL_PLATFORM_VERSION, "OpenCL 3.0 strict"),
    TEXT(CL_PLATFORM_EXTENSIONS, "cl_khr_icd"),
    TEXT(CL_PLATFORM_ICD_SUFFIX_KHR, "STRICT"),
    TEXT(CL_DEVICE_NAME, "Strict Device"),
    TEXT(CL_DEVICE_VERSION, "OpenCL 3.0 strict"),
    TEXT(CL_DEVICE_EXTENSIONS, "cl_khr_command_buffer cl_intel_unified_shared_memory"),
    {CL_DEVICE_EXTENSIONS_WITH_VERSION, (const char *)&command_buffers, 0, sizeof command_buffers},
    TEXT(CL_DRIVER_VERSION, "1.0"),
    TEXT(CL_DEVICE_IL_VERSION, "SPIR-V_1.0"),
    TEXT(CL_DEVICE_BUILT_IN_KERNELS, "idle"),
    NUMBER(CL_DEVICE_TYPE, cl_device_type, CL_DEVICE_TYPE_CPU),
    NUMBER(CL_DEVICE_AVAILABLE, cl_bool, CL_TRUE),
    NUMBER(CL_DEVICE_COMPILER_AVAILABLE, cl_bool, CL_TRUE),
    NUMBER(CL_DEVICE_LINKER_AVAILABLE, cl_bool, CL_TRUE),
    NUMBER(CL_DEVICE_IMAGE_SUPPORT, cl_bool, CL_TRUE),
    NUMBER(CL_DEVICE_PIPE_SUPPORT, cl_bool, CL_TRUE),
    NUMBER(CL_DEVICE_MAX_PIPE_ARGS, cl_uint, 1),
    NUMBER(CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, 4),
    NUMBER(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, cl_uint, 4),
    NUMBER(CL_DEVICE_ADDRESS_BITS, cl_uint, 64),
    NUMBER(CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint, 1024),
    NUMBER(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong, 1 << 30),
    NUMBER(CL_DEVICE_QUEUE_PROPERTIES, cl_bitfield,
           CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE),
    NUMBER(CL_DEVICE_SVM_CAPABILITIES, cl_bitfield, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER),
    NUMBER(CL_PROGRAM_NUM_DEVICES, cl_uint, 1),
    NUMBER(CL_PROGRAM_BINARY_SIZES, size_t, 16),
    NUMBER(CL_PROGRAM_BUILD_STATUS, cl_build_status, CL_BUILD_SUCCESS),
};

static Answer answer_to(cl_uint name)
{
    for (size_t i = 0; i < sizeof answers / sizeof *answers; i++)
        if (answers[i].name == name)
            return answers[i];
    const bool is_handle = name == CL_DEVICE_PLATFORM || name == CL_DEVICE_PARENT_DEVICE;
    return (Answer){name, NULL, name == CL_DEVICE_PLATFORM ? (Word)&the_platform : 0,
                    is_handle ? sizeof(Word) : sizeof(cl_uint)};
}

static cl_int list_one(const Word *words, const Object *only)
{
    if (words[1] && (cl_uint)words[0] > 0)
        *AS(const Object **, words[1]) = only;
    if (words[2])
        *AS(cl_uint *, words[2]) = 1;
    return CL_SUCCESS;
}

bool has_neighbour(void)
{
    return getenv("CLLEAK_TEST_NEIGHBOUR");
}

static cl_int list_devices(const Word *words)
{
    list_one(words, &the_device);
    if (has_neighbour() && words[1] && (cl_uint)words[0] > 1)
        AS(const Object **, words[1])[1] = &the_neighbour;
    if (has_neighbour() && words[2])
        *AS(cl_uint *, words[2]) = 2;
    return CL_SUCCESS;
}

cl_int queries_answer(const Call *call)
{
    if (call->id == CALL_clGetPlatformIDs)
        return list_one(call->words, &the_platform);
    if (call->id == CALL_clGetDeviceIDs)
        return list_devices(call->words + 2);
    const int value = parameter_index(call->id, PARAM_MEMORY);
    const cl_uint name = (cl_uint)word_of(call, PARAM_CONSTANT);
    const Object *subject = call->objects[0];
    if (call->id == CALL_clGetProgramBuildInfo && call->objects[1] &&
        call->objects[1] != subject->device && call->objects[1] != subject->first_device)
        violation(call, "asks about a device that the program's context lacks");
    if (name == CL_PROGRAM_BINARIES && call->words[value])
        memcpy(*AS(void **, call->words[value]), &subject->options, sizeof subject->options);
    if (value < 0 || name == CL_PROGRAM_BINARIES)
        return CL_SUCCESS;
    Answer answer = answer_to(name);
    if (name == CL_PROGRAM_DEVICES || name == CL_QUEUE_DEVICE)
        answer = (Answer)NUMBER(name, Word, (Word)subject->device);
    if (name == CL_DEVICE_TYPE && subject == &the_neighbour)
        answer.number = CL_DEVICE_TYPE_GPU;
    if (call->words[value] && call->words[value - 1] < answer.size)
        return CL_INVALID_VALUE;
    if (call->words[value])
        memcpy(AS(void *, call->words[value]),
               answer.text ? answer.text : (const char *)&answer.number, answer.size);
    if (call->words[value + 1])
        *AS(size_t *, call->words[value + 1]) = answer.size;
    return CL_SUCCESS;
}
