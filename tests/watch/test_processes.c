/* The command's life: its input, output, children, signals and end. */
#include "support/watching.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

TEST(input_output_and_status_pass_through)
{
    const char *script = "read line; echo \"out $line\"; echo err >&2; exec \"$0\" 50 status";
    g_autoptr(Outcome) run =
        RUN("sh", "-c", "echo in | \"$0\" watch --driver \"$1\" -o run -- sh -c \"$2\" \"$3\"",
            CLLEAK_PROGRAM, TEST_DRIVER_ICD, script, APP);
    CHECK_STATUS(run, 0);
    CHECK(g_str_has_prefix(run->out, "out in\n"));
    CHECK_CONTAINS(run->err, "err\n");
    CHECK_CONTAINS(run->out, "the program exited with status 7");
}

TEST(with_json_the_programs_output_goes_to_stderr)
{
    g_autoptr(Outcome) run = WATCH("--", "/bin/sh", "-c", "echo hello; \"$0\" 50; exit 3", APP);
    CHECK_CONTAINS(run->err, "hello\n");
    CHECK_INT(number_at(run->json, "results/0/exit_status"), 0);
    CHECK_INT(number_at(run->json, "results/0/command_status"), 3);
}

TEST(each_process_of_a_wrapper_gets_a_result)
{
    g_autoptr(Outcome) run =
        WATCH("--fail-on", "leak", "--", "/bin/sh", "-c", "\"$0\" 100; \"$0\" 100 event", APP);
    CHECK_STATUS(run, 1);
    CHECK_RESULT(run, "one-time", "none");
    CHECK_STR(text_at(run->json, "results/1/scenario"), "app-2");
    CHECK_STR(text_at(run->json, "results/1/blame"), "application");
    CHECK_INT(json_array_size(json_at(run->json, "results")), 2);
    CHECK_INT(json_array_size(json_at(run->json, "drivers")), 1);
}

TEST(a_forked_child_is_measured_apart)
{
    g_autoptr(Outcome) run = WATCH(APP, "100", "fork");
    const char *first = text_at(run->json, "results/0/blame");
    const char *second = text_at(run->json, "results/1/blame");
    const char *both = test_keep(g_strjoin(" ", first, second, NULL));
    CHECK_CONTAINS(both, "none");
    CHECK_CONTAINS(both, "application");
    CHECK_STR(text_at(run->json, "results/0/device"), "Test Device");
    CHECK_STR(text_at(run->json, "results/1/device"), "Test Device");
}

TEST(a_program_that_a_wrapper_leaves_behind_is_awaited)
{
    g_autoptr(Outcome) run =
        WATCH("--", "/bin/sh", "-c", "(/bin/sleep 0.2; exec \"$0\" 100 event) &", APP);
    CHECK_RESULT(run, "leak", "application");
}

TEST(a_crash_is_the_verdict_and_hides_no_leak)
{
    g_autoptr(Outcome) run =
        WATCH("--", "/bin/sh", "-c", "ulimit -c 0; \"$0\" 100 event crash; true", APP);
    CHECK_STATUS(run, 0);
    CHECK_RESULT(run, "crash", "application");
    CHECK_STR(text_at(run->json, "results/0/growth"), "leak");
    CHECK_STR(text_at(run->json, "results/0/failure/cause"), "SIGSEGV in the application");
    const double line = number_at(run->json, "results/0/failure/backtraces/0/frames/0/line");
    CHECK_STR(test_keep(g_strdup_printf("app.c:%.0f", line)), app_line("crash"));
}

TEST(a_crash_in_the_driver_names_the_call)
{
    g_autoptr(Outcome) run = WATCH("--env", TEST_FAULT("abort@clFinish:50"), APP, "100");
    CHECK_STR(text_at(run->json, "results/0/failure/cause"), "SIGABRT in clFinish");
    CHECK_INT(number_at(run->json, "results/0/failure/iteration"), 50);
}

TEST(time_ends_a_server_behind_a_wrapper)
{
    g_autoptr(Outcome) run =
        WATCH("--time", "1", "--", "/bin/sh", "-c", "\"$0\" 50 serve event; true", APP);
    CHECK_RESULT(run, "leak", "application");
    CHECK_STR(text_at(run->json, "results/0/stop_reason"), "time");
    CHECK(kill((pid_t)number_at(run->json, "results/0/pid"), 0) != 0);
}

/* Starts clleak on a server, and returns once that serves. `out` is then the rest of its output. */
static GPid start_server(FILE **out)
{
    const char *argv[] = {CLLEAK_PROGRAM, "watch", "--driver", TEST_DRIVER_ICD,
                          "-o",           "run",   APP,        "50",
                          "serve",        "event", NULL};
    g_auto(GStrv) env = g_environ_setenv(g_get_environ(), "TMPDIR", test_path("."), TRUE);
    GPid pid;
    int fd;
    g_spawn_async_with_pipes(NULL, (char **)argv, env, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &pid,
                             NULL, &fd, NULL, NULL);
    *out = fdopen(fd, "r");
    char line[32];
    CHECK_STR(fgets(line, sizeof line, *out), "serving\n");
    return pid;
}

/* Returns only once every process that shares the output has ended. */
static const char *signal_server(int number, int *status)
{
    FILE *out;
    const GPid pid = start_server(&out);
    kill(pid, number);
    GString *text = g_string_new(NULL);
    for (int c; (c = getc(out)) != EOF;)
        g_string_append_c(text, (char)c);
    fclose(out);
    waitpid(pid, status, 0);
    return test_keep(g_string_free(text, FALSE));
}

TEST(an_interrupt_ends_the_watch_with_a_report)
{
    int status;
    const char *out = signal_server(SIGINT, &status);
    CHECK_INT(status, 0);
    CHECK_CONTAINS(out, "keeps 1 cl_event");
    CHECK_CONTAINS(out, "ended by SIGINT");
    CHECK_LACKS(out, "crash");
}

TEST(other_signals_are_the_programs)
{
    int status;
    CHECK_CONTAINS(signal_server(SIGUSR1, &status), "ended by SIGUSR1");
    CHECK_INT(status, 0);
}

TEST(the_program_does_not_outlive_a_killed_clleak)
{
    int status;
    CHECK_STR(signal_server(SIGKILL, &status), "");
    CHECK(WIFSIGNALED(status));
}

/* The output ends only once every process that shares it has. */
TEST(nothing_that_the_command_started_outlives_a_killed_clleak)
{
    const char *command = "trap '' TERM; sleep 100 & (setsid sleep 100 &); echo >ready; wait";
    const char *script = "mkdir t; mkfifo ready; TMPDIR=$PWD/t \"$0\" watch -- sh -c \"$1\" &\n"
                         "read -r line <ready; kill -KILL $!";
    const gint64 began = g_get_monotonic_time();
    g_autoptr(Outcome) run = RUN("sh", "-c", script, CLLEAK_PROGRAM, command);
    CHECK_STATUS(run, 0);
    CHECK(g_get_monotonic_time() - began < 50LL * G_USEC_PER_SEC);
    CHECK_INT(g_rmdir("t"), 0);
}

/* Runs `command` after the shell's `preparation`, both watched and not. */
static void check_same_output(const char *preparation, const char *command)
{
    g_autoptr(Outcome) bare =
        RUN("bash", "-c", test_keep(g_strconcat(preparation, "; exec ", command, NULL)));
    const char *script = test_keep(g_strconcat(preparation, "; exec \"$0\" watch ", command, NULL));
    g_autoptr(Outcome) watched = RUN("bash", "-c", script, CLLEAK_PROGRAM);
    CHECK(*bare->out);
    CHECK_STR(watched->out, bare->out);
}

TEST(exactly_the_ignored_signals_are_inherited)
{
    const char *command = "grep ^SigIgn /proc/self/status";
    check_same_output("true", command);
    check_same_output("trap '' PIPE XFSZ CHLD INT TERM HUP ALRM RTMIN", command);
}

TEST(exactly_the_open_descriptors_are_inherited)
{
    check_same_output("exec 7</dev/null", "ls /proc/self/fd");
    check_same_output("exec <&-", "ls /proc/self/fd");
}

TEST(the_call_log_keeps_no_descriptor)
{
    const char *script = "mkfifo out; \"$0\" 50 serve >out & read -r line <out; "
                         "/bin/ls -l /proc/$!/fd; /bin/ls -s calls; kill $!";
    g_mkdir("calls", 0700);
    g_autoptr(Outcome) run =
        CLLEAK("watch", "--driver", TEST_DRIVER_ICD, "--env", "CLLEAK_CALL_LOG=calls", "-o", "run",
               "--", "sh", "-c", script, APP);
    CHECK_CONTAINS(run->out, "/out\n");
    CHECK_LACKS(run->out, "/calls/");
    CHECK_LACKS(run->out, "total 0\ntotal 0");
}

TEST(a_child_with_an_environment_of_its_own_is_measured)
{
    g_autoptr(Outcome) emptied = WATCH("--driver", TEST_DRIVER_ICD, "--per", "clFinish", "--",
                                       "/usr/bin/env", "-i", APP, "100", "event");
    CHECK_RESULT(emptied, "leak", "application");
    CHECK_STR(text_at(emptied->json, "results/0/device"), "Test Device");
    CHECK_STR(text_at(emptied->json, "results/0/per"), "clFinish");
    g_autoptr(Outcome) replaced =
        WATCH("--", "/usr/bin/env", "LD_PRELOAD=libm.so.6", "OPENCL_LAYERS=", "/bin/sh", "-c",
              "echo \"$LD_PRELOAD $OPENCL_LAYERS\"; exec \"$0\" 100 event", APP);
    CHECK_RESULT(replaced, "leak", "application");
    CHECK_CONTAINS(replaced->err, "libm.so.6:/");
    CHECK_LACKS(replaced->err, " :/");
}

/* `code` starts `app` with the arguments `argv`. `env` is an empty environment. */
static Outcome *watch_python(const char *code)
{
    const char *script = test_keep(g_strdup_printf(
        "import ctypes, os, shlex, subprocess, sys, time\n"
        "libc, app, SYS_execve = ctypes.CDLL(None), sys.argv[1].encode(), %d\n"
        "argv, env = [app, b'100', b'event'], (ctypes.c_char_p * 1)()\n"
        "def vector(*words): return (ctypes.c_char_p * (len(words) + 1))(*words)\n%s\n",
        SYS_execve, code));
    return WATCH("--driver", TEST_DRIVER_ICD, "--", "/usr/bin/python3", "-c", script, APP);
}

TEST(every_way_to_start_a_program_passes_the_watch_on)
{
    if (!need_program("/usr/bin/python3"))
        return;
    static const char *const ways[] = {
        "subprocess.run(argv, env={'A': 'b'})",
        "os.waitpid(os.posix_spawn(app, argv, {}), 0)",
        "os.waitpid(os.posix_spawnp(app, argv, {}), 0)",
        "os.execve(os.open(app, os.O_RDONLY), argv, {})",
        "libc.execle(app, *argv, None, env)",
        "libc.execvpe(app, vector(*argv), None)",
        "libc.clearenv(); libc.execl(app, *argv, None)",
        "libc.clearenv(); libc.execlp(app, *argv, None)",
        "libc.clearenv(); os.execv(app, argv)",
        "libc.clearenv(); os.system(shlex.quote(sys.argv[1]) + ' 100 event')",
        "libc.clearenv(); libc.popen(shlex.quote(sys.argv[1]).encode() + b' 100 event', b'r')",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autoptr(Outcome) run = watch_python(ways[i]);
        CHECK_THAT(g_strcmp0(text_at(run->json, "results/0/verdict"), "leak") == 0, "%s: %s",
                   ways[i], run->err);
    }
}

TEST(a_child_that_the_preload_cannot_reach_is_named)
{
    if (!need_program("/usr/bin/python3"))
        return;
    g_autoptr(Outcome) run = watch_python(
        "subprocess.run([app, b'100'])\n"
        "child = os.fork()\n"
        "if child == 0:\n"
        "    os.dup2(2, 1)\n"
        "    vendors = b'OCL_ICD_VENDORS=' + os.environb[b'OCL_ICD_VENDORS']\n"
        "    libc.syscall(SYS_execve, app, vector(app, b'50', b'serve'), vector(vendors))\n"
        "time.sleep(3); os.kill(child, 9)");
    CHECK_STATUS(run, 3);
    CHECK_STR(text_at(run->json, "results/1/verdict"), "error");
    CHECK_CONTAINS(run->err, "app: it has loaded OpenCL, but was started without clleak's");
}

TEST(a_full_output_disk_still_gets_the_verdict)
{
    g_autoptr(Outcome) allowed = RUN("unshare", "-rm", "mount", "-t", "tmpfs", "none", ".");
    if (allowed->status != 0) {
        test_skip("this machine does not let a test mount a file system");
        return;
    }
    const char *script = "mkdir d && mount -t tmpfs -o size=4k none d && echo >d/filler && "
                         "exec \"$0\" watch --driver \"$1\" -o d/run -- \"$2\" 100 event";
    g_autoptr(Outcome) run =
        RUN("unshare", "-rm", "sh", "-c", script, CLLEAK_PROGRAM, TEST_DRIVER_ICD, APP);
    CHECK_STATUS(run, 3);
    CHECK_CONTAINS(run->out, "keeps 1 cl_event");
    CHECK_CONTAINS(run->err, "No space left");
}

TEST(the_users_preloads_and_layers_are_kept)
{
    const char *script = "echo \"$LD_PRELOAD $OPENCL_LAYERS\"; exec \"$0\" 50";
    g_autoptr(Outcome) run = WATCH("--env", "LD_PRELOAD=libm.so.6", "--env", "OPENCL_LAYERS=own.so",
                                   "--", "/bin/sh", "-c", script, APP);
    CHECK_RESULT(run, "one-time", "none");
    CHECK_CONTAINS(run->err, "libm.so.6:/");
    CHECK_CONTAINS(run->err, " own.so:/");
}

TEST(another_allocator_leaves_the_heap_unmeasured)
{
    g_autoptr(Outcome) run = WATCH("--env", "LD_PRELOAD=libc.so.6", APP, "100", "event");
    CHECK_RESULT(run, "leak", "application");
    CHECK(!json_at(run->json, "results/0/metrics/heap"));
    CHECK_STR(text_at(run->json, "results/0/not_measured/0/metric"), "heap");
}

static void check_nothing_measured(Outcome *taken, const char *why)
{
    g_autoptr(Outcome) run = taken;
    CHECK_STATUS(run, 3);
    CHECK_STR(run->out, "");
    CHECK_CONTAINS(run->err, why);
    CHECK(!g_file_test("run", G_FILE_TEST_EXISTS));
}

TEST(a_program_that_cannot_be_seen_gets_the_reason)
{
    check_nothing_measured(WATCH("-o", "run", "/bin/true"), "never called OpenCL");
    check_nothing_measured(WATCH("-o", "run", APP), "made no OpenCL call");
}

TEST(a_loader_without_layers_is_watched_whether_it_is_linked_or_opened)
{
    g_mkdir("own", 0700);
    CHECK(symlink(TEST_DRIVER_DIRECT, "own/libOpenCL.so.1") == 0);
    const char *path = test_keep(g_strconcat("LD_LIBRARY_PATH=", test_path("own"), NULL));
    g_autoptr(Outcome) linked = WATCH("--env", path, APP, "50", "event");
    CHECK_RESULT(linked, "leak", "application");
    CHECK_CONTAINS(findings_of(linked), app_line("event"));
    g_autoptr(Outcome) opened = WATCH("--env", path, BUILD_DIR "/tests/watch/opens_loader");
    CHECK_RESULT(opened, "leak", "application");
    CHECK_INT(number_at(opened->json, "results/0/inventory/0/held"), 100);
}

TEST(the_program_sees_only_the_chosen_device)
{
    g_autoptr(Outcome) run = WATCH("--env", "CLLEAK_TEST_DEVICES=2", "--device", "1", APP, "50");
    CHECK_STR(text_at(run->json, "results/0/device"), "Second Device");
}

TEST(bad_usage_is_named)
{
    g_autoptr(Outcome) empty = CLLEAK("watch", "--");
    CHECK_STATUS(empty, 2);
    g_autoptr(Outcome) missing = WATCH("no such program");
    CHECK_STATUS(missing, 2);
    CHECK_CONTAINS(missing->err, "no such program");
    g_autoptr(Outcome) per = WATCH("--per", "main", APP, "1");
    CHECK_STATUS(per, 2);
    CHECK_CONTAINS(per->err, "\"main\"");
}

TEST(drivers_take_turns_and_the_run_is_an_ordinary_one)
{
    const char *good = TEST_DRIVER_COPY("good", "CLLEAK_TEST_VERSION=1.0");
    const char *bad =
        TEST_DRIVER_COPY("bad", "CLLEAK_TEST_VERSION=2.0", TEST_FAULT("leak@clFinish"));
    g_autoptr(Outcome) run = WATCH("-o", "run", "--driver", good, "--driver", bad, APP, "200");
    CHECK_RESULT(run, "one-time", "none");
    CHECK_STR(text_at(run->json, "results/1/blame"), "driver");
    g_autoptr(Outcome) report = CLLEAK("report", "run");
    CHECK_CONTAINS(report->out, "handles balance");
    CHECK_LACKS(report->err, ".csv");
    g_autoptr(Outcome) compare = CLLEAK("compare", "run");
    CHECK_STATUS(compare, 1);
    g_autoptr(Outcome) ticket = CLLEAK("ticket", "run", "app", "--driver",
                                       text_at(run->json, "results/1/driver"), "-o", "t");
    CHECK_STATUS(ticket, 0);
}

TEST(a_driver_that_forwards_is_recorded_as_itself)
{
    g_autoptr(Outcome) installed = WATCH_ON(FORWARDING_VENDORS, "--", APP, "200");
    g_autoptr(Outcome) chosen = WATCH("--driver", FORWARDING_VENDORS, "--", APP, "200");
    const Outcome *both[] = {installed, chosen};
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
        CHECK_CONTAINS(text_at(both[i]->json, "drivers/0/given"), "forwarding.icd");
        CHECK_CONTAINS(text_at(both[i]->json, "drivers/0/library/path"), "libforwarding.so");
    }
}
