/* A nameless temporary file for bytes that need not be in memory, in $TMPDIR or else /var/tmp. */
#pragma once

#include "model/bytes.h"
#include "model/error.h"

struct spill;

/* NULL on failure. */
struct spill *spill_open(struct error *err);
void spill_close(struct spill *spill);

/* Returns where the bytes went. A failure, such as a full disk, is kept for spill_check(), and then nothing
 * may be read. */
uint64_t spill_write(struct spill *spill, struct bytes written);
bool spill_check(const struct spill *spill, struct error *err);
/* Any thread may read, while another writes. */
void spill_read(const struct spill *spill, uint64_t offset, void *into, size_t size);
