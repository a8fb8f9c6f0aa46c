#include "present/ticket/fault.h"

#include <string.h>

/* A few objects that setup made and teardown forgot do not grow with the iterations. */
static bool forgets_references(const Result *result)
{
    for (guint i = 0; i < result->balances->len; i++)
        if (balance_outstanding(result->balances->pdata[i]) >=
            MAX(2, result->balance_iterations / 4.0))
            return true;
    return false;
}

static bool shown_to_balance(const Result *result)
{
    for (guint i = 0; i < result->balances->len; i++)
        if (balance_outstanding(result->balances->pdata[i]) != 0)
            return false;
    return result->balances->len > 0;
}

static bool passes_through_driver(const Stack *stack, const Driver *driver)
{
    g_autofree char *library =
        driver && driver->library.path ? g_path_get_basename(driver->library.path) : NULL;
    for (guint i = 0; library && i < stack->frames->len; i++)
        if (g_strcmp0(((const Frame *)stack->frames->pdata[i])->module, library) == 0)
            return true;
    return stack->call;
}

static Fault fault_of_stack(const Run *run, const Result *result, const Stack *stack)
{
    const Frame *frame = stack_culprit(stack);
    const Driver *driver = run_driver(run, result);
    g_autofree char *own_module = g_strconcat(result->scenario, ".so", NULL);
    if (!frame || !frame->module)
        return FAULT_UNKNOWN;
    if (strcmp(frame->module, own_module) == 0)
        return FAULT_CALLER;
    if (result->own_scenario && !passes_through_driver(stack, driver))
        return FAULT_UNKNOWN; /* it may be a library that the scenario uses */
    /* A vendor's own libOpenCL.so is the driver. */
    const bool has_loader =
        driver && driver->library.path && !strstr(driver->library.path, "/libOpenCL.so");
    return has_loader && strstr(frame->module, "libOpenCL.so") ? FAULT_LOADER : FAULT_DRIVER;
}

/* Built-in scenarios are tested to leak nothing themselves; a user's own needs counts and stacks to
 * clear it.
 */
static Fault fault_of_leak(const Run *run, const Result *result)
{
    if (forgets_references(result))
        return FAULT_CALLER;
    bool seen[FAULT_UNKNOWN + 1] = {false};
    for (guint i = 0; i < result->stacks->len; i++)
        seen[fault_of_stack(run, result, result->stacks->pdata[i])] = true;
    if (seen[FAULT_CALLER])
        return seen[FAULT_DRIVER] ? FAULT_BOTH : FAULT_CALLER;
    if (result->own_scenario && !shown_to_balance(result))
        return FAULT_UNKNOWN; /* an object that it forgets is allocated inside the driver too */
    if (seen[FAULT_DRIVER] || seen[FAULT_LOADER])
        return seen[FAULT_DRIVER] ? FAULT_DRIVER : FAULT_LOADER;
    return result->own_scenario || seen[FAULT_UNKNOWN] ? FAULT_UNKNOWN : FAULT_DRIVER;
}

/* Invalid use of OpenCL fails inside the driver too, so a backtrace cannot clear a user's code. */
static Fault fault_of_failure(const Result *result)
{
    return result->own_scenario || result->watched ? FAULT_UNKNOWN : FAULT_DRIVER;
}

Fault fault_of(const Run *run, const Result *result)
{
    static const Fault by_blame[] = {
        [BLAME_NONE] = FAULT_UNKNOWN,    [BLAME_APPLICATION] = FAULT_CALLER,
        [BLAME_DRIVER] = FAULT_DRIVER,   [BLAME_BOTH] = FAULT_BOTH,
        [BLAME_UNKNOWN] = FAULT_UNKNOWN,
    };
    if (verdict_is_failure(result->verdict))
        return fault_of_failure(result);
    if (result->verdict != VERDICT_LEAK)
        return FAULT_NONE;
    if (result->watched)
        return by_blame[result->blame];
    return result->driver ? fault_of_leak(run, result) : FAULT_UNKNOWN;
}
