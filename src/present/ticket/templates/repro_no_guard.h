/* Freed memory is not guarded here. */
static void repro_guard_begin(const char *name)
{
    (void)name;
}

static void repro_guard_end(void)
{
}
