/* The modules that INCLUDE PERFETTO MODULE knows without being told. Each is a file here, named after it. */
#pragma once

struct built_in_module {
    const char *name;
    const char *sql;
};

/* Ends with a NULL name. */
extern const struct built_in_module built_in_modules[];
