/* The account of a measured process: what each site holds on the heap and in OpenCL. A worker and a
 * watched program keep the same one. Nothing here allocates, and all is thread-safe unless it says
 * otherwise. */
#ifndef TARGET_RECORDER_RECORDER_H
#define TARGET_RECORDER_RECORDER_H

#include "protocol/record.h"
#include "target/layer/observer.h"
#include "target/probe/thread_state.h"

#include <stddef.h>

#define EXPORTED __attribute__((visibility("default")))
/* For what the path of malloc seldom needs, so that it stays short. */
#define SELDOM __attribute__((noinline, cold))
/* In any other model, a thread's first use would allocate. */
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

enum { MOST_PLATFORMS = 32 };

/* This process's. It is NULL until files_create_record() has succeeded. */
extern __attribute__((visibility("hidden"))) Record *record;

#define HASH_FACTOR UINT64_C(0x9e3779b97f4a7c15)

static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
    const uint64_t mixed = (hash ^ word ^ 1) * HASH_FACTOR;
    return mixed ^ (mixed >> 32);
}

static inline uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = hash_word(hash, (unsigned char)bytes[i]);
    return hash;
}

/* The allocator beneath malloc.c. The worker defines these, and so does the preloaded library. */

/* An alignment of 0 is malloc's. */
void *allocator_take(size_t size, size_t alignment, bool zeroed);
void *allocator_resize(void *block, size_t size);
void allocator_free(void *block);
/* What a block of this size counts for. */
size_t allocator_counted_size(const void *block, size_t size);
/* Every block starts at a multiple of 1 << this. It is set before the first one is taken. */
extern unsigned allocator_grain_bits;

/* Only a program that is run in rounds defines these. */
__attribute__((weak, visibility("hidden"))) void block_is_taken(void *address, const void *caller);
__attribute__((weak, visibility("hidden"))) void block_is_freed(void *address);
__attribute__((weak, visibility("hidden"))) void descriptor_changes(int fd, bool is_open);

/* libc_symbols.c: makes a library that is loaded with RTLD_DEEPBIND use malloc.c too. */
void libc_redirect_allocators(void);

/* threads.c: where each thread is. One that is started from inside the driver is the driver's. */

extern THREAD_LOCAL CallId thread_place;
extern THREAD_LOCAL uintptr_t thread_call_frame; /* where its latest call began on its stack */
CallId *thread_place_address(void);
/* False while a driver may run outside any call that the layer follows. */
extern atomic_bool thread_places_are_known;
/* Whether new threads can handle a signal after their stack has overflowed. */
extern bool threads_get_signal_stacks;
/* With those: how many threads that the application has started still run. */
extern atomic_uint application_threads;

/* stacks.c and python.c: the calling thread's stack. */

/* Where the layer notes the callback that the calling thread is in. */
Callback *stack_callback_address(void);
/* Nothing can be unwound from an address that holds no code. This puts a signal's context back into
 * the call that went there, whose return address the processor has saved. */
void stack_undo_call_to(uintptr_t address, ucontext_t *interrupted);
/* Leaves out the frames of signal handlers, and returns the count of the others. Each address lies
 * inside its instruction. */
size_t stack_from_signal(uint64_t addresses[DEEPEST_BACKTRACE]);
/* The path of the innermost loader on the stack, or NULL. */
const char *stack_loader(void);
/* A hash of it and its Python frames, cheap enough for every call. `caller` is on the stack. */
uint64_t stack_key(const void *caller);
/* Fills all but the site, from `caller` outwards. `event` is where the call puts one, or NULL. */
void stack_describe(SiteStack *stack, const void *caller, const cl_event *event);

/* Looks for an interpreter in the process, unless one has been found. */
void python_open(void);
/* A hash of the frames, or 0 where the thread has none. */
uint64_t python_stack_key(void);
/* As a SiteStack's script. */
void python_describe_stack(char *text, size_t room);
bool python_is_interpreter(uintptr_t address);

/* blocks.c: the site and the size of each live block. */

enum { ADDRESS_BITS = sizeof(void *) > 4 ? 48 : 32 };

typedef uint16_t HeapSiteId; /* 0 stands for none */

typedef struct {
    uintptr_t address;
    size_t size;
    HeapSiteId site;
} Block;

/* Whether new blocks are entered. Those that have been are always taken out as they are freed. */
extern atomic_bool blocks_are_followed;
/* Called now and then from malloc, unless the thread has set the flag after it. Optional. */
extern void (*blocks_poll)(void);
extern THREAD_LOCAL bool blocks_poll_is_barred;

void blocks_enter(Block block);
/* Its site is 0 where it was never entered. */
Block blocks_take_out(const void *start);
/* Whether a block has ever started within a few KiB of this address. */
bool blocks_start_near(uintptr_t address);
/* Copies up to `room` live blocks in the order of their addresses, and returns how many exist. */
size_t blocks_list(Block *blocks, size_t room);
/* The address space that their table takes, and how much of that is resident. */
int64_t blocks_table_size(void);
int64_t blocks_table_resident(void);

/* heap_sites.c: what each site holds on the heap. */

/* Until this is called, the log gets no stacks. From these sizes on, the application's and the
 * driver's blocks are told apart by their whole stacks. */
void heap_sites_take_stacks(size_t application_size, size_t driver_size);
/* The site of a block that the calling thread allocates. */
HeapSiteId heap_site_find(size_t size, const void *caller);
/* The same for a descriptor or a thread that the function `maker` has made. These count for no
 * heap. 0 until a log has begun. */
HeapSiteId heap_site_find_resource(const char *maker, const void *caller);
void heap_site_add(Block block);
void heap_site_remove(Block block);
HeapParts heap_sites_total(void);
void heap_sites_end_thread(void);

/* The rest is for one thread at a time. This one gives the first site after `after` that has
 * changed since it was last given, or 0. */
HeapSiteId heap_sites_next_changed(HeapSiteId after);
SiteLevel heap_site_level(HeapSiteId id);
/* Has stacks taken for the site's next blocks, until one of them, the witness, stays. One block in
 * `rarity` is expected to. */
void heap_site_seek_witness(HeapSiteId id, uint64_t rarity);
/* Passes on each witness that has stayed through so many calls of this, and lets go of it. */
void heap_sites_take_witnesses(unsigned calls, void (*take)(const SiteStack *stack));
/* Forgets what a parent process has logged. */
void heap_sites_begin_log(void);
/* Logs the levels and the witnesses. Returns whether a site has begun to rise. */
bool heap_sites_log(bool is_last);

/* lost_blocks.c: logs the blocks that nothing points to. False where the process cannot be
 * searched. `is_allocators` may tell the pages that hold the allocator's own pointers. */
bool lost_blocks_log(bool (*is_allocators)(uintptr_t address));

/* These give a search a word that may be a pointer, and memory that may hold some. */
typedef struct Search Search;
void search_follow(Search *search, uintptr_t word);
void search_words(Search *search, uintptr_t start, uintptr_t end);

/* last_work.c: what the program pointed to when it did its last work. */

/* The main thread calls this with its `argv`, beneath which its stack begins. Without that call the
 * others do nothing. */
void last_work_open(char **arguments);
void last_work_end_thread(void);
/* Called by a thread that has done work. */
void last_work_note(void);
/* Called before the allocator gets the block back. */
void last_work_note_freed(void *block, size_t size);
void last_work_search(Search *search);
/* The memory that it has come to take, beyond a fixed amount. */
int64_t last_work_resident(void);

/* objects.c: the references that the program holds, and all its other holdings. */

/* False where memory is lacking. Until this succeeds, and after the next, the others do nothing. */
bool objects_open(void);
void objects_close(void);
void objects_begin_call(const Call *call);
void objects_begin_release(const Call *call, ObjectType type, const void *object);
void objects_end_release(const Call *call, ObjectType type, const void *object);
void objects_change(const Call *call, CountChange change, ObjectType type, void *object);
void objects_end_call(const Call *call);
void objects_note_gap(Gap gap, const char *name);
/* Whether the program has one reference to this queue, and has not seen all its commands end. */
bool objects_is_last_of_busy_queue(cl_command_queue queue);
uint64_t objects_calls_ended(void);
/* Logs the levels, and gives the checkpoint its holdings. `ended_before` is that count from before
 * the heap was read. Returns whether there is a new site. */
bool objects_log(Checkpoint *checkpoint, uint64_t ended_before);

/* checkpoints.c: logs what every site holds, at ever longer intervals. */

void checkpoints_open(void);
/* Counts a call or a mark. Before that it takes a checkpoint, if `may_mark_loop` and one is due. */
void checkpoints_count_call(SeriesId series, bool may_mark_loop);
/* Takes one where the program has made no call for a while. */
void checkpoints_by_clock(int64_t now_ns);
void checkpoints_take(bool at_exit);
/* NULL or "" for none. */
void checkpoints_enter_phase(const char *name);

/* files.c: the files of record.h. None stays open, since the application may count or close
 * descriptors, and a failure to write leaves the application running. */

/* Before any other. False where the path is NULL or too long. */
bool files_set_dir(const char *path);
/* A fork does not inherit the record. Sets errno where it fails. */
bool files_create_record(void);
/* Makes room for so many references. */
bool files_extend_record(size_t references);
/* In a forked child, whose entries do not belong in its parent's log. */
void files_forget(void);
/* Each adds to the log, where there is one, and the first two return whether they could. Levels
 * wait for their checkpoint, one thread at a time. */
bool files_log(LogKind kind, const void *data, size_t size);
bool files_log_stack(const SiteStack *stack);
void files_log_level(SiteLevel level);
void files_log_checkpoint(const Checkpoint *checkpoint);
/* It is safe in a signal handler. */
void files_save_maps(void);
/* Saves them where libraries have come or gone since the last copy. One thread at a time. */
void files_refresh_maps(void);
void files_note_idle_loader(void);

#endif
