/* A library that is loaded with RTLD_DEEPBIND looks malloc up in libc first. Its leaks would lie in
 * glibc's heap, unseen, and in a worker it would crash on freeing a block from strdup. So libc's
 * own table of symbols is made to name our functions. */
#include "target/recorder/recorder.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>

static const char *const allocators[] = {
    "malloc",   "calloc", "realloc", "free",           "aligned_alloc",
    "memalign", "valloc", "pvalloc", "posix_memalign", "malloc_usable_size",
};

/* Ours for "malloc" or "__libc_malloc"; NULL for a name that is no allocator's. */
static void *replacement_for(const char *name)
{
    static const char alias[] = "__libc_";
    name += strncmp(name, alias, strlen(alias)) == 0 ? strlen(alias) : 0;
    for (size_t i = 0; i < sizeof allocators / sizeof *allocators; i++)
        if (strcmp(name, allocators[i]) == 0)
            return dlsym(RTLD_DEFAULT, name);
    return NULL;
}

/* The loader relocates these addresses in place on some processors only. */
static char *table_of(const struct link_map *libc, char *base, ElfW(Sxword) tag)
{
    const ElfW(Dyn) *entry = libc->l_ld;
    while (entry->d_tag != tag && entry->d_tag != DT_NULL)
        entry++;
    return base + entry->d_un.d_ptr - (entry->d_un.d_ptr >= libc->l_addr ? libc->l_addr : 0);
}

/* The tables lie in the first segment, which on some processors holds the code too. */
static int protection_of_tables(const char *base)
{
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)base;
    const ElfW(Phdr) *segment = (const ElfW(Phdr) *)(base + header->e_phoff);
    while (segment->p_type != PT_LOAD)
        segment++;
    return PROT_READ | (segment->p_flags & PF_X ? PROT_EXEC : 0);
}

void libc_redirect_allocators(void)
{
    Dl_info info;
    struct link_map *libc;
    if (!dladdr1(gnu_get_libc_version(), &info, (void **)&libc, RTLD_DL_LINKMAP))
        return;
    char *base = info.dli_fbase;
    char *names = table_of(libc, base, DT_STRTAB); /* they follow the symbols */
    const int protection = protection_of_tables(base);
    if (mprotect(base, (size_t)(names - base), protection | PROT_WRITE) != 0)
        return;
    for (ElfW(Sym) *symbol = (ElfW(Sym) *)table_of(libc, base, DT_SYMTAB);
         (char *)(symbol + 1) <= names; symbol++) {
        const void *ours = replacement_for(names + symbol->st_name);
        if (ours)
            symbol->st_value = (uintptr_t)ours - libc->l_addr;
    }
    mprotect(base, (size_t)(names - base), protection);
}
