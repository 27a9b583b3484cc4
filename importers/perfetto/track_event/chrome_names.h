/* Chrome may give the kind of a process or thread in place of its name. NULL for an unknown kind. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

const char *chrome_process_name(int32_t type);
const char *chrome_thread_name(int32_t type);
bool chrome_process_is_renderer(int32_t type);
