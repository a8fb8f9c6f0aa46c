#include "target/preload/objects.h"

#include "target/preload/files.h"
#include "target/preload/object_sites.h"
#include "target/preload/stacks.h"
#include "target/recorder/counts.h"
#include "target/recorder/hash.h"

#include <pthread.h>
#include <string.h>

enum { KERNELS = 2048, MOST_ARGUMENTS = 31, NEWEST_REFERENCES = 4, MOST_ANCESTORS = 3 };

/* A launch uses what was set as the kernel's arguments, however long ago. */
typedef struct {
    const void *kernel;
    const void *arguments[MOST_ARGUMENTS];
} KernelArguments;

static pthread_mutex_t lock;
static Record *record;
static KernelArguments kernels[KERNELS];

bool objects_open(Record *new_record)
{
    pthread_mutex_init(&lock, NULL);
    record = new_record;
    memset(kernels, 0, sizeof kernels);
    object_sites_open(record);
    return references_open();
}

static KernelArguments *arguments_of(const void *kernel)
{
    return &kernels[hash_word(0, (uintptr_t)kernel) % KERNELS];
}

/* NOLINTBEGIN(performance-no-int-to-ptr) */
static const void *pointer_at(const Call *call, int index)
{
    return index < 0 ? NULL : (const void *)call->arguments[index];
}
/* NOLINTEND(performance-no-int-to-ptr) */

static const void *pointer_of(const Call *call, ParameterKind kind)
{
    return pointer_at(call, parameter_index(call->id, kind));
}

static uint64_t bytes_of(const Call *call, ObjectType type, void *object)
{
    if (call_size_index(call->id) >= 0)
        return call->arguments[call_size_index(call->id)];
    size_t size = 0;
    if (type == OBJECT_MEM && call->id != CALL_clCreateSubBuffer)
        call->beneath->clGetMemObjectInfo(object, CL_MEM_SIZE, sizeof size, &size, NULL);
    return size;
}

static uint32_t hash_program(const Call *call)
{
    const bool is_source = call->id == CALL_clCreateProgramWithSource;
    const char *const *texts = pointer_of(call, is_source ? PARAM_TEXTS : PARAM_BINARIES);
    const size_t *lengths = pointer_of(call, is_source ? PARAM_SIZES : PARAM_BINARY_SIZES);
    const char *text = pointer_of(call, PARAM_TEXT);
    if (pointer_of(call, PARAM_DATA)) /* intermediate code */
        return (uint32_t)call->arguments[2];
    if (!texts) /* built-in kernels or a link */
        return text ? (uint32_t)hash_bytes(0, text, strlen(text)) : 0;
    uint64_t hash = 0;
    for (cl_uint i = 0; i < call->arguments[1]; i++)
        hash = hash_bytes(hash, texts[i], lengths && lengths[i] ? lengths[i] : strlen(texts[i]));
    return (uint32_t)hash;
}

static uint32_t hash_kernel_name(const Call *call, cl_kernel kernel)
{
    char name[RECORD_TEXT] = "";
    const char *given = pointer_of(call, PARAM_TEXT);
    if (!given)
        call->beneath->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name,
                                       NULL);
    return (uint32_t)hash_bytes(0, given ? given : name, strlen(given ? given : name));
}

/* Asks the driver, so it comes before the lock. */
static Reference describe_object(const Call *call, ObjectType type, void *object)
{
    const bool has_parent = type != OBJECT_EVENT && type != OBJECT_REGION;
    return (Reference){
        .parent = has_parent ? pointer_of(call, PARAM_HANDLE) : NULL,
        .content = type == OBJECT_PROGRAM ? hash_program(call) : 0,
        .name = type == OBJECT_KERNEL ? hash_kernel_name(call, object) : 0,
        .bytes = bytes_of(call, type, object),
    };
}

static void fill_new_object(Reference *reference, const Reference *described, ObjectType type)
{
    const Reference *program = type == OBJECT_KERNEL ? references_newest(described->parent) : NULL;
    reference->parent = described->parent;
    reference->name = described->name;
    reference->bytes = described->bytes;
    reference->content = (uint32_t)hash_word(program ? program->content : described->content,
                                             (uint64_t)described->name << 32);
}

void objects_take(const Call *call, CountChange change, ObjectType type, void *object,
                  uint32_t phase)
{
    const bool created = change == CHANGE_CREATED;
    const Reference described = created ? describe_object(call, type, object) : (Reference){0};
    const uint64_t stack = stack_key(call->caller);
    bool is_new;
    pthread_mutex_lock(&lock);
    const uint16_t site = object_site_find(stack, call, type, &is_new);
    Reference unlisted = {0}; /* where there is no room, it counts as held for good */
    Reference *reference = references_push(object_key(type, object));
    reference = reference ? reference : &unlisted;
    reference->site = site;
    if (created)
        fill_new_object(reference, &described, type);
    object_site_take(reference, phase);
    if (type == OBJECT_PROGRAM || type == OBJECT_KERNEL)
        object_site_note_content(reference);
    pthread_mutex_unlock(&lock);
    if (is_new) {
        SiteStack description = {.site = site};
        stack_describe(&description,
                       type == OBJECT_EVENT ? pointer_of(call, PARAM_NEW_EVENT) : NULL);
        files_log_stack(LOG_OBJECT_STACK, &description);
    }
}

void objects_release(ObjectType type, const void *object)
{
    Reference taken;
    pthread_mutex_lock(&lock);
    if (references_pop(object_key(type, object), &taken))
        object_site_release(&taken);
    pthread_mutex_unlock(&lock);
}

static void use_with_ancestors(const void *handle)
{
    for (size_t level = 0; handle && level <= MOST_ANCESTORS; level++) {
        Reference *reference = references_newest(handle);
        handle = reference ? reference->parent : NULL;
        for (size_t i = 0; reference && i < NEWEST_REFERENCES; i++) {
            object_site_use(reference);
            reference = references_older(reference);
        }
    }
}

/* Destructors make queries and wait for queues, so only an event is in use outside of work. */
static void note_given(const void *handle, const Call *call, bool is_work)
{
    const Reference *reference = references_newest(handle);
    if (!reference)
        return;
    ObjectSite *site = &record->sites[reference->site];
    site->last_user = (uintptr_t)call->caller;
    if (is_work || (site->type == OBJECT_EVENT && call->id != CALL_clRetainEvent))
        use_with_ancestors(handle);
}

static void set_argument(const Call *call)
{
    const void *kernel = pointer_at(call, 0);
    const void *value = pointer_at(call, (int)parameter_count(call->id) - 1);
    if (call->id == CALL_clSetKernelArg && value && call->arguments[2] == sizeof value)
        memcpy(&value, value, sizeof value);
    KernelArguments *set = arguments_of(kernel);
    if (set->kernel != kernel)
        *set = (KernelArguments){.kernel = kernel};
    set->arguments[call->arguments[1] % MOST_ARGUMENTS] = value;
    note_given(value, call, false);
}

/* Returns a hash of the kernel's name. */
static uint32_t use_arguments(const void *kernel)
{
    const KernelArguments *set = arguments_of(kernel);
    for (size_t i = 0; set->kernel == kernel && i < MOST_ARGUMENTS; i++)
        use_with_ancestors(set->arguments[i]);
    const Reference *reference = references_newest(kernel);
    return reference ? reference->name : 0;
}

static void note_build(const Call *call)
{
    const char *text = pointer_of(call, PARAM_TEXT);
    Reference *program = references_newest(pointer_at(call, 0));
    if (!program || !text || !text[0])
        return;
    program->content = (uint32_t)hash_bytes(program->content, text, strlen(text));
    object_site_note_content(program);
}

static bool cleans_up(CallId call)
{
    return call == CALL_clEnqueueUnmapMemObject || call == CALL_clEnqueueSVMUnmap ||
           call == CALL_clEnqueueSVMFree;
}

void objects_end_call(const Call *call)
{
    const Signature *signature = &signatures[call->id];
    const bool is_work = (signature->makes || parameter_index(call->id, PARAM_NEW_EVENT) >= 0 ||
                          pointer_of(call, PARAM_NEW_HANDLES)) &&
                         !cleans_up(call->id);
    const bool launches = call_is_launch(call->id);
    const bool builds = call->id == CALL_clBuildProgram || call->id == CALL_clCompileProgram;
    uint64_t code = launches || builds ? stack_key(call->caller) : 0;
    pthread_mutex_lock(&lock);
    record->work += is_work;
    record->launches += launches;
    for (int i = 0; signature->parameters[i].kind; i++) {
        const ParameterKind kind = signature->parameters[i].kind;
        const cl_event *waits = kind == PARAM_WAITS ? pointer_at(call, i) : NULL;
        if (kind == PARAM_HANDLE || kind == PARAM_MEMORY)
            note_given(pointer_at(call, i), call, is_work);
        for (cl_uint k = 0; waits && k < call->arguments[i - 1]; k++)
            note_given(waits[k], call, is_work);
    }
    if (call_sets_argument(call->id))
        set_argument(call);
    if (builds)
        note_build(call);
    if (launches)
        code = hash_word(code, use_arguments(pointer_at(call, 1)));
    if (code && object_sites_first_sight(code))
        record->new_code++;
    pthread_mutex_unlock(&lock);
}

/* It may be called from malloc, which a signal handler may call while the lock is held. */
void objects_log(void)
{
    if (pthread_mutex_trylock(&lock) != 0)
        return;
    object_sites_log();
    pthread_mutex_unlock(&lock);
}
