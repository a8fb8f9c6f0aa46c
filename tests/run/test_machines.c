/* What differs on clusters and with other vendors' drivers. */
#include "host/process.h"
#include "model/vendors.h"
#include "protocol/calls.h"
#include "support/program.h"

#include <glib/gstdio.h>

TEST(the_lowest_limit_of_either_version_of_control_groups_holds)
{
    test_file("groups/job/memory.max", "5000\n");
    test_file("groups/job/step/memory.max", "max\n");
    test_file("groups/memory/memory.limit_in_bytes", "9223372036854771712\n");
    test_file("groups/memory/job/memory.limit_in_bytes", "3000\n");
    test_file("groups/memory/job/step/memory.limit_in_bytes", "4000\n");
    CHECK_INT(cgroup_limit("0::/job/step\n", "groups"), 5000);
    CHECK_INT(cgroup_limit("5:cpu:/other\n4:memory:/job/step\n0::/\n", "groups"), 3000);
    CHECK_INT(cgroup_limit("4:memory:/outside/the/container\n", "groups") >> 62, 1);
    CHECK(cgroup_limit("", "groups") == G_MAXUINT64);
}

TEST(the_variables_of_amd_and_intel_are_recorded)
{
    CHECK(setting_steers_opencl("ROC_ACTIVE_WAIT_TIMEOUT=0"));
    CHECK(setting_steers_opencl("AMD_DIRECT_DISPATCH=1"));
    CHECK(setting_steers_opencl("ZEX_NUMBER_OF_CCS=0:4"));
    CHECK(setting_steers_opencl("EnableLEO=1"));
    CHECK(!setting_steers_opencl("ROCKET=1"));
}

TEST(clvk_is_a_driver_and_no_loader)
{
    CHECK(!path_is_loader("/opt/clvk/libOpenCL.so.0.1"));
    CHECK(path_is_loader("/usr/lib/libOpenCL.so.1.0.0"));
    CHECK_STR(vendor_of_module("libOpenCL.so.0.1"), "clvk");
    CHECK(!vendor_of_module("libOpenCL.so.1"));
}

TEST(the_slurm_example_has_a_valid_seed_for_the_largest_job)
{
    const char *stand_in = test_file("clleak", "#!/bin/sh\necho \"$@\"\n");
    g_chmod(stand_in, 0700);
    g_autoptr(Outcome) job =
        RUN("env", "CLLEAK=./clleak", "SLURM_ARRAY_JOB_ID=67043328", "SLURM_ARRAY_TASK_ID=7",
            "SLURM_ARRAY_TASK_MIN=0", "SLURM_ARRAY_TASK_COUNT=8", "SLURMD_NODENAME=node", "bash",
            (SOURCE_DIR "/scripts/examples/clleak-array.sbatch"), "out");
    CHECK_CONTAINS(job->out, "--seed 2618818567 ");
}
