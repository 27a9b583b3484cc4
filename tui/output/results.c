#include "tui/output/results.h"

#include <errno.h>

#include "sql/json_text.h"
#include "tui/output/aligned.h"
#include "tui/output/csv.h"

struct result_writer {
    FILE *out;
    enum result_format format;
    size_t count;
    struct buffer *keys;         /* JSON: what comes before each value */
    struct aligned_table *table; /* or NULL */
    struct buffer line;
    int problem; /* the errno of the first write that failed */
};

bool result_format_named(const char *name, enum result_format *format)
{
    static const char *const names[] = {
        [RESULT_TABLE] = "table", [RESULT_CSV] = "csv", [RESULT_JSONL] = "jsonl"};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(name, names[i]) == 0) {
            *format = (enum result_format)i;
            return true;
        }
    }
    return false;
}

static bool is_writing(struct result_writer *writer)
{
    if (!writer->problem && ferror_unlocked(writer->out))
        writer->problem = errno ? errno : EIO;
    return !writer->problem;
}

static void write_line(struct result_writer *writer)
{
    buffer_add_byte(&writer->line, '\n');
    fwrite_unlocked(writer->line.data, 1, writer->line.size, writer->out);
    writer->line.size = 0;
}

struct result_writer *result_writer_new(FILE *out, enum result_format format, const char *const *names,
                                        size_t count)
{
    struct result_writer *writer = memory_allocate(1, sizeof *writer);

    *writer = (struct result_writer){
        .out = out, .format = format, .count = count, .keys = memory_zeroed(count, sizeof *writer->keys)};
    if (format == RESULT_TABLE)
        writer->table = aligned_table_new(out, names, count);
    for (size_t i = 0; i < count && format == RESULT_JSONL; i++) {
        buffer_add_byte(&writer->keys[i], i ? ',' : '{');
        json_add_string(&writer->keys[i], bytes_of_text(names[i]));
        buffer_add_byte(&writer->keys[i], ':');
    }
    if (format == RESULT_CSV) {
        for (size_t i = 0; i < count; i++)
            csv_add_field(&writer->line, i, sql_text(bytes_of_text(names[i])));
        write_line(writer);
    }
    return writer;
}

bool result_writer_add(struct result_writer *writer, const struct sql_value *row)
{
    if (writer->format == RESULT_TABLE) {
        aligned_table_add(writer->table, row);
        return is_writing(writer);
    }
    for (size_t i = 0; i < writer->count; i++) {
        if (writer->format == RESULT_CSV) {
            csv_add_field(&writer->line, i, row[i]);
        } else {
            buffer_add(&writer->line, buffer_bytes(&writer->keys[i]));
            json_add_value(&writer->line, row[i]);
        }
    }
    if (writer->format == RESULT_JSONL)
        buffer_add_byte(&writer->line, '}');
    else if (!writer->line.size) /* readers skip an empty line */
        buffer_add_text(&writer->line, "\"\"");
    write_line(writer);
    return is_writing(writer);
}

bool result_writer_finish(struct result_writer *writer, struct error *err)
{
    if (writer->table)
        aligned_table_finish(writer->table);
    fflush(writer->out);
    is_writing(writer);
    const int problem = writer->problem;

    for (size_t i = 0; i < writer->count; i++)
        buffer_free(&writer->keys[i]);
    free(writer->keys);
    buffer_free(&writer->line);
    free(writer);
    if (problem == EPIPE)
        return fail_with(err, ERROR_IO, "%s", "");
    return !problem || fail_with(err, ERROR_IO, "cannot write the output: %s", strerror(problem));
}

static struct result_writer *writer_for(FILE *out, enum result_format format, sqlite3_stmt *statement,
                                        int count)
{
    const char **names = memory_allocate((size_t)count, sizeof *names);

    for (int i = 0; i < count; i++)
        names[i] = memory_checked((void *)sqlite3_column_name(statement, i));
    struct result_writer *writer = result_writer_new(out, format, names, (size_t)count);

    free(names);
    return writer;
}

bool results_write(FILE *out, enum result_format format, struct database *database, sqlite3_stmt *statement,
                   struct error *err)
{
    int status = sqlite3_step(statement);
    const int count = sqlite3_column_count(statement);

    if (status != SQLITE_ROW && status != SQLITE_DONE)
        return database_fail(database, err);
    if (!count)
        return true;
    struct result_writer *writer = writer_for(out, format, statement, count);
    struct sql_value *row = memory_allocate((size_t)count, sizeof *row);

    for (; status == SQLITE_ROW; status = sqlite3_step(statement)) {
        for (int i = 0; i < count; i++)
            row[i] = sql_value_of_column(statement, i);
        if (!result_writer_add(writer, row))
            break;
    }
    free(row);
    return result_writer_finish(writer, err) && (status == SQLITE_DONE || database_fail(database, err));
}
