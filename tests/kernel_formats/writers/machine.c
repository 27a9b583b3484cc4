#include "tests/kernel_formats/writers/machine.h"

#include <inttypes.h>

#include "model/time.h"

enum {
    COMM_SIZE = 16,
    PRIORITY = 120,
    A_LONG = -1,
    SYSCALL_ARGS = 6
};

struct field {
    const char *declaration;
    int size; /* negative for so many longs */
    bool is_signed;
};

struct format {
    const char *name;
    struct field fields[8];
    const char *print;
};

static const struct format formats[EVENT_KIND_END] = {
    [EVENT_SWITCH] = {"sched_switch",
                      {{"char prev_comm[16]", 16, true},
                       {"pid_t prev_pid", 4, true},
                       {"int prev_prio", 4, true},
                       {"long prev_state", A_LONG, true},
                       {"char next_comm[16]", 16, true},
                       {"pid_t next_pid", 4, true},
                       {"int next_prio", 4, true}},
                      "\"prev_state=%s%s\", __print_flags(REC->prev_state & 0xff, \"|\", { 0x01, \"S\" }, "
                      "{ 0x02, \"D\" }, { 0x04, \"T\" }, { 0x08, \"t\" }, { 0x10, \"X\" }, { 0x20, \"Z\" }, "
                      "{ 0x40, \"P\" }, { 0x80, \"I\" }), REC->prev_state & 0x100 ? \"+\" : \"\""},
    [EVENT_WAKING] = {"sched_waking",
                      {{"char comm[16]", 16, true},
                       {"pid_t pid", 4, true},
                       {"int prio", 4, true},
                       {"int target_cpu", 4, true}},
                      "\"pid=%d\", REC->pid"},
    [EVENT_NEW_TASK] = {"task_newtask",
                        {{"pid_t pid", 4, true},
                         {"char comm[16]", 16, true},
                         {"unsigned long clone_flags", A_LONG, false},
                         {"short oom_score_adj", 2, true}},
                        "\"pid=%d\", REC->pid"},
    [EVENT_IRQ_ENTRY] = {"irq_handler_entry",
                         {{"int irq", 4, true}, {"__data_loc char[] name", 4, true}},
                         "\"irq=%d name=%s\", REC->irq, __get_str(name)"},
    [EVENT_CPU_IDLE] = {"cpu_idle",
                        {{"u32 state", 4, false}, {"u32 cpu_id", 4, false}},
                        "\"state=%u\", REC->state"},
    [EVENT_WORK_START] = {"workqueue_execute_start",
                          {{"void * work", A_LONG, false}, {"void * function", A_LONG, false}},
                          "\"work struct %p: function %ps\", REC->work, REC->function"},
    [EVENT_SYS_ENTER] = {"sys_enter",
                         {{"long id", A_LONG, true}, {"unsigned long args[6]", SYSCALL_ARGS *A_LONG, false}},
                         "\"NR %ld\", REC->id"},
    [EVENT_IPI_ENTRY] = {"ipi_entry", {{"const char * reason", A_LONG, false}}, "\"(%s)\", REC->reason"},
    [EVENT_MARKER] = {"print",
                      {{"unsigned long ip", A_LONG, false}, {"char buf[]", 0, true}},
                      "\"%ps: %s\", (void *)REC->ip, REC->buf"},
    [EVENT_STACK] = {"kernel_stack",
                     {{"long size", A_LONG, true}, {"unsigned long caller[8]", 8 * A_LONG, false}},
                     "\"\\t=> %ps\\n\", (void *)REC->caller[0]"},
    [EVENT_BPRINT] = {"bprint",
                      {{"unsigned long ip", A_LONG, false},
                       {"const char * fmt", A_LONG, false},
                       {"u32 buf[]", 0, false}},
                      "\"%ps: %s\", (void *)REC->ip, REC->fmt"},
};

void machine_put(const struct machine *machine, struct buffer *out, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        buffer_add_byte(out, (uint8_t)(value >> 8 * (machine->is_big_endian ? size - 1 - i : i)));
}

void machine_put_text(struct buffer *out, const char *text)
{
    buffer_add(out, bytes_of(text, strlen(text) + 1));
}

static void put_comm(struct buffer *out, const char *name)
{
    char comm[COMM_SIZE] = {0};
    (void)snprintf(comm, sizeof comm, "%s", name);
    buffer_add(out, bytes_of(comm, sizeof comm));
}

static void put_task(const struct machine *machine, struct buffer *out, const char *name, int64_t tid)
{
    put_comm(out, name);
    machine_put(machine, out, (uint64_t)tid, 4);
    machine_put(machine, out, PRIORITY, 4);
}

static void pad_to_word(struct buffer *out, size_t start)
{
    while ((out->size - start) % 4)
        buffer_add_byte(out, 0);
}

static void put_fields(const struct machine *machine, struct buffer *out, const struct machine_event *event,
                       size_t start)
{
    uint64_t first = (uint64_t)event->numbers[0];
    uint64_t second = (uint64_t)event->numbers[1];
    size_t word = machine->long_size;
    switch (event->kind) {
    case EVENT_SWITCH:
        put_task(machine, out, event->texts[0], event->tid);
        machine_put(machine, out, first, word);
        put_task(machine, out, event->texts[1], event->numbers[1]);
        break;
    case EVENT_WAKING:
        put_task(machine, out, event->texts[0], event->numbers[0]);
        machine_put(machine, out, event->cpu, 4);
        break;
    case EVENT_NEW_TASK:
        machine_put(machine, out, first, 4);
        put_comm(out, event->texts[0]);
        machine_put(machine, out, second, word);
        machine_put(machine, out, (uint64_t)-17, 2);
        break;
    case EVENT_IRQ_ENTRY:
        machine_put(machine, out, first, 4);
        machine_put(machine, out, (strlen(event->texts[0]) + 1) << 16 | (out->size - start + 4), 4);
        machine_put_text(out, event->texts[0]);
        break;
    case EVENT_CPU_IDLE:
        machine_put(machine, out, first, 4);
        machine_put(machine, out, event->cpu, 4);
        break;
    case EVENT_WORK_START:
        machine_put(machine, out, 1, word);
        machine_put(machine, out, first, word);
        break;
    case EVENT_SYS_ENTER:
        machine_put(machine, out, first, word);
        for (uint64_t i = 0; i < SYSCALL_ARGS; i++)
            machine_put(machine, out, second + i, word);
        break;
    case EVENT_MARKER:
        machine_put(machine, out, ADDRESS_OF_MARKER, word);
        buffer_add_text(out, event->texts[0]);
        machine_put_text(out, "\n");
        break;
    case EVENT_STACK:
        machine_put(machine, out, 2, word);
        machine_put(machine, out, first, word);
        machine_put(machine, out, second, word);
        break;
    case EVENT_BPRINT:
        machine_put(machine, out, ADDRESS_OF_FLUSH, word);
        machine_put(machine, out, ADDRESS_OF_FORMAT, word);
        machine_put(machine, out, first, 4);
        machine_put_text(out, event->texts[0]);
        pad_to_word(out, start);
        machine_put(machine, out, second, 8);
        break;
    default:
        machine_put(machine, out, first, word);
    }
}

void machine_put_event(const struct machine *machine, struct buffer *out, const struct machine_event *event)
{
    size_t start = out->size;
    machine_put(machine, out, event->kind, 2);
    machine_put(machine, out, event->flags, 1);
    machine_put(machine, out, 0, 1);
    machine_put(machine, out, (uint64_t)event->tid, 4);
    put_fields(machine, out, event, start);
    pad_to_word(out, start);
}

/* Frees `text`. */
static void put_sized(const struct machine *machine, struct buffer *out, struct buffer text, size_t size_size)
{
    machine_put(machine, out, text.size, size_size);
    buffer_add(out, buffer_bytes(&text));
    buffer_free(&text);
}

static struct buffer copy_of(const char *text)
{
    struct buffer copy = {0};
    buffer_add_text(&copy, text);
    return copy;
}

static void print_field(struct buffer *text, const char *declaration, int *offset, int size, bool is_signed)
{
    buffer_printf(text, "\tfield:%s;\toffset:%d;\tsize:%d;\tsigned:%d;\n", declaration, *offset, size,
                  is_signed);
    *offset += size;
}

static struct buffer print_format(const struct machine *machine, int kind)
{
    struct buffer text = {0};
    int offset = 0;
    buffer_printf(&text, "name: %s\nID: %d\nformat:\n", formats[kind].name, kind);
    print_field(&text, "unsigned short common_type", &offset, 2, false);
    print_field(&text, "unsigned char common_flags", &offset, 1, false);
    print_field(&text, "unsigned char common_preempt_count", &offset, 1, false);
    print_field(&text, "int common_pid", &offset, 4, true);
    buffer_add_text(&text, "\n");
    for (const struct field *field = formats[kind].fields; field->declaration; field++) {
        int size = field->size < 0 ? -field->size * machine->long_size : field->size;
        print_field(&text, field->declaration, &offset, size, field->is_signed);
    }
    buffer_printf(&text, "\nprint fmt: %s\n", formats[kind].print);
    return text;
}

static void put_formats(const struct machine *machine, struct buffer *out, int first, int end)
{
    machine_put(machine, out, (uint64_t)(end - first), 4);
    for (int kind = first; kind < end; kind++)
        put_sized(machine, out, print_format(machine, kind), 8);
}

static void put_headers(const struct machine *machine, struct buffer *out)
{
    struct buffer page = {0};
    int offset = 0;
    print_field(&page, " u64 timestamp", &offset, 8, false);
    print_field(&page, " local_t commit", &offset, machine->long_size, true);
    print_field(&page, " char data", &offset, MACHINE_PAGE_SIZE - offset, false);
    machine_put_text(out, "header_page");
    put_sized(machine, out, page, 8);
    machine_put_text(out, "header_event");
    put_sized(machine, out, copy_of("# compressed entry header\n\ttype_len    :    5 bits\n"), 8);
}

void machine_put_signature(const struct machine *machine, struct buffer *out, const char *version)
{
    buffer_add_text(out, "\x17\x08\x44tracing");
    machine_put_text(out, version);
    buffer_add_byte(out, machine->is_big_endian);
    buffer_add_byte(out, machine->long_size);
    machine_put(machine, out, MACHINE_PAGE_SIZE, 4);
}

void machine_put_part(const struct machine *machine, struct buffer *out, enum machine_part part)
{
    switch (part) {
    case PART_HEADERS:
        put_headers(machine, out);
        break;
    case PART_FTRACE_FORMATS:
        put_formats(machine, out, EVENT_MARKER, EVENT_KIND_END);
        break;
    case PART_EVENT_FORMATS:
        machine_put(machine, out, 1, 4);
        machine_put_text(out, "sched");
        put_formats(machine, out, EVENT_SWITCH, EVENT_MARKER);
        break;
    case PART_SYMBOLS:
        put_sized(machine, out,
                  copy_of("00002000 t flush_work_fn\t[disk]\n00000000 A per_cpu_start\n"
                          "00001000 t tracing_mark_write\n00003000 T _etext\n"),
                  4);
        break;
    case PART_CONSTANT_STRINGS:
        put_sized(machine, out,
                  copy_of("0x9000 : \"Rescheduling interrupts\"\n0x9100 : \"load %d of %s at %llx\\n\"\n"),
                  4);
        break;
    default:
        put_sized(machine, out, copy_of("77 saved name\n78 never seen\n"), 8);
    }
}

static const char *state_letters(int64_t state)
{
    return state == 0 ? "R" : state == 1 ? "S" : state == 2 ? "D" : "R+";
}

void machine_print_event(FILE *out, const struct machine_event *event, const char *task)
{
    const int64_t *numbers = event->numbers;
    const char *const *texts = event->texts;
    (void)fprintf(out, "%16s-%-7d (%7d) [%03u] d.%c2. %5" PRId64 ".%06" PRId64 ": ",
                  event->tid ? task : "<idle>", event->tid, event->tgid, event->cpu, event->flags ? 'h' : '.',
                  event->ts / NS_PER_S, event->ts % NS_PER_S / NS_PER_US);
    if (event->kind == EVENT_SWITCH)
        (void)fprintf(out,
                      "sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 prev_state=%s ==> next_comm=%s "
                      "next_pid=%" PRId64 " next_prio=120\n",
                      texts[0], event->tid, state_letters(numbers[0]), texts[1], numbers[1]);
    else if (event->kind == EVENT_WAKING)
        (void)fprintf(out, "sched_waking: comm=%s pid=%" PRId64 " prio=120 target_cpu=%03u\n", texts[0],
                      numbers[0], event->cpu);
    else if (event->kind == EVENT_NEW_TASK)
        (void)fprintf(out,
                      "task_newtask: pid=%" PRId64 " comm=%s clone_flags=%" PRIx64 " oom_score_adj=-17\n",
                      numbers[0], texts[0], (uint64_t)numbers[1]);
    else
        (void)fprintf(out, "tracing_mark_write: %s\n", texts[0]);
}

static void require(bool holds)
{
    if (!holds) {
        perror("writing a trace");
        abort();
    }
}

FILE *spool_open(void)
{
    FILE *spool = tmpfile();
    require(spool != NULL);
    return spool;
}

void spool_write(FILE *out, struct bytes data)
{
    require(data.size == 0 || fwrite(data.data, data.size, 1, out) == 1);
}

void spool_copy(FILE *spool, FILE *out)
{
    uint8_t block[1 << 16];
    require(fseek(spool, 0, SEEK_SET) == 0);
    for (size_t size; (size = fread(block, 1, sizeof block, spool)) > 0;)
        spool_write(out, bytes_of(block, size));
    require(fclose(spool) == 0);
}
