#include "target/program/program.h"
#include "target/worker/channel.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_COPIES = 16, MOST_HANDLERS = 1 << 16, PIECE = 4096, STACK_GAP = 256 << 10 };

typedef void Handler(void *argument);

static struct {
    Main *main;
    int argc;
    char **argv;
    struct dl_phdr_info module;
    ElfW(Dyn) dynamic[DT_NUM]; /* by tag */
    pid_t pid;
    int directory;
    const char *single_threaded;
    struct {
        char *live, *first;
        size_t size;
    } copies[MOST_COPIES];
    size_t copy_count;

    jmp_buf exit_point;
    int status;
    size_t finalizers_left;
    _Atomic size_t handler_count;
    struct {
        Handler *function;
        void *argument;
    } handlers[MOST_HANDLERS];
} process;

static THREAD_LOCAL bool runs_main;

/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
#define IN_PROGRAM(type, offset) ((type *)(process.module.dlpi_addr + (offset)))
#define NEXT(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

bool module_holds(const struct dl_phdr_info *module, uintptr_t address)
{
    for (const ElfW(Phdr) *at = module->dlpi_phdr; at < module->dlpi_phdr + module->dlpi_phnum; at++)
        if (at->p_type == PT_LOAD && address - module->dlpi_addr - at->p_vaddr < at->p_memsz)
            return true;
    return false;
}

/* A page that is the same is not written, since it may be read-only or not yet resident. */
static void copy_changes(char *to, const char *from, size_t size, const char *live)
{
    for (size_t at = 0, piece; at < size; at += piece) {
        piece = PIECE - (uintptr_t)(live + at) % PIECE;
        piece = piece < size - at ? piece : size - at;
        if (memcmp(to + at, from + at, piece) != 0)
            memcpy(to + at, from + at, piece);
    }
}

static void save(void *live, size_t size)
{
    char *first = mmap(NULL, size + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (first == MAP_FAILED || process.copy_count == MOST_COPIES)
        refuse("its static data cannot be copied");
    copy_changes(first, live, size, live);
    process.copies[process.copy_count++] = (__typeof__(*process.copies)){live, first, size};
}

/* The linker moves a variable of the C library into an executable that uses it. */
static void keep_current_value(const void *variable, size_t size)
{
    for (size_t i = 0; i < process.copy_count; i++) {
        const size_t offset = (uintptr_t)variable - (uintptr_t)process.copies[i].live;
        if (offset < process.copies[i].size)
            memcpy(process.copies[i].first + offset, variable, size);
    }
}

/* Each round runs the finalizers, so the dynamic linker must not run them again at the real exit. */
static void take_dynamic_section(ElfW(Dyn) * entry)
{
    const uintptr_t page = (uintptr_t)getpagesize();
    for (; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag < DT_NUM)
            process.dynamic[entry->d_tag] = *entry;
        if (entry->d_tag == DT_FINI_ARRAYSZ &&
            mprotect((char *)entry - (uintptr_t)entry % page, page, PROT_READ | PROT_WRITE) == 0)
            entry->d_un.d_val = 0;
    }
}

static int take_executable(struct dl_phdr_info *module, __attribute__((unused)) size_t size,
                           __attribute__((unused)) void *data)
{
    process.module = *module;
    const ElfW(Phdr) *end = module->dlpi_phdr + module->dlpi_phnum;
    for (const ElfW(Phdr) *segment = module->dlpi_phdr; segment < end; segment++)
        if (segment->p_type == PT_DYNAMIC)
            take_dynamic_section(IN_PROGRAM(ElfW(Dyn), segment->p_vaddr));
    for (const ElfW(Phdr) *segment = module->dlpi_phdr; segment < end; segment++)
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_W)
            save(IN_PROGRAM(char, segment->p_vaddr), segment->p_memsz);
        else if (segment->p_type == PT_TLS && module->dlpi_tls_data)
            save(module->dlpi_tls_data, segment->p_memsz);
    return 1;
}

void process_open(Main *main, int argc, char **argv)
{
    process.main = main;
    process.argc = argc;
    process.argv = argv;
    process.pid = getpid();
    process.single_threaded = dlsym(RTLD_DEFAULT, "__libc_single_threaded");
    /* std::cout may lie in the executable, and is constructed only once. */
    Handler *construct_streams = (Handler *)dlsym(RTLD_NEXT, "_ZNSt8ios_base4InitC1Ev");
    if (construct_streams)
        construct_streams(&(char){0});
    dl_iterate_phdr(take_executable, NULL);
    save((void *)argv, (size_t)argc * sizeof *argv);
    save(argv[0], (size_t)(strchr(argv[argc - 1], '\0') + 1 - argv[0]));
    process.directory = open(".", O_PATH | O_CLOEXEC);
}

static void start(void)
{
    typedef void Initializer(int argc, char **argv, char **environment);
    Initializer **all = IN_PROGRAM(Initializer *, process.dynamic[DT_INIT_ARRAY].d_un.d_ptr);
    if (process.dynamic[DT_INIT].d_tag)
        IN_PROGRAM(Initializer, process.dynamic[DT_INIT].d_un.d_ptr)(process.argc, process.argv,
                                                                     environ);
    for (size_t i = 0; i < process.dynamic[DT_INIT_ARRAYSZ].d_un.d_val / sizeof *all; i++)
        all[i](process.argc, process.argv, environ);
    errno = 0;
    exit(process.main(process.argc, process.argv, environ));
}

/* Commands may still write to main's stack after it has ended, so that lies well below ours. */
__attribute__((noinline)) static void start_further_down(void)
{
    char gap[STACK_GAP];
    __asm__ volatile("" : : "r"(gap) : "memory");
    start();
}

int process_run(const char *input)
{
    typedef void Finalizer(void);
    if (!freopen(input, "r", stdin))
        refuse("its standard input cannot be opened again: %s", strerror(errno));
    srand(1); /* NOLINT(cert-msc*): a new process has this seed. */
    optind = opterr = 1;
    process.finalizers_left = process.dynamic[DT_FINI_ARRAYSZ].d_un.d_val / sizeof(Finalizer *);
    runs_main = true;
    if (setjmp(process.exit_point) == 0)
        start_further_down();
    while (process.handler_count > 0) {
        const size_t last = --process.handler_count;
        process.handlers[last].function(process.handlers[last].argument);
    }
    while (process.finalizers_left > 0)
        IN_PROGRAM(Finalizer *,
                   process.dynamic[DT_FINI_ARRAY].d_un.d_ptr)[--process.finalizers_left]();
    runs_main = false;
    fflush(NULL);
    if (getpid() != process.pid)
        _exit(process.status);
    return process.status & UINT8_MAX;
}

void process_renew(void)
{
    if (!freopen("/dev/null", "w", stdout) || !freopen("/dev/null", "w", stderr) ||
        fchdir(process.directory) != 0)
        refuse("its output and its directory cannot be renewed: %s", strerror(errno));
    keep_current_value((const void *)&environ, sizeof environ);
    keep_current_value(process.single_threaded, sizeof *process.single_threaded);
    for (size_t i = 0; i < process.copy_count; i++)
        copy_changes(process.copies[i].live, process.copies[i].first, process.copies[i].size,
                     process.copies[i].live);
}

/* False for a library's handler, which waits for the real exit. */
static bool add_handler(Handler *function, void *argument, const void *module)
{
    if (!module_holds(&process.module, module ? (uintptr_t)module : (uintptr_t)function))
        return false;
    const size_t index = process.handler_count++;
    if (index >= MOST_HANDLERS)
        refuse("it has more than %d exit handlers", MOST_HANDLERS);
    process.handlers[index] = (__typeof__(*process.handlers)){function, argument};
    return true;
}

/* NOLINTBEGIN(*-reserved-identifier, cert-dcl*, readability-inconsistent-declaration-*) */
EXPORTED int __cxa_atexit(Handler *function, void *argument, void *module);
EXPORTED int __cxa_thread_atexit_impl(Handler *function, void *argument, void *module);
/* std::ios_base::sync_with_stdio, which would destroy the buffers that std::cout is put back to. */
EXPORTED bool keep_streams_synchronized(void) __asm__("_ZNSt8ios_base15sync_with_stdioEb");

int __cxa_atexit(Handler *function, void *argument, void *module)
{
    return add_handler(function, argument, module) ? 0
                                                   : NEXT(__cxa_atexit)(function, argument, module);
}

int __cxa_thread_atexit_impl(Handler *function, void *argument, void *module)
{
    return runs_main && add_handler(function, argument, module)
               ? 0
               : NEXT(__cxa_thread_atexit_impl)(function, argument, module);
}

bool keep_streams_synchronized(void)
{
    return true;
}

EXPORTED void exit(int status)
{
    if (runs_main && thread_place == IN_APPLICATION) {
        process.status = status;
        longjmp(process.exit_point, 1);
    }
    NEXT(exit)(status);
    __builtin_unreachable();
}
/* NOLINTEND(*-reserved-identifier, cert-dcl*, readability-inconsistent-declaration-*) */
