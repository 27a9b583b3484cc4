/* Gives fields that hold a tid or pid a companion arg, with the utid or upid. Nothing is stored for each
 * event: only the moments when an id is seen to have a new holder. */
#pragma once

#include "importers/common/import.h"

/* All zeros is a fresh one. */
struct companions {
    struct map holders;          /* the latest recorded, by id and kind */
    VECTOR(bool) is_last_holder; /* by utid; saves looking in `holders` */
};

/* Sets the field's id_kind and companion. False if it holds no id. */
bool companions_declare(struct trace *trace, const struct event_type *type, struct event_field *field);

/* Records that `holder`, which may be ROW_NONE, has the id at this row of ftrace_event. */
void companions_record(struct companions *companions, struct trace *trace, struct id_tenure tenure);

/* Call one of these for each id in an event, in the order of events. */

static inline void companions_note_thread(struct companions *companions, struct trace *trace, int64_t tid,
                                          uint32_t utid, uint32_t event)
{
    if (utid >= companions->is_last_holder.count || !companions->is_last_holder.items[utid])
        companions_record(companions, trace, (struct id_tenure){tid, ID_OF_THREAD, event, utid});
}

static inline void companions_note(struct companions *companions, struct import *import, enum id_kind kind,
                                   int64_t id, uint32_t event)
{
    if (kind == ID_OF_THREAD)
        companions_note_thread(companions, import->trace, id, processes_find_thread(import->processes, id),
                               event);
    else
        companions_record(companions, import->trace,
                          (struct id_tenure){id, kind, event, processes_find_process(import->processes, id)});
}

void companions_free(struct companions *companions);
