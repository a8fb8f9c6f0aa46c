/* Where functions begin, from the sorted table of .eh_frame_hdr, for which libdw has no call. */
#include "host/symbols.h"

#include <dwarf.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

/* The one layout that linkers write. Addresses are relative to this header. */
typedef struct {
    uint8_t version, frames_encoding, count_encoding, table_encoding;
    int32_t frames;
    uint32_t count;
    struct {
        int32_t function, entry;
    } table[];
} UnwindHeader;

static bool search(const Elf_Data *data, guint64 base, guint64 offset, guint64 *start)
{
    const UnwindHeader *header = data ? data->d_buf : NULL;
    if (!header || data->d_size < sizeof *header || header->version != 1 ||
        header->frames_encoding != (DW_EH_PE_pcrel | DW_EH_PE_sdata4) ||
        header->count_encoding != DW_EH_PE_udata4 ||
        header->table_encoding != (DW_EH_PE_datarel | DW_EH_PE_sdata4) ||
        header->count > (data->d_size - sizeof *header) / sizeof *header->table)
        return false;
    size_t low = 0;
    for (size_t high = header->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (base + (guint64)(gint64)header->table[middle].function <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    if (low > 0)
        *start = base + (guint64)(gint64)header->table[low - 1].function;
    return low > 0;
}

bool library_function_start(const char *path, guint64 offset, guint64 *start)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    bool found = false;
    GElf_Phdr segment;
    for (int i = 0; !found && gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_GNU_EH_FRAME)
            found = search(
                elf_getdata_rawchunk(elf, (int64_t)segment.p_offset, segment.p_filesz, ELF_T_BYTE),
                segment.p_vaddr, offset, start);
    elf_end(elf);
    close(file);
    return found;
}
