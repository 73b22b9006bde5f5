/* The daemon's log: one line for each event, on standard error. What users named cannot forge a line. */
#ifndef SWARD_LOOP_LOG_H
#define SWARD_LOOP_LOG_H

#include "base/error.h"

void log_line(const char *severity, const char *format, ...) PRINTF_LIKE(2, 3);

#define log_info(...) log_line("info", __VA_ARGS__)
#define log_error(...) log_line("error", __VA_ARGS__)

#endif
