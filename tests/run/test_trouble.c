/* Where the machine makes a worker fail, clleak exits with 3 and blames no driver. */
#include "support/measured.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/sched.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#define CRASHES TEST_FAULT("crash@clFinish")

/* Runs the shell command with a TMPDIR of its own, mounted with these options. */
static Outcome *with_temp_dir(const char *options, const char *command)
{
    g_autoptr(Outcome) allowed = RUN("unshare", "-rm", "mount", "-t", "tmpfs", "none", ".");
    if (allowed->status != 0) {
        test_skip("this machine does not let a test mount a file system");
        return NULL;
    }
    const char *script = test_keep(g_strdup_printf(
        "mkdir -p t && mount -t tmpfs -o %s none t && TMPDIR=$PWD/t exec \"$0\" %s --driver \"$1\"",
        options, command));
    return RUN("unshare", "-rm", "sh", "-c", script, CLLEAK_PROGRAM, TEST_DRIVER_ICD);
}

TEST(a_crash_beside_a_full_or_noexec_tmpdir_is_no_result_and_no_baseline)
{
    const char *night = test_keep(g_strconcat("nightly n enqueue -n 20 --env ", CRASHES, NULL));
    g_autoptr(Outcome) full = with_temp_dir("size=200k", night);
    if (!full)
        return;
    CHECK_STATUS(full, 3);
    CHECK_CONTAINS(full->err, "/t is full (No space left on device)");
    g_autoptr(Outcome) noexec = with_temp_dir("noexec", night);
    CHECK_STATUS(noexec, 3);
    CHECK_CONTAINS(noexec->err, "/t is mounted noexec");
    CHECK(!g_file_test("n/baseline.json", G_FILE_TEST_EXISTS));

    g_autoptr(Outcome) harmless = with_temp_dir("noexec", "run enqueue -n 20 -o r");
    CHECK_STATUS(harmless, 0);
    g_autoptr(Outcome) own = with_temp_dir("noexec", "run '" SOURCE_DIR "/bench/buffer.c' -o s");
    CHECK_STATUS(own, 3);
    CHECK_CONTAINS(own->err, "noexec");
}

TEST(a_limit_that_the_scenario_does_not_leak_up_to_is_not_its_failure)
{
    const char *script = "ulimit -n 64; exec \"$0\" run enqueue --driver \"$1\" --env \"$2\" -o r";
    g_autoptr(Outcome) run =
        RUN("sh", "-c", script, CLLEAK_PROGRAM, TEST_DRIVER_ICD, TEST_FAULT("fds=99@clFinish"));
    CHECK_STATUS(run, 3);
    CHECK_CONTAINS(run->err, "cannot measure enqueue: the limit on open files");
}

/* As qemu does. It holds for this process and all that it starts. */
static bool refuse_clone_without_exit_signal(void)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, CLONE_VM | CLONE_VFORK, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EINVAL),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog filter = {G_N_ELEMENTS(rules), rules};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

TEST(a_system_call_that_is_refused_is_no_limit_and_hides_no_crash)
{
    if (!refuse_clone_without_exit_signal()) {
        test_skip("this machine does not let a test filter system calls");
        return;
    }
    g_autoptr(Outcome) run = MEASURE("enqueue", "-n", "20", "--env", CRASHES);
    CHECK_STR(FIRST_TEXT(run, "verdict"), "crash");
}

TEST(an_interrupted_compiler_is_no_fault_of_the_scenario)
{
    const char *compiler = test_file("cc.sh", "kill -INT $PPID; exit 1\n");
    g_autoptr(Outcome) run =
        RUN("env", test_keep(g_strconcat("CC=sh '", compiler, "'", NULL)), CLLEAK_PROGRAM, "run",
            (SOURCE_DIR "/bench/buffer.c"), "--driver", TEST_DRIVER_ICD);
    CHECK_STATUS(run, 3);
    CHECK_CONTAINS(run->err, "interrupted while compiling");
}

TEST(a_night_that_waits_for_the_lock_obeys_an_interrupt)
{
    FILE *lock = fopen(test_file("n/.lock", ""), "ae");
    CHECK_INT(flock(fileno(lock), LOCK_EX), 0);
    const char *script = "mkfifo said; \"$0\" nightly n buffer --driver \"$1\" 2>said &\n"
                         "{ read -r line; kill -TERM $!; cat; } <said; wait $!";
    g_autoptr(Outcome) run = RUN("sh", "-c", script, CLLEAK_PROGRAM, TEST_DRIVER_ICD);
    fclose(lock);
    CHECK_STATUS(run, 3);
    CHECK_CONTAINS(run->out, ".lock: interrupted");
}

TEST(a_run_that_cannot_be_stored_still_gets_its_verdict)
{
    const char *script =
        "ulimit -f 200; exec \"$0\" run enqueue -n 5000 --driver \"$1\" --env \"$2\" -o r";
    g_autoptr(Outcome) run =
        RUN("sh", "-c", script, CLLEAK_PROGRAM, TEST_DRIVER_ICD, TEST_FAULT("leak=64@clFinish"));
    CHECK_STATUS(run, 3);
    CHECK_CONTAINS(run->out, "+64 B");
    CHECK_CONTAINS(run->err, "cannot write");
}
