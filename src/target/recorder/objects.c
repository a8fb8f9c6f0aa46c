/* Follows each OpenCL object from its creation, through its uses, to its release. */
#include "target/recorder/recorder.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum {
    BUCKETS = 1 << 18,
    SITE_SLOTS = 2 * OBJECT_SITES,
    /* The last sites are each for all stacks that make one call. */
    SITES_BY_STACK = OBJECT_SITES - 2 * CALL_IDS,
    MOST_LINKS = 1 << 20,
    REFERENCES_AT_ONCE = 4096,
    /* With so many commands in a queue, the driver is asked about an event as it is released. */
    MANY_COMMANDS = 16,
};

/* An object that a kernel has as an argument, or that a command buffer uses. */
typedef struct {
    uint32_t next;
    uint32_t argument;
    uint32_t object;
    uint64_t number;
} Link;

static pthread_mutex_t lock; /* recursive, since a signal handler may call exit */
static Record *record;

/* Its address space is taken at once, so that it never shows as growth. */
static struct {
    uint64_t objects_made;
    uint64_t sites_key; /* the sum of a hash of each reference's site */
    _Atomic uint64_t calls_begun, calls_ended;
    uint32_t free_reference, free_link, link_count, logged_sites;
    uint32_t buckets[BUCKETS];
    uint16_t site_slots[SITE_SLOTS]; /* one more than a site's index */
    struct {
        uint64_t key;
        uint64_t longest_life; /* it counts once the site takes another */
        Amount logged;
    } sites[OBJECT_SITES];
    Link links[MOST_LINKS];
} * tables;

bool objects_open(Record *new_record)
{
    lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    if (tables)
        munmap(tables, sizeof *tables);
    tables = new_record ? mmap(NULL, sizeof *tables, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                        : MAP_FAILED;
    tables = tables == MAP_FAILED ? NULL : tables;
    if (tables) /* so that filling them adds nothing to resident memory */
        memset(tables->buckets, 0, sizeof tables->buckets);
    record = tables ? new_record : NULL;
    return record;
}

static Reference *at(uint32_t index)
{
    return index ? &record->references[index] : NULL;
}

/* A region of shared virtual memory has the address of its allocation, and so needs another. */
static uintptr_t handle_of(ObjectType type, const void *object)
{
    return (uintptr_t)object + (type == OBJECT_REGION);
}

/* The link that leads to the object, or that ends its bucket. */
static uint32_t *link_to(uintptr_t handle)
{
    uint32_t *link = &tables->buckets[hash_word(0, handle) % BUCKETS];
    while (*link && at(*link)->handle != handle)
        link = &at(*link)->next;
    return link;
}

static Reference *find(uintptr_t handle)
{
    return handle ? at(*link_to(handle)) : NULL;
}

static Reference *parent_of(const Reference *object)
{
    Reference *parent = find(object->parent_handle);
    return parent && parent->number == object->parent_number ? parent : NULL;
}

/* NOLINTBEGIN(performance-no-int-to-ptr) */
static const void *pointer_argument(const Call *call, ParameterKind kind)
{
    const int index = parameter_index(call->id, kind);
    return index < 0 ? NULL : (const void *)call->arguments[index];
}

static uint64_t length_of_source(const Call *call)
{
    enum { COUNT = 1, STRINGS, LENGTHS };
    const char *const *strings = (const char *const *)call->arguments[STRINGS];
    const size_t *lengths = (const size_t *)call->arguments[LENGTHS];
    uint64_t length = 0;
    for (cl_uint i = 0; i < (cl_uint)call->arguments[COUNT]; i++)
        length += lengths && lengths[i] ? lengths[i] : strlen(strings[i]);
    return length;
}

/* The handle, or the shared memory, that a call makes an argument of a kernel. */
static uintptr_t argument_value(const Call *call)
{
    enum { SIZE = 2, VALUE };
    if (call->id != CALL_clSetKernelArg)
        return call->arguments[SIZE];
    uintptr_t value = 0;
    if (call->arguments[VALUE] && call->arguments[SIZE] == sizeof value)
        memcpy(&value, (const void *)call->arguments[VALUE], sizeof value);
    return value;
}

/* The items of a list of handles, and else the argument itself. */
static const uintptr_t *handles_in(const Call *call, size_t index, size_t *count)
{
    const ParameterKind kind = signatures[call->id].parameters[index].kind;
    const bool is_list = (kind == PARAM_HANDLES || kind == PARAM_WAITS) && call->arguments[index];
    *count = is_list ? (cl_uint)call->arguments[index - 1] : 1;
    return is_list ? (const uintptr_t *)call->arguments[index] : &call->arguments[index];
}
/* NOLINTEND(performance-no-int-to-ptr) */

/* The first that the call is given, or 0. */
static uintptr_t first_handle(const Call *call)
{
    for (size_t i = 0, count; signatures[call->id].parameters[i].kind != PARAM_END; i++) {
        const uintptr_t *handle = handles_in(call, i, &count);
        if (signatures[call->id].parameters[i].type != OBJECT_NONE && count > 0 && *handle)
            return *handle;
    }
    return 0;
}

/* It asks the driver, so it comes before the lock. */
static Reference describe(const Call *call, ObjectType type, void *object)
{
    enum { MAPPED_OBJECT = 1 };
    const cl_image_desc *image = pointer_argument(call, PARAM_IMAGE_DESC);
    Reference made = {.parent_handle = type == OBJECT_REGION    ? call->arguments[MAPPED_OBJECT]
                                       : image && image->buffer ? (uintptr_t)image->buffer
                                                                : first_handle(call),
                      .is_unset = call->id == CALL_clCreateUserEvent};
    size_t size = 0;
    cl_command_queue_properties flags = 0;
    if (type == OBJECT_QUEUE)
        call->beneath->clGetCommandQueueInfo(object, CL_QUEUE_PROPERTIES, sizeof flags, &flags,
                                             NULL);
    else if (type == OBJECT_PROGRAM && call->id == CALL_clCreateProgramWithSource)
        size = length_of_source(call);
    else if (call_size_index(call->id) >= 0)
        size = call->arguments[call_size_index(call->id)];
    else if (type == OBJECT_MEM && !(image && image->buffer) &&
             call->id != CALL_clCreateSubBuffer)
        call->beneath->clGetMemObjectInfo(object, CL_MEM_SIZE, sizeof size, &size, NULL);
    made.bytes = size;
    made.out_of_order = flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    return made;
}

static uint16_t *site_slot(uint64_t key)
{
    size_t index = key % SITE_SLOTS;
    while (tables->site_slots[index] && tables->sites[tables->site_slots[index] - 1].key != key)
        index = (index + 1) % SITE_SLOTS;
    return &tables->site_slots[index];
}

static uint32_t site_of(uint64_t stack, CallId call, ObjectType type)
{
    const uint64_t any_stack = hash_word((uint64_t)call << 16, type);
    uint64_t key = hash_word(any_stack, stack);
    if (!*site_slot(key) && record->site_count >= SITES_BY_STACK)
        key = any_stack;
    uint16_t *slot = site_slot(key);
    if (!*slot) {
        record->sites[record->site_count] = (ObjectSite){.call = call, .type = type};
        tables->sites[record->site_count].key = key;
        *slot = (uint16_t)++record->site_count;
    }
    return *slot - 1U;
}

/* 0 where there is no room. */
static uint32_t new_entry(void)
{
    const uint32_t index = tables->free_reference, count = record->reference_count;
    if (index) {
        tables->free_reference = at(index)->next;
        return index;
    }
    if ((count == 0 || (count + 1) % REFERENCES_AT_ONCE == 0) &&
        !files_extend_record((count + 1) / REFERENCES_AT_ONCE * REFERENCES_AT_ONCE +
                             REFERENCES_AT_ONCE))
        return 0;
    return ++record->reference_count;
}

/* An argument of a kernel replaces the one before it. A command buffer has each object once. */
static void add_link(Reference *user, uint32_t argument, const Reference *used)
{
    uint32_t index = user->links;
    while (index && tables->links[index].argument != argument)
        index = tables->links[index].next;
    if (!index && used && (tables->free_link || tables->link_count + 1 < MOST_LINKS)) {
        index = tables->free_link ? tables->free_link : ++tables->link_count;
        tables->free_link = tables->links[index].next;
        tables->links[index].next = user->links;
        user->links = index;
    }
    if (index)
        tables->links[index] = (Link){tables->links[index].next, argument, used ? used->object : 0,
                                      used ? used->number : 0};
}

static Reference *linked(const Link *link)
{
    return link->object && at(link->object)->number == link->number ? at(link->object) : NULL;
}

static void copy_links(Reference *to, const Reference *from, bool are_arguments)
{
    for (uint32_t i = from->links; i; i = tables->links[i].next) {
        const Link link = tables->links[i];
        add_link(to, are_arguments ? link.argument : link.object, linked(&link));
    }
}

static void take(Reference made, const Call *call, ObjectType type)
{
    ObjectSite *site = &record->sites[made.site];
    Reference *object = find(made.handle);
    made.bytes = object ? 0 : made.bytes;
    made.taken = made.used = site->last_round = record->rounds;
    tables->sites_key += hash_word(0, made.site);
    site->calls++;
    site->longest_life = tables->sites[made.site].longest_life;
    site->held = (Amount){site->held.count + 1, site->held.bytes + (int64_t)made.bytes};
    const uint32_t index = new_entry();
    if (!index)
        return;
    if (object) {
        *at(index) = (Reference){.object = object->object,
                                 .next = object->newest,
                                 .site = made.site,
                                 .taken = made.taken};
        object->newest = index;
        record->holdings[type] += type == OBJECT_REGION; /* one address can be mapped many times */
        return;
    }
    const Reference *parent = find(made.parent_handle);
    made.object = *link_to(made.handle) = index;
    made.number = ++tables->objects_made;
    made.parent_number = parent ? parent->number : 0;
    *at(index) = made;
    if (parent && call->id == CALL_clCloneKernel)
        copy_links(at(index), parent, true);
    record->holdings[type]++;
    record->holdings[HOLDING_BYTES] += (int64_t)made.bytes;
}

void objects_change(const Call *call, CountChange change, ObjectType type, void *object)
{
    if (!record)
        return;
    Reference made = change == CHANGE_CREATED ? describe(call, type, object) : (Reference){0};
    made.handle = handle_of(type, object);
    const uint64_t stack = change == CHANGE_RELEASED ? 0 : stack_key(call->caller);
    pthread_mutex_lock(&lock);
    const uint32_t known_sites = record->site_count;
    record->changes[type][change]++;
    record->work += change == CHANGE_CREATED && type != OBJECT_EVENT;
    if (change != CHANGE_RELEASED) {
        made.site = site_of(stack, call->id, type);
        take(made, call, type);
    }
    const bool is_new = record->site_count > known_sites;
    pthread_mutex_unlock(&lock);
    if (is_new) {
        SiteStack description = {.site = FIRST_OBJECT_SITE + made.site};
        stack_describe(&description, call->caller,
                       type == OBJECT_EVENT ? pointer_argument(call, PARAM_NEW_EVENT) : NULL);
        files_log_stack(&description);
    }
}

/* Commands that wait in a queue outlast its last reference. */
static void forget_object(Reference *object, ObjectType type)
{
    *link_to(object->handle) = object->next;
    for (uint32_t next; object->links; object->links = next) {
        next = tables->links[object->links].next;
        tables->links[object->links].next = tables->free_link;
        tables->free_link = object->links;
    }
    record->holdings[type]--;
    record->holdings[HOLDING_BYTES] -= (int64_t)object->bytes;
    record->holdings[HOLDING_USED] -= object->was_used;
    record->holdings[HOLDING_CALLBACKS] -= object->callbacks;
    if (type == OBJECT_COMMAND_BUFFER)
        record->holdings[HOLDING_COMMANDS] -= (int64_t)object->commands;
}

static void release(Reference *object)
{
    const uint32_t index = object->newest ? object->newest : object->object;
    Reference *reference = at(index);
    ObjectSite *site = &record->sites[reference->site];
    tables->sites_key -= hash_word(0, reference->site);
    if (site->released_after != record->work)
        site->released = (Amount){0};
    site->released_after = record->work;
    const int64_t bytes = (int64_t)reference->bytes;
    site->held = (Amount){site->held.count - 1, site->held.bytes - bytes};
    site->released = (Amount){site->released.count + 1, site->released.bytes + bytes};
    uint64_t *longest = &tables->sites[reference->site].longest_life;
    if (record->rounds - reference->taken > *longest)
        *longest = record->rounds - reference->taken;

    if (reference == object)
        forget_object(object, site->type);
    else
        object->newest = reference->next;
    record->holdings[site->type] -= reference != object && site->type == OBJECT_REGION;
    reference->released_after = record->work;
    /* A user event that is never set keeps its handle, so that what waits for it is not lost. */
    if (reference->is_unset && reference->awaited)
        return;
    reference->handle = reference->parent_handle = reference->number = 0;
    reference->next = tables->free_reference;
    tables->free_reference = index;
}

void objects_release(ObjectType type, const void *object)
{
    if (!record)
        return;
    pthread_mutex_lock(&lock);
    Reference *known = find(handle_of(type, object));
    if (known)
        release(known);
    pthread_mutex_unlock(&lock);
}

/* NOLINTNEXTLINE(misc-no-recursion): an object is younger than its parent, and is marked first. */
static void use(Reference *object)
{
    if (!object || (object->was_used && object->used == record->rounds))
        return;
    record->holdings[HOLDING_USED] += !object->was_used;
    object->was_used = true;
    object->used = record->rounds;
    use(parent_of(object));
    for (uint32_t i = object->links; i; i = tables->links[i].next)
        use(linked(&tables->links[i]));
}

static void end_commands(Reference *queue, uint64_t ended)
{
    ended = ended < queue->commands ? ended : queue->commands;
    if (ended <= queue->ended)
        return;
    record->holdings[HOLDING_COMMANDS] -= (int64_t)(ended - queue->ended);
    queue->ended = ended;
}

static void end_event(Reference *event)
{
    Reference *queue = event && event->commands ? parent_of(event) : NULL;
    if (queue) {
        end_commands(queue, event->out_of_order ? queue->ended + 1 : event->commands);
        event->commands = 0;
    }
}

/* A program may learn that its commands have ended in ways that no call shows, such as a callback.
 */
void objects_begin_call(const Call *call)
{
    if (!record)
        return;
    tables->calls_begun++;
    thread_call_frame = (uintptr_t)call;
    if (call->id != CALL_clReleaseEvent || record->holdings[HOLDING_COMMANDS] < MANY_COMMANDS)
        return;
    pthread_mutex_lock(&lock);
    const Reference *event = find(call->arguments[0]);
    const bool may_wait = event && event->commands;
    pthread_mutex_unlock(&lock);
    cl_int status = CL_QUEUED;
    if (may_wait) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        call->beneath->clGetEventInfo((cl_event)call->arguments[0],
                                      CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                                      NULL);
    pthread_mutex_lock(&lock);
    if (status <= CL_COMPLETE)
        end_event(find(call->arguments[0]));
    pthread_mutex_unlock(&lock);
}

static void enqueue(const Call *call)
{
    const uintptr_t *made = pointer_argument(call, PARAM_NEW_EVENT);
    Reference *queue = find(first_handle(call)), *event = made ? find(*made) : NULL;
    if (queue && record->sites[queue->site].type == OBJECT_COMMAND_BUFFER)
        queue = parent_of(queue);
    if (!queue)
        return;
    queue->commands++;
    record->holdings[HOLDING_COMMANDS]++;
    const bool follows_all = !queue->out_of_order || call->id == CALL_clEnqueueMarker ||
                             ((call->id == CALL_clEnqueueMarkerWithWaitList ||
                               call->id == CALL_clEnqueueBarrierWithWaitList) &&
                              !pointer_argument(call, PARAM_WAITS));
    const int blocking = parameter_index(call->id, PARAM_BLOCKING);
    if (blocking >= 0 && (cl_bool)call->arguments[blocking]) {
        end_commands(queue, follows_all ? queue->commands : queue->ended + 1);
    } else if (event) {
        event->parent_handle = queue->handle;
        event->parent_number = queue->number;
        event->commands = queue->commands;
        event->out_of_order = !follows_all;
    }
}

static void note_given(Reference *object, const Call *call, bool is_work)
{
    record->sites[object->site].last_user = (uintptr_t)call->caller;
    Reference *first = call_records_command(call->id) ? find(call->arguments[0]) : NULL;
    if (first && first != object) {
        add_link(first, object->object, object);
        copy_links(first, object, false);
    }
    if (call->id == CALL_clWaitForEvents)
        end_event(object);
    if (is_work || signatures[call->id].action == ACTION_BUILD)
        use(object);
    if (!is_work && object->asked < record->rounds) {
        object->used = object->asked > object->used ? object->asked : object->used;
        object->asked = record->rounds;
    }
    if (!is_work)
        return;
    record->holdings[HOLDING_USER_EVENTS] += object->is_unset && !object->awaited;
    object->awaited = true;
}

/* Of the calls that change the object in their first argument. */
static void note_change(Reference *object, const Call *call)
{
    enum { ARGUMENT_INDEX = 1 };
    if (call_sets_argument(call->id)) {
        Reference *value = find(argument_value(call));
        add_link(object, (cl_uint)call->arguments[ARGUMENT_INDEX], value);
        if (value)
            note_given(value, call, false);
    } else if (call_records_command(call->id)) {
        object->commands++;
        record->holdings[HOLDING_COMMANDS]++;
    } else if (call->id == CALL_clFinish) {
        end_commands(object, object->commands);
    } else if (call->id == CALL_clSetUserEventStatus) {
        record->holdings[HOLDING_USER_EVENTS] -= object->is_unset && object->awaited;
        object->is_unset = false;
    } else if (call_adds_callback(call->id)) {
        object->callbacks++;
        record->holdings[HOLDING_CALLBACKS]++;
    }
}

void objects_end_call(const Call *call)
{
    if (!record)
        return;
    tables->calls_ended++;
    if (call->failed)
        return;
    const bool enqueues = signatures[call->id].action == ACTION_ENQUEUE;
    const bool is_work = enqueues && call->id != CALL_clEnqueueUnmapMemObject &&
                         call->id != CALL_clEnqueueSVMUnmap && call->id != CALL_clEnqueueSVMFree;
    pthread_mutex_lock(&lock);
    record->work += is_work;
    record->rounds += is_work;
    record->launches += call_is_launch(call->id);
    for (size_t i = 0, count; signatures[call->id].parameters[i].kind != PARAM_END; i++)
        for (const uintptr_t *handle = handles_in(call, i, &count); count > 0; count--, handle++)
            if (find(*handle))
                note_given(find(*handle), call, is_work);
    if (enqueues)
        enqueue(call);
    else if (find(first_handle(call)))
        note_change(find(first_handle(call)), call);
    pthread_mutex_unlock(&lock);
}

void objects_note_gap(Gap gap, const char *name)
{
    if (record)
        record->gaps[gap] = true;
    if (record && name)
        snprintf(record->uncounted_extension, RECORD_TEXT, "%s", name);
}

uint64_t objects_calls_ended(void)
{
    return record ? tables->calls_ended : 0;
}

bool objects_log(Checkpoint *checkpoint, uint64_t calls_ended)
{
    if (!record)
        return false;
    pthread_mutex_lock(&lock);
    memcpy(checkpoint->holdings, record->holdings, sizeof record->holdings);
    if (tables->calls_begun == calls_ended)
        checkpoint->holdings_key =
            hash_bytes(tables->sites_key, (const char *)record->holdings, sizeof record->holdings);
    for (uint32_t id = 0; id < record->site_count; id++) {
        const Amount held = record->sites[id].held, logged = tables->sites[id].logged;
        if (held.count != logged.count || held.bytes != logged.bytes)
            files_log_level((SiteLevel){.site = FIRST_OBJECT_SITE + id, .held = held});
        tables->sites[id].logged = held;
    }
    const bool any_new = record->site_count > tables->logged_sites;
    tables->logged_sites = record->site_count;
    pthread_mutex_unlock(&lock);
    return any_new;
}
