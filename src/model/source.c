#include "model/source.h"

static void kernel_free(KernelSource *kernel)
{
    g_free(kernel->name);
    g_free(kernel->text);
    g_free(kernel);
}

Source *source_new(void)
{
    Source *source = g_new0(Source, 1);
    source->kernels = g_ptr_array_new_with_free_func((GDestroyNotify)kernel_free);
    return source;
}

void source_free(Source *source)
{
    if (!source)
        return;
    g_free(source->file_name);
    g_free(source->text);
    g_ptr_array_unref(source->kernels);
    g_free(source);
}

static void append_definition(GString *out, const KernelSource *kernel)
{
    g_string_append_printf(out, "extern const char %s_cl[];\nconst char %s_cl[] =", kernel->name,
                           kernel->name);
    g_auto(GStrv) lines = g_strsplit(kernel->text, "\n", -1);
    for (char **line = lines; *line && (line[1] || **line); line++) {
        g_autofree char *escaped = text_c_escaped(*line);
        g_string_append_printf(out, "\n    \"%s%s\"", escaped, line[1] ? "\\n" : "");
    }
    g_string_append(out, *kernel->text ? ";\n" : " \"\";\n");
}

char *source_kernel_definitions(const Source *source)
{
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < source->kernels->len; i++)
        append_definition(out, source->kernels->pdata[i]);
    return g_string_free(out, FALSE);
}

void source_allow_deprecated(GString *code, CallId call)
{
    const unsigned version = signatures[call].deprecated;
    g_autofree char *define = g_strdup_printf("#define CL_USE_DEPRECATED_OPENCL_%u_%u_APIS\n",
                                              version / 100, version / 10 % 10);
    if (version && !strstr(code->str, define))
        g_string_append(code, define);
}
