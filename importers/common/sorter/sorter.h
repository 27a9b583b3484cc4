/* Puts records in time order, however late they come in the file.
 *
 * Loading has two phases. In the first, the loading thread reads the file and pushes records to streams. In
 * the second, a merge thread orders them while the loading thread calls each record's handler. So the model
 * is only ever touched by the loading thread. Records of one time come in the order in which their streams
 * were made, and within a stream in the order pushed.
 *
 * A stream may be in any order, but long rising runs are cheapest. A record costs its size and about 4 bytes.
 *
 * A deferred stream moves decoding to the second phase, beside the trackers. Its record is a batch of raw
 * events, pushed with a time no later than any of them. When that time comes, its handler runs on the MERGE
 * thread and pushes the events to ordinary streams. It must not touch the model (stats.h excepted) or
 * anything that ordinary handlers change. Ordinary handlers must not push. */
#pragma once

#include "model/buffer.h"
#include "model/error.h"
#include "model/spill.h"

struct sorter;
struct stream;

/* `record` is aligned to 8 bytes and borrowed for the call. */
typedef void record_handler(void *context, int64_t ts, const void *record, size_t size);

/* If `spill` is not NULL, the records of the first phase wait there instead of in memory. It is borrowed. */
struct sorter *sorter_new(struct spill *spill);
void sorter_free(struct sorter *sorter);

/* Streams belong to the sorter. Make them in the first phase, or in a deferred handler. */
struct stream *sorter_add_stream(struct sorter *sorter, record_handler *handler, void *context);
struct stream *sorter_add_deferred_stream(struct sorter *sorter, record_handler *handler, void *context);

/* For a handler that holds records back: `pause` is called before a record of another stream, and at the end.
 */
void stream_on_pause(struct stream *stream, void (*pause)(void *context));

/* Among records of one time, the stream goes on first if the record before them was its own. */
void stream_keep_turn(struct stream *stream);

/* Copies `head` and then `tail` as one record. One whose time is not valid (model/time.h) is only counted. */
void stream_push_parts(struct stream *stream, int64_t ts, struct bytes head, struct bytes tail);
void stream_push(struct stream *stream, int64_t ts, const void *record, size_t size);

/* Chores are work that ordinary handlers leave for later, on tables that no handler reads. They append it to
 * the returned buffer. `handler` gets it in order, a batch at a time, on whichever thread has time to spare,
 * and has had all of it when sorter_run() returns. With a spill file, it has had all before each report of
 * progress. A sorter has one such handler. */
typedef void chore_handler(void *context, struct bytes chores);
struct buffer *sorter_set_chores(struct sorter *sorter, chore_handler *handler, void *context);

/* How many records were pushed, and how many were refused for their time. */
uint64_t sorter_pushed(const struct sorter *sorter);
uint64_t sorter_refused(const struct sorter *sorter);

/* Told on the loading thread, between handlers, how far the second phase is. Returning false cancels it. */
typedef bool sorter_progress(void *context, uint64_t done, uint64_t total);

/* The second phase. */
bool sorter_run(struct sorter *sorter, sorter_progress *progress, void *context, struct error *err);
