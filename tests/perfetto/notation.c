#include "tests/perfetto/notation.h"

#include <ctype.h>
#include <stdio.h>

#include "importers/common/wire.h"

/* Field numbers, a line for each message, and then values. */
static const char words[] =
    " packet=1"
    " ts=8 seq=10 event=11 interned=12 flags=13 snapshot=6 dropped=42 first=87 clock=58 defaults=59 track=60"
    " trusted_pid=79 machine=98 schema=72 old_process=43 old_thread=44 process_tree=2"
    " reading=1 primary=2"
    " id=1 value=2 incremental=3 unit_ns=4"
    " type=9 name=23 name_iid=10 category=22 category_iid=3 on=11 whole=30 real=44 extra=12 extra_on=31"
    " extra_real=46 extra_real_on=45 flow=47 flow_end=48 debug=4 legacy=6 at_us=16 step_us=1"
    " uuid=1 title=2 process=3 thread=4 parent=5 counter=8 apart=9 ordering=11 rank=12 merging=15 state=18"
    " pid=1 tid=2 thread_name=5 process_name=6"
    " key=10 key_iid=1 int=4 text=6 entry=11 item=12 nested=8 json=9"
    " categories=1 names=2 keys=3 locations=4"
    " iid=1 is=2"
    " phase=2 dur_us=3 unscoped_id=6 local_id=10 global_id=11 bind_id=8 direction=13"
    " set=1 file=1 package=2 message=4 enum=5 extension=7 field=2"
    " called=1 extends=2 number=3 label=4 kind=5 of=6 options=8 flags_enum=73921 is_pid=73922 is_tid=73923"
    " BEGIN=1 END=2 INSTANT=3 COUNTER=4 STATE=5 CLEARED=1 NEEDS_STATE=2 REALTIME=1 MONOTONIC=3 BOOTTIME=6"
    " REPEATED=3 DOUBLE=1 INT32=5 BOOL=8 STRING=9 MESSAGE=11 BYTES=12 UINT32=13 ENUM=14 SINT64=18 ";

/* A quoted character, as in "x", is its code. */
static uint64_t take_number(const char **at)
{
    char *end;

    if (**at == '"') {
        *at += 3;
        return (uint64_t)(*at)[-2];
    }
    if (!isalpha(**at)) {
        const uint64_t number = strtoull(*at, &end, 0);

        assert_true(end > *at);
        *at = end;
        return number;
    }
    const size_t size = strcspn(*at, ":{}] ");
    char *wanted = memory_printf(" %.*s=", (int)size, *at);
    const char *found = strstr(words, wanted);

    free(wanted);
    assert_non_null(found);
    *at += size;
    return found ? strtoull(found + size + 2, &end, 10) : 0;
}

static void take_packed(struct buffer *out, const char **at)
{
    while (**at != ']') {
        if (**at == '#') {
            (*at)++;
            const uint64_t fixed = htole64(take_number(at));
            buffer_add(out, bytes_of(&fixed, sizeof fixed));
        } else {
            buffer_add_varint(out, take_number(at));
        }
        *at += strspn(*at, " ");
    }
}

static void take_fields(struct buffer *out, const char **at);

static void take_value(struct buffer *out, uint32_t number, const char **at)
{
    const char first = **at;
    char *end;

    if (first == '{' || first == '[') {
        const size_t start = wire_begin_message(out, number);

        (*at)++;
        (first == '{' ? take_fields : take_packed)(out, at);
        (*at)++;
        wire_end_message(out, start);
    } else if (first == '\'') {
        const size_t size = strcspn(*at + 1, "'");

        wire_add_bytes(out, number, bytes_of(*at + 1, size));
        *at += size + 2;
    } else if (first == '#') {
        (*at)++;
        wire_add_fixed64(out, number, take_number(at));
    } else if ((*at)[strspn(*at, "-0123456789")] == '.') {
        wire_add_double(out, number, strtod(*at, &end));
        *at = end;
    } else {
        wire_add_varint(out, number, take_number(at));
    }
}

static void take_fields(struct buffer *out, const char **at)
{
    for (*at += strspn(*at, " "); **at && **at != '}'; *at += strspn(*at, " ")) {
        const uint32_t number = (uint32_t)take_number(at);

        *at += **at == ':';
        take_value(out, number, at);
    }
}

void encode(struct buffer *out, const char *format, ...)
{
    va_list values;
    char *notation;

    va_start(values, format);
    assert_true(vasprintf(&notation, format, values) >= 0);
    va_end(values);
    const char *at = notation;

    take_fields(out, &at);
    assert_string_equal(at, "");
    free(notation);
}

struct trace *load_encoded(struct buffer *encoded)
{
    struct trace *trace = test_load(buffer_bytes(encoded));

    buffer_free(encoded);
    return trace;
}

struct trace *load_notation(const char *notation)
{
    struct buffer encoded = {0};

    encode(&encoded, "%s", notation);
    return load_encoded(&encoded);
}

int64_t stat_value(const struct trace *trace, const char *name)
{
    char *sql = memory_printf("SELECT coalesce(sum(value), 0) FROM stats WHERE name = '%s'", name);
    char *rows = test_query(trace, sql);
    const int64_t value = strtoll(rows, NULL, 10);

    free(sql);
    free(rows);
    return value;
}
