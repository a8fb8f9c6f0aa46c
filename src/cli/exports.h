/* The files that a CI server reads. Each call writes those that the options asked for. */
#ifndef CLI_EXPORTS_H
#define CLI_EXPORTS_H

#include "model/comparison.h"
#include "present/document/document.h"

/* --junit FILE and --markdown FILE. */
extern const GOptionEntry export_options[];

bool exports_write_run(const Run *run, GError **error);

bool exports_write_comparison(const Comparison *comparison, const Document *document,
                              GError **error);

/* For a job that could not measure, so that the server does not show an earlier job's files. Then
 * does as report_error. */
Status exports_report_error(const GError *error);

#endif
