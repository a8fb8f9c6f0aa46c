#include "host/symbols.h"

#include <dwarf.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

enum { LONGEST_CALL = 7 }; /* bytes, from the opcode on */

/* The one layout of .eh_frame_hdr that linkers write. Addresses are relative to this header. */
typedef struct {
    uint8_t version, frames_encoding, count_encoding, table_encoding;
    int32_t frames;
    uint32_t count;
    struct {
        int32_t function, entry;
    } table[];
} UnwindHeader;

void binary_free(Binary *binary)
{
    g_hash_table_unref(binary->functions);
    elf_end(binary->elf);
    close(binary->fd);
    g_free(binary);
}

/* NULL where the segment does not lie inside the file. */
static const void *segment_bytes(Elf *elf, const GElf_Phdr *segment)
{
    size_t size;
    const char *file = elf_rawfile(elf, &size);
    return file && segment->p_offset <= size && segment->p_filesz <= size - segment->p_offset
               ? file + segment->p_offset
               : NULL;
}

/* The code is the largest executable segment. */
static void find_code(Binary *binary)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(binary->elf, i, &segment); i++) {
        const guint8 *bytes = segment_bytes(binary->elf, &segment);
        if (bytes && segment.p_type == PT_LOAD && (segment.p_flags & PF_X) &&
            segment.p_filesz > binary->code.end - binary->code.start) {
            binary->code = (OffsetRange){segment.p_vaddr, segment.p_vaddr + segment.p_filesz};
            binary->bytes = bytes;
        }
    }
}

static void read_symbols(Binary *binary, Elf_Scn *section, size_t names)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        char *name = elf_strptr(binary->elf, names, symbol.st_name);
        const OffsetRange range = {symbol.st_value, symbol.st_value + symbol.st_size};
        if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0)
            g_hash_table_insert(binary->functions, name, g_memdup2(&range, sizeof range));
    }
}

Binary *binary_open(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    elf_version(EV_CURRENT);
    g_autoptr(Binary) binary = g_new0(Binary, 1);
    binary->fd = fd;
    binary->elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    binary->functions = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);

    GElf_Ehdr header;
    if (!gelf_getehdr(binary->elf, &header))
        return NULL;
    binary->machine = header.e_machine;
    find_code(binary);
    GElf_Shdr about;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->elf, section));)
        if (gelf_getshdr(section, &about) &&
            (about.sh_type == SHT_SYMTAB || about.sh_type == SHT_DYNSYM))
            read_symbols(binary, section, about.sh_link);
    return binary->bytes ? g_steal_pointer(&binary) : NULL;
}

const OffsetRange *binary_function(const Binary *binary, const char *name)
{
    return name ? g_hash_table_lookup(binary->functions, name) : NULL;
}

static bool is_unwind_header(const UnwindHeader *header, size_t size)
{
    return header && (uintptr_t)header % _Alignof(UnwindHeader) == 0 && size >= sizeof *header &&
           header->version == 1 && header->frames_encoding == (DW_EH_PE_pcrel | DW_EH_PE_sdata4) &&
           header->count_encoding == DW_EH_PE_udata4 &&
           header->table_encoding == (DW_EH_PE_datarel | DW_EH_PE_sdata4) &&
           header->count <= (size - sizeof *header) / sizeof *header->table;
}

/* libdw has no call that searches this table. */
guint64 elf_function_start(Elf *elf, guint64 offset)
{
    const UnwindHeader *header = NULL;
    GElf_Phdr segment = {0};
    for (int i = 0; !header && gelf_getphdr(elf, i, &segment); i++)
        header = segment.p_type == PT_GNU_EH_FRAME ? segment_bytes(elf, &segment) : NULL;
    if (!is_unwind_header(header, segment.p_filesz))
        return 0;
    guint64 start = 0;
    for (size_t low = 0, high = header->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const guint64 function = segment.p_vaddr + (guint64)(gint64)header->table[middle].function;
        if (function <= offset) {
            start = function;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return start;
}

static guint32 little_endian(const guint8 *bytes)
{
    return bytes[0] | (guint32)bytes[1] << 8 | (guint32)bytes[2] << 16 | (guint32)bytes[3] << 24;
}

/* The length of x86's "FF /2", an indirect call, by its ModRM and SIB bytes. */
static int indirect_call_length(guint8 modrm, guint8 sib)
{
    const int mode = modrm >> 6, has_sib = mode != 3 && (modrm & 7) == 4;
    const int base = (has_sib ? sib : modrm) & 7;
    const int displacement = mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
    return 2 + has_sib + displacement;
}

/* `next` is the instruction after the call, and `offset` its place. */
static bool x86_call(const Binary *binary, const guint8 *next, guint64 offset, guint64 *target)
{
    const guint64 reached = offset + (guint64)(gint32)little_endian(next - 4);
    if (next[-5] == 0xe8 && range_holds(binary->code, reached)) {
        *target = reached;
        return true;
    }
    for (int length = 2; length <= LONGEST_CALL; length++) {
        const guint8 *call = next - length;
        if (call[0] == 0xff && (call[1] >> 3 & 7) == 2 &&
            indirect_call_length(call[1], length > 2 ? call[2] : 0) == length)
            return true;
    }
    return false;
}

static bool aarch64_call(const guint8 *next, guint64 offset, guint64 *target)
{
    const guint32 word = little_endian(next - 4);
    if (offset % 4 != 0)
        return false;
    if (word >> 26 != 0x25)                       /* BL */
        return (word & 0xfefff000) == 0xd63f0000; /* BLR, with or without authentication */
    *target = offset - 4 + (guint64)((gint32)(word << 6) / 16);
    return true;
}

CallSite binary_call_site(const Binary *binary, guint64 offset, guint64 *target)
{
    *target = 0;
    if (!range_holds(binary->code, offset) || offset - binary->code.start < LONGEST_CALL)
        return SITE_NO_CALL;
    const guint8 *next = binary->bytes + (offset + 1 - binary->code.start);
    if (binary->machine == EM_X86_64 || binary->machine == EM_386)
        return x86_call(binary, next, offset + 1, target) ? SITE_CALL : SITE_NO_CALL;
    if (binary->machine == EM_AARCH64)
        return aarch64_call(next, offset + 1, target) ? SITE_CALL : SITE_NO_CALL;
    return SITE_UNDECODED;
}
