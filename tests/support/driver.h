/* The test driver. tests/driver/README.md lists its faults and settings. */
#ifndef SUPPORT_DRIVER_H
#define SUPPORT_DRIVER_H

#include <stddef.h>

#define TEST_DRIVER_ICD (BUILD_DIR "/tests/driver/vendors/test.icd")
/* Holds that file alone; also a value for OCL_ICD_VENDORS. */
#define TEST_DRIVER_VENDORS (BUILD_DIR "/tests/driver/vendors/")
#define TEST_DRIVER_LIBRARY (BUILD_DIR "/tests/driver/libtest-driver.so")
/* A vendor's own library, which is no ICD. */
#define TEST_DRIVER_DIRECT (BUILD_DIR "/tests/driver/direct/libOpenCL.so")
/* Holds only the .icd file of a driver that forwards to the test driver. */
#define FORWARDING_VENDORS (BUILD_DIR "/tests/driver/forwarding/")
/* tests/strict/README.md */
#define STRICT_DRIVER_ICD (BUILD_DIR "/tests/strict/vendors/strict.icd")
#define MOCK_NVML_LIBRARY (BUILD_DIR "/tests/driver/nvml/libnvidia-ml.so.1")

/* The value for --env: TEST_FAULT("leak=64@clBuildProgram"). */
#define TEST_FAULT(faults) ("CLLEAK_TEST_FAULT=" faults)

/* Installs a copy with these NAME=VALUE settings built in, as the prefix `name` in the running
 * test's directory. Returns the prefix, which lives until the test ends. */
const char *test_driver_copy(const char *name, const char *const *settings);
#define TEST_DRIVER_COPY(name, ...) test_driver_copy(name, (const char *const[]){__VA_ARGS__, NULL})

#endif
