/* A made-up Linux machine: its event formats, and its events as the kernel lays them out. The writers of
 * trace.dat, perf.data and text all take these, so one recording can be written in every format. */
#pragma once

#include <stdio.h>

#include "model/buffer.h"

struct machine {
    bool is_big_endian;
    uint8_t long_size; /* 4 or 8 */
    uint32_t cpus;
};

enum {
    MACHINE_PAGE_SIZE = 4096,
    /* Addresses that the machine's symbols and constant strings have. */
    ADDRESS_OF_MARKER = 0x1000, /* tracing_mark_write */
    ADDRESS_OF_FLUSH = 0x2000,  /* flush_work_fn */
    ADDRESS_OF_REASON = 0x9000, /* "Rescheduling interrupts" */
    ADDRESS_OF_FORMAT = 0x9100, /* "load %d of %s at %llx\n" */
    MACHINE_STATE_PREEMPTED = 0x100,
};

/* These are also the ids of the formats. What each takes from `numbers` and `texts` is in brackets. */
enum machine_event_kind {
    EVENT_SWITCH = 1, /* [prev_state, next_pid] [prev_comm, next_comm] */
    EVENT_WAKING,     /* [pid] [comm] */
    EVENT_NEW_TASK,   /* [pid, clone_flags] [comm] */
    EVENT_IRQ_ENTRY,  /* [irq] [name] */
    EVENT_CPU_IDLE,   /* [state] */
    EVENT_WORK_START, /* [function] */
    EVENT_SYS_ENTER,  /* [id, first of six rising args] */
    EVENT_IPI_ENTRY,  /* [reason] */
    EVENT_MARKER,     /* [] [buf] */
    EVENT_STACK,      /* [caller, caller] */
    EVENT_BPRINT,     /* [%d, %llx] [%s] */
    EVENT_KIND_END,   /* has no format */
};

struct machine_event {
    enum machine_event_kind kind;
    int64_t ts;
    uint32_t cpu;
    int32_t tid, tgid;
    uint8_t flags;
    int64_t numbers[2];
    const char *texts[2];
};

void machine_put(const struct machine *machine, struct buffer *out, uint64_t value, size_t size);
/* With its NUL. */
void machine_put_text(struct buffer *out, const char *text);
/* The event's bytes, padded to a multiple of four. */
void machine_put_event(const struct machine *machine, struct buffer *out, const struct machine_event *event);

/* The parts of the description that trace.dat and perf.data share, in the order that they have there. */
enum machine_part {
    PART_HEADERS,
    PART_FTRACE_FORMATS,
    PART_EVENT_FORMATS,
    PART_SYMBOLS,
    PART_CONSTANT_STRINGS,
    PART_TASK_NAMES,
    PART_END,
};

void machine_put_signature(const struct machine *machine, struct buffer *out, const char *version);
void machine_put_part(const struct machine *machine, struct buffer *out, enum machine_part part);

/* Writes the event as a line of tracefs with a TGID column. Takes the first three kinds and markers. */
void machine_print_event(FILE *out, const struct machine_event *event, const char *task);

/* Files that keep a writer's data until its size is known. Failing to write is fatal. */
FILE *spool_open(void);
void spool_write(FILE *out, struct bytes data);
/* Closes `spool`. */
void spool_copy(FILE *spool, FILE *out);
