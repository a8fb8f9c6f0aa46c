#include "target/program/program.h"
#include "target/worker/worker.h"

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

enum {
    MOST_MODULES = 64,
    MOST_COPIES = 4 * MOST_MODULES,
    MOST_HANDLERS = 1 << 16,
    PIECE = 4096,
    STACK_GAP = 256 << 10
};

typedef void Handler(void *argument);

/* The executable, or a library of its own. */
typedef struct {
    struct dl_phdr_info info;
    uintptr_t dynamic[DT_NUM]; /* by tag */
} Module;

static struct {
    Main *main;
    int argc;
    char **argv, **environment;
    struct sigaction actions[NSIG];
    sigset_t blocked;
    Module modules[MOST_MODULES];
    size_t module_count;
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
    _Atomic size_t handler_count;
    struct {
        Handler *function;
        void *argument;
    } handlers[MOST_HANDLERS];
} process;

static THREAD_LOCAL bool runs_main;

/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
#define IN_MODULE(module, type, offset) ((type *)((module)->info.dlpi_addr + (offset)))
#define NEXT(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

bool module_holds(const struct dl_phdr_info *module, uintptr_t address)
{
    for (const ElfW(Phdr) *at = module->dlpi_phdr; at < module->dlpi_phdr + module->dlpi_phnum;
         at++)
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

static void *map_memory(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED || process.copy_count == MOST_COPIES)
        refuse("its static data cannot be copied");
    return memory;
}

static void save(void *live, size_t size)
{
    char *first = map_memory(size + 1);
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

/* Each round runs the constructors and destructors, so the dynamic linker is left with none. */
static void take_dynamic_section(Module *module, ElfW(Dyn) * entry)
{
    const uintptr_t page = (uintptr_t)getpagesize();
    for (; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag < DT_NUM)
            module->dynamic[entry->d_tag] = entry->d_un.d_val;
        if ((entry->d_tag == DT_INIT_ARRAYSZ || entry->d_tag == DT_FINI_ARRAYSZ) &&
            mprotect((char *)entry - (uintptr_t)entry % page, page, PROT_READ | PROT_WRITE) == 0)
            entry->d_un.d_val = 0;
    }
}

/* A library that is preloaded, or that lies beside a runtime, may serve the driver too. */
static bool is_own_library(const char *path, char **environment)
{
    static const char *const runtimes[] = {"libc.so.6", "libstdc++.so.6", "libOpenCL.so.1"};
    const char *name = strrchr(path, '/');
    for (; name && *environment; environment++)
        if (strncmp(*environment, "LD_PRELOAD=", strlen("LD_PRELOAD=")) == 0 &&
            strstr(*environment, path))
            return false;
    for (size_t i = 0; name && i < sizeof runtimes / sizeof *runtimes; i++) {
        char beside[PATH_MAX];
        snprintf(beside, sizeof beside, "%.*s/%s", (int)(name - path), path, runtimes[i]);
        if (access(beside, F_OK) == 0)
            return false;
    }
    return name && !strstr(name, "/ld-");
}

static int take_module(struct dl_phdr_info *info, __attribute__((unused)) size_t size,
                       void *environment)
{
    if (process.module_count > 0 && !is_own_library(info->dlpi_name, (char **)environment))
        return 0;
    Module *module = &process.modules[process.module_count++];
    module->info = *info;
    for (const ElfW(Phdr) *at = info->dlpi_phdr; at < info->dlpi_phdr + info->dlpi_phnum; at++)
        if (at->p_type == PT_DYNAMIC)
            take_dynamic_section(module, IN_MODULE(module, ElfW(Dyn), at->p_vaddr));
    return process.module_count == MOST_MODULES;
}

/* This library is linked so that its constructors run before all others. */
__attribute__((constructor)) static void take_modules(__attribute__((unused)) int argc,
                                                      __attribute__((unused)) char **argv,
                                                      char **environment)
{
    dl_iterate_phdr(take_module, (void *)environment);
}

static void save_module(const Module *module)
{
    const struct dl_phdr_info *info = &module->info;
    for (const ElfW(Phdr) *at = info->dlpi_phdr; at < info->dlpi_phdr + info->dlpi_phnum; at++)
        if (at->p_type == PT_LOAD && at->p_flags & PF_W)
            save(IN_MODULE(module, char, at->p_vaddr), at->p_memsz);
        else if (at->p_type == PT_TLS && info->dlpi_tls_data)
            save(info->dlpi_tls_data, at->p_memsz);
}

const char *process_module_at(uintptr_t address)
{
    for (size_t i = 0; i < process.module_count; i++)
        if (module_holds(&process.modules[i].info, address))
            return process.modules[i].info.dlpi_name;
    return NULL;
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
    for (size_t i = 0; i < process.module_count; i++)
        save_module(&process.modules[i]);
    save((void *)argv, (size_t)argc * sizeof *argv);
    save(argv[0], (size_t)(strchr(argv[argc - 1], '\0') + 1 - argv[0]));
    process.directory = open(".", O_PATH | O_CLOEXEC);
}

/* The rounds get an environment of their own, since setenv may free the C library's. */
void process_save_settings(void)
{
    size_t count = 0, size = sizeof *environ;
    for (; environ[count]; count++)
        size += sizeof *environ + strlen(environ[count]) + 1;
    process.environment = (char **)map_memory(size);
    char *text = (char *)(process.environment + count + 1);
    for (size_t i = 0; i < count; i++)
        text = stpcpy(process.environment[i] = text, environ[i]) + 1;
    save((void *)process.environment, size);
    environ = process.environment;
    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &process.actions[number]);
    pthread_sigmask(SIG_SETMASK, NULL, &process.blocked);
}

/* The handler of a driver or of another library stays, since that installs it only once. */
static void renew_signals(void)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction now;
        if (sigaction(number, NULL, &now) == 0 &&
            now.sa_handler != process.actions[number].sa_handler &&
            (now.sa_handler == SIG_DFL || now.sa_handler == SIG_IGN ||
             process_module_at((uintptr_t)now.sa_handler)))
            sigaction(number, &process.actions[number], NULL);
    }
    pthread_sigmask(SIG_SETMASK, &process.blocked, NULL);
}

/* False for another library's handler, which waits for the real exit. */
static bool add_handler(Handler *function, void *argument, const void *module)
{
    if (!process_module_at(module ? (uintptr_t)module : (uintptr_t)function))
        return false;
    const size_t index = process.handler_count++;
    if (index >= MOST_HANDLERS)
        refuse("it has more than %d exit handlers", MOST_HANDLERS);
    process.handlers[index] = (__typeof__(*process.handlers)){function, argument};
    return true;
}

static void start(void)
{
    typedef void Initializer(int argc, char **argv, char **environment);
    for (const Module *module = process.modules + process.module_count;
         module-- > process.modules;) {
        Initializer **all = IN_MODULE(module, Initializer *, module->dynamic[DT_INIT_ARRAY]);
        Handler **last = IN_MODULE(module, Handler *, module->dynamic[DT_FINI_ARRAY]);
        for (size_t i = 0; i < module->dynamic[DT_FINI_ARRAYSZ] / sizeof *last; i++)
            add_handler(last[i], NULL, (const void *)last);
        for (size_t i = 0; i < module->dynamic[DT_INIT_ARRAYSZ] / sizeof *all; i++)
            all[i](process.argc, process.argv, environ);
    }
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
    if (!freopen(input, "r", stdin))
        refuse("its standard input cannot be opened again: %s", strerror(errno));
    srand(1); /* NOLINT(cert-msc*): a new process has this seed. */
    optind = opterr = 1;
    runs_main = true;
    if (setjmp(process.exit_point) == 0)
        start_further_down();
    while (process.handler_count > 0) {
        const size_t last = --process.handler_count;
        process.handlers[last].function(process.handlers[last].argument);
    }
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
    renew_signals();
    environ = process.environment;
    keep_current_value((const void *)&environ, sizeof environ);
    keep_current_value(process.single_threaded, sizeof *process.single_threaded);
    for (size_t i = 0; i < process.copy_count; i++)
        copy_changes(process.copies[i].live, process.copies[i].first, process.copies[i].size,
                     process.copies[i].live);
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

/* The C library's would keep each value for good, in a tree that passes through the driver's. */
EXPORTED int setenv(const char *name, const char *value, int overwrite)
{
    if (!runs_main || thread_place != IN_APPLICATION || !name || !*name || strchr(name, '=') ||
        (!overwrite && getenv(name)))
        return NEXT(setenv)(name, value, overwrite);
    char *setting;
    return asprintf(&setting, "%s=%s", name, value) < 0 ? -1 : putenv(setting);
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
