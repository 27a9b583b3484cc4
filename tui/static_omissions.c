/* Linked only into the static binary, which must stay small. Defining these keeps the linker from bringing in
 * parts of its libraries that tracetty never uses: SQLite's full-text and R-tree indexes, and PCRE2's
 * compiler to machine code. */
#include <stddef.h>

#define OMITTED(type, name) \
    type name(void);        \
    type name(void)         \
    {                       \
        return 0;           \
    }

/* 0 is SQLITE_OK. */
OMITTED(int, sqlite3Fts3Init)
OMITTED(int, sqlite3Fts5Init)
OMITTED(int, sqlite3RtreeInit)

/* These are called only for a pattern that was compiled to machine code. */
OMITTED(int, _pcre2_jit_check_exec_8)
OMITTED(int, _pcre2_jit_free_8)
OMITTED(size_t, _pcre2_jit_get_size_8)
OMITTED(int, pcre2_jit_match_8)
