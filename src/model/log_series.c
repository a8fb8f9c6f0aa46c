#include "model/memory_log.h"

static void series_free(gpointer data)
{
    LogSeries *series = data;
    g_free(series->label);
    samples_free(series->samples);
    g_free(series);
}

LogReading *log_reading_new(void)
{
    LogReading *reading = g_new(LogReading, 1);
    *reading = (LogReading){.fitted = g_ptr_array_new(),
                            .uncounted = g_ptr_array_new(),
                            .falling = g_ptr_array_new(),
                            .split_by = g_ptr_array_new(),
                            .series = g_ptr_array_new_with_free_func(series_free)};
    return reading;
}

void log_reading_free(LogReading *reading)
{
    g_ptr_array_unref(reading->fitted);
    g_ptr_array_unref(reading->uncounted);
    g_ptr_array_unref(reading->falling);
    g_ptr_array_unref(reading->split_by);
    g_ptr_array_unref(reading->series);
    g_free(reading);
}
