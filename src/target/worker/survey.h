#ifndef TARGET_WORKER_SURVEY_H
#define TARGET_WORKER_SURVEY_H

/* Loads the driver, and sends what it and its devices are. */
void survey(const char *library);

#endif
