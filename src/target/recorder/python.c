/* The calling thread's Python frames, for CPython 3.9 to 3.14 with a GIL. It reads the
 * interpreter's structures, and so needs no GIL and allocates nothing. */
#include "target/recorder/recorder.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

enum { DEEPEST = 48, LONGEST_NAME = 400 };

/* Offsets in the structures of a 64-bit build, from each release's own headers. */
typedef struct {
    const char *version;
    size_t thread_frame;
    int c_frame_current; /* -1 where the thread points to its frame directly */
    size_t previous, code, instruction;
    size_t file, name;
    size_t bytecode;       /* in a code object; 0 where `instruction` is an index */
    int instruction_bytes; /* for such an index */
    size_t ascii_text, wide_text;
} PythonLayout;

static const PythonLayout layouts[] = {
    {"3.9.", 24, -1, 24, 32, 104, 104, 112, 0, 1, 48, 72},
    {"3.10.", 24, -1, 24, 32, 96, 104, 112, 0, 2, 48, 72},
    {"3.11.", 56, 8, 48, 32, 56, 112, 120, 184, 0, 48, 72},
    {"3.12.", 56, 0, 8, 0, 56, 112, 120, 192, 0, 40, 56},
    {"3.13.", 72, -1, 8, 0, 56, 112, 120, 200, 0, 40, 56},
    {"3.14.", 72, -1, 8, 0, 56, 112, 120, 208, 0, 40, 56},
};

/* The same in all of them. The low bits of a frame's reference to its code are flags. */
enum { TYPE_OFFSET = 8, LENGTH_OFFSET = 16, STATE_OFFSET = 32, REFERENCE_FLAGS = 3 };
enum { KIND_SHIFT = 2, KIND_MASK = 7, COMPACT_BIT = 1 << 5, ASCII_BIT = 1 << 6 };

static _Atomic(const PythonLayout *) layout;
static const char *(*this_thread)(void);
static int (*line_at)(const char *code, int offset);
static const void *code_type, *text_type;
static uintptr_t code_start, code_end;

static int find_interpreter_code(struct dl_phdr_info *module, __attribute__((unused)) size_t size,
                                 __attribute__((unused)) void *data)
{
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        const uintptr_t start = module->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && (uintptr_t)line_at - start < segment->p_memsz) {
            code_start = start;
            code_end = start + segment->p_memsz;
        }
    }
    return code_end != 0;
}

void python_open(void)
{
    if (layout || sizeof(void *) != sizeof(uint64_t))
        return;
    const char *(*version)(void) = (const char *(*)(void))dlsym(RTLD_DEFAULT, "Py_GetVersion");
    if (version && !dlsym(RTLD_DEFAULT, "_Py_DecRefShared")) { /* only a build without a GIL */
        this_thread = (const char *(*)(void))dlsym(RTLD_DEFAULT, "PyGILState_GetThisThreadState");
        line_at = (int (*)(const char *, int))dlsym(RTLD_DEFAULT, "PyCode_Addr2Line");
        code_type = dlsym(RTLD_DEFAULT, "PyCode_Type");
        text_type = dlsym(RTLD_DEFAULT, "PyUnicode_Type");
    }
    dlerror();
    if (!version || !this_thread || !line_at)
        return;
    dl_iterate_phdr(find_interpreter_code, NULL);
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++)
        if (strncmp(version(), layouts[i].version, strlen(layouts[i].version)) == 0)
            layout = &layouts[i];
}

bool python_is_interpreter(uintptr_t address)
{
    return address >= code_start && address < code_end;
}

static const char *pointer_at(const char *object, size_t offset)
{
    const char *pointer;
    memcpy(&pointer, object + offset, sizeof pointer);
    return pointer;
}

static int32_t int_at(const char *object, size_t offset)
{
    int32_t value;
    memcpy(&value, object + offset, sizeof value);
    return value;
}

typedef struct {
    const char *code;
    int offset; /* of the instruction, in bytes */
} PythonFrame;

static size_t read_frames(PythonFrame frames[DEEPEST])
{
    const PythonLayout *is = layout;
    const char *thread = is ? this_thread() : NULL;
    const char *frame = thread ? pointer_at(thread, is->thread_frame) : NULL;
    if (frame && is->c_frame_current >= 0)
        frame = pointer_at(frame, (size_t)is->c_frame_current);
    size_t count = 0;
    for (; frame && count < DEEPEST; frame = pointer_at(frame, is->previous)) {
        const char *code = pointer_at(frame, is->code);
        code -= code ? (uintptr_t)code & REFERENCE_FLAGS : 0;
        if (!code || pointer_at(code, TYPE_OFFSET) != code_type)
            continue; /* where C entered the interpreter */
        const ptrdiff_t offset = is->bytecode
                                     ? pointer_at(frame, is->instruction) - (code + is->bytecode)
                                     : int_at(frame, is->instruction) * is->instruction_bytes;
        frames[count++] = (PythonFrame){code, (int)offset};
    }
    return count;
}

/* Finding a line takes a walk through the function, so the latest answers are kept. Each word has a
 * hash of the question above the answer. */
static int line_of(PythonFrame frame)
{
    enum { KEPT = 4096, LINE_BITS = 24 };
    static _Atomic uint64_t answers[KEPT];
    const uint64_t hash = hash_word(hash_word(0, (uintptr_t)frame.code), (uint64_t)frame.offset);
    const uint64_t line_mask = (UINT64_C(1) << LINE_BITS) - 1;
    uint64_t answer = answers[hash % KEPT];
    if ((answer & ~line_mask) != (hash & ~line_mask)) {
        const int line = line_at(frame.code, frame.offset);
        answer = (hash & ~line_mask) | (line > 0 ? (uint64_t)line & line_mask : 0);
        answers[hash % KEPT] = answer;
    }
    return (int)(answer & line_mask);
}

/* By line, since the instruction that makes a call changes as the interpreter specialises it. */
uint64_t python_stack_key(void)
{
    PythonFrame frames[DEEPEST];
    const size_t count = read_frames(frames);
    uint64_t key = 0;
    for (size_t i = 0; i < count; i++)
        key = hash_word(hash_word(key, (uintptr_t)frames[i].code), (uint64_t)line_of(frames[i]));
    return key;
}

static size_t put_utf8(char *to, uint32_t point)
{
    static const unsigned char lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    const size_t length = point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
    for (size_t i = length; i-- > 1; point >>= 6)
        to[i] = (char)(0x80 | (point & 0x3f));
    to[0] = (char)(lead[length] | (point == '\n' ? ' ' : point));
    return length;
}

static uint32_t code_point(const char *text, size_t kind, size_t index)
{
    uint16_t narrow;
    if (kind == sizeof narrow) {
        memcpy(&narrow, text + index * kind, sizeof narrow);
        return narrow;
    }
    return kind == 1 ? (unsigned char)text[index] : (uint32_t)int_at(text, index * kind);
}

static void read_text(const char *object, char text[LONGEST_NAME])
{
    const PythonLayout *is = layout;
    const int32_t state =
        pointer_at(object, TYPE_OFFSET) == text_type ? int_at(object, STATE_OFFSET) : 0;
    const size_t length = state & COMPACT_BIT ? (uintptr_t)pointer_at(object, LENGTH_OFFSET) : 0;
    const char *points = object + (state & ASCII_BIT ? is->ascii_text : is->wide_text);
    size_t used = 0;
    for (size_t i = 0; i < length && used + sizeof(uint32_t) < LONGEST_NAME; i++)
        used += put_utf8(text + used, code_point(points, state >> KIND_SHIFT & KIND_MASK, i));
    text[used] = '\0';
}

void python_describe_stack(char *text, size_t room)
{
    PythonFrame frames[DEEPEST];
    const size_t count = read_frames(frames);
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        char file[LONGEST_NAME], name[LONGEST_NAME];
        read_text(pointer_at(frames[i].code, layout->file), file);
        read_text(pointer_at(frames[i].code, layout->name), name);
        const int line = line_at(frames[i].code, frames[i].offset);
        const int length = snprintf(text + used, room - used, "%s\n%s\n%d\n", file, name, line);
        if (length < 0 || (size_t)length >= room - used)
            break;
        used += (size_t)length;
    }
    text[used] = '\0';
}
