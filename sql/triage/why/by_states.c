/* Walks a thread's states. A wait that another thread ended is explained by what that thread did meanwhile,
 * and so on back through its own waits: the critical path. */
#include "sql/triage/why/question.h"
#include "sql/triage/why/queues.h"
#include "sql/triage/why/wakeup.h"

struct walk {
    struct answer *answer;
    struct analysis *analysis;
    const struct trace *trace;
    struct stacks asked_slices; /* the track of the slice in question, which need not be the thread's own */
};

/* One thread on the way back. */
struct hop {
    const struct hop *woken; /* NULL for the thread in question */
    uint32_t utid;
    uint32_t part; /* that its states go under */
    uint8_t number;
    bool is_uncertain;
};

/* A state, or a gap between states, cut to the time in question. */
struct spell {
    int64_t from, to;
    uint32_t row, next_row;
    uint32_t place; /* how many states came before */
};

static bool walk_thread(struct walk *walk, const struct hop *hop, int64_t from, int64_t to);

static struct stacks *stacks_of(struct walk *walk, const struct hop *hop)
{
    if (!hop->woken && walk->answer->question.slice != ROW_NONE)
        return &walk->asked_slices;
    return &analysis_thread(walk->analysis, hop->utid)->stacks;
}

static uint32_t slice_in_middle(struct walk *walk, const struct hop *hop, const struct spell *spell)
{
    return stacks_slice_at(stacks_of(walk, hop), &walk->trace->slice,
                           spell->from + (spell->to - spell->from) / 2)
        .row;
}

static string_id name_of(const struct walk *walk, uint32_t slice)
{
    return slice == ROW_NONE ? STRING_NONE : column_get_string(&walk->trace->slice.name, slice);
}

static void add_step(struct walk *walk, const struct hop *hop, const struct spell *spell)
{
    if (walk->answer->wants_steps)
        vector_push(&walk->answer->steps,
                    (struct step){spell->from, spell->to, hop->utid, spell->row,
                                  slice_in_middle(walk, hop, spell), hop->number, hop->is_uncertain});
}

/* For a state that the path ends in. */
static uint32_t add_last_state(struct walk *walk, const struct hop *hop, const struct spell *spell,
                               enum part_kind kind)
{
    add_step(walk, hop, spell);
    return parts_add(&walk->answer->parts,
                     (struct part_key){.parent = hop->part, .kind = kind, .utid = hop->utid},
                     (struct stretch){spell->from, spell->to, ROW_NONE});
}

static void add_cycles(struct walk *walk, struct part *part, struct series *frequency,
                       const struct spell *spell)
{
    for (int64_t ts = spell->from; ts < spell->to;) {
        const struct piece sample = series_piece_at(frequency, ts);
        const int64_t until = MIN_OF(sample.until, spell->to);
        const int64_t cell =
            sample.row == ROW_NONE ? CELL_NULL : column_get(&walk->trace->counter.value, sample.row);

        if (cell != CELL_NULL) {
            part->cycles += cell_to_real(cell) * (double)(until - ts);
            part->clocked_dur += until - ts;
        }
        ts = until;
    }
}

static void add_running(struct walk *walk, const struct hop *hop, const struct spell *spell)
{
    struct parts *parts = &walk->answer->parts;
    const uint32_t running = add_last_state(walk, hop, spell, PART_RUNNING);
    struct cpu_series *cpu =
        analysis_cpu(walk->analysis, column_get(&walk->trace->thread_state.cpu, spell->row));

    if (cpu)
        add_cycles(walk, &parts->all.items[running], &cpu->frequency, spell);
    for (int64_t ts = spell->from; ts < spell->to;) {
        struct piece piece = interrupt_at(walk->analysis, cpu, ts);
        struct part_key key = {.parent = running, .kind = PART_INTERRUPT, .utid = hop->utid};

        if (piece.row == ROW_NONE) {
            const struct piece slice = stacks_slice_at(stacks_of(walk, hop), &walk->trace->slice, ts);

            piece = (struct piece){slice.row, MIN_OF(slice.until, piece.until)};
            key.kind =
                slice.row == ROW_NONE || slice.row == walk->answer->question.slice ? PART_SELF : PART_SLICE;
        }
        key.name = name_of(walk, piece.row);
        piece.until = MIN_OF(piece.until, spell->to);
        parts_add(parts, key, (struct stretch){ts, piece.until, piece.row});
        ts = piece.until;
    }
}

static void add_holders(struct walk *walk, uint32_t runnable, struct cpu_series *cpu, int64_t from,
                        int64_t to)
{
    const uint32_t waiter = walk->answer->parts.all.items[runnable].key.utid;

    for (int64_t ts = from; ts < to;) {
        const struct piece stay = cpu ? series_piece_at(&cpu->stays, ts) : (struct piece){ROW_NONE, to};
        const int64_t until = MIN_OF(stay.until, to);
        const uint32_t holder =
            stay.row == ROW_NONE ? ROW_NONE : column_get_row(&walk->trace->sched.utid, stay.row);
        struct part_key key = {.parent = runnable, .kind = PART_CPU_HELD, .utid = holder};

        if (holder == ROW_NONE || analysis_is_idle_thread(walk->analysis, holder)) {
            key.kind = holder == ROW_NONE ? PART_CPU_UNKNOWN : PART_CPU_IDLE;
            key.utid = waiter;
        }
        parts_add(&walk->answer->parts, key, (struct stretch){ts, until, ROW_NONE});
        ts = until;
    }
}

static void add_runnable(struct walk *walk, const struct hop *hop, const struct spell *spell)
{
    const uint32_t runnable = add_last_state(walk, hop, spell, PART_RUNNABLE);
    const struct queues queues =
        queues_of(walk->analysis, &analysis_thread(walk->analysis, hop->utid)->states, spell->place,
                  spell->from, spell->to);

    add_holders(walk, runnable, queues.first, spell->from, queues.moved);
    add_holders(walk, runnable, queues.last, queues.moved, spell->to);
}

/* A part's spells come in time order, so a request that spans two of them is counted with the first. */
static void add_disk_requests(struct walk *walk, struct part *part, const struct spell *spell)
{
    const struct block_request_table *requests = &walk->trace->block_request;
    const uint32_t first = analysis_first_request_after(walk->analysis, spell->from);
    uint32_t row = MAX_OF(first, part->next_disk_request);

    for (; row < requests->rows && column_get(&requests->ts, row) < spell->to; row++) {
        const int64_t dur = column_get(&requests->dur, row);
        const int64_t bytes = column_get(&requests->bytes, row);

        if (dur >= 0 && column_get(&requests->ts, row) + dur > spell->from) {
            part->disk_requests++;
            part->disk_bytes = time_add(part->disk_bytes, MAX_OF(bytes, 0));
        }
    }
    part->next_disk_request = row;
}

static bool can_follow(const struct hop *hop, uint32_t waker)
{
    if (hop->number == WHY_MOST_HOPS)
        return false;
    for (; hop; hop = hop->woken) {
        if (hop->utid == waker)
            return false;
    }
    return true;
}

static bool add_waker(struct walk *walk, const struct hop *hop, const struct spell *spell, uint32_t wait)
{
    const struct wakeup wakeup = wakeup_before(walk->analysis, spell->next_row);
    const bool is_thread = wakeup.kind == PART_WOKEN_BY_THREAD;
    const struct part_key key = {.parent = wait,
                                 .kind = wakeup.kind,
                                 .utid = is_thread ? wakeup.waker : hop->utid,
                                 .name = name_of(walk, wakeup.interrupt),
                                 .is_uncertain = wakeup.is_uncertain};
    const uint32_t part =
        parts_add(&walk->answer->parts, key, (struct stretch){spell->from, spell->to, wakeup.interrupt});
    const struct hop next = {hop, wakeup.waker, part, hop->number + 1,
                             hop->is_uncertain || wakeup.is_uncertain};

    if (is_thread && can_follow(hop, wakeup.waker))
        return walk_thread(walk, &next, spell->from, spell->to);
    if (is_thread)
        add_last_state(walk, &next, &(struct spell){spell->from, spell->to, ROW_NONE, ROW_NONE, 0},
                       PART_UNKNOWN);
    else
        add_step(walk, hop, spell);
    return true;
}

/* A system call or a binder transaction means little without the slice that made it. */
static uint32_t caller_of(const struct walk *walk, uint32_t slice)
{
    const struct bytes name = string_get(&walk->trace->strings, name_of(walk, slice));

    if (bytes_start_with(name, BYTES_LITERAL("sys_")) ||
        bytes_equal(name, BYTES_LITERAL("binder transaction")))
        return column_get_row(&walk->trace->slice.parent_id, slice);
    return ROW_NONE;
}

static bool add_wait(struct walk *walk, const struct hop *hop, const struct spell *spell,
                     enum state_class class)
{
    const struct thread_state_table *states = &walk->trace->thread_state;
    const uint32_t slice = slice_in_middle(walk, hop, spell);
    const struct part_key key = {.parent = hop->part,
                                 .kind = PART_WAITING,
                                 .utid = hop->utid,
                                 .name = name_of(walk, slice),
                                 .outer_name = name_of(walk, caller_of(walk, slice)),
                                 .state = column_get_string(&states->state, spell->row),
                                 .function = column_get_string(&states->blocked_function, spell->row)};
    const uint32_t wait =
        parts_add(&walk->answer->parts, key, (struct stretch){spell->from, spell->to, slice});

    if (class == STATE_BLOCKED && column_get(&states->io_wait, spell->row) != 0)
        add_disk_requests(walk, &walk->answer->parts.all.items[wait], spell);
    return add_waker(walk, hop, spell, wait);
}

/* Before a thread was created, whoever waited for it was waiting for its creator. */
static bool add_gap(struct walk *walk, const struct hop *hop, const struct spell *spell)
{
    const int64_t start = column_get(&walk->trace->thread.start_ts, hop->utid);

    if (spell->place > 0 || spell->next_row == ROW_NONE || start <= spell->from) {
        add_last_state(walk, hop, spell, PART_UNKNOWN);
        return true;
    }
    const uint32_t unstarted =
        parts_add(&walk->answer->parts,
                  (struct part_key){.parent = hop->part, .kind = PART_UNSTARTED, .utid = hop->utid},
                  (struct stretch){spell->from, spell->to, ROW_NONE});
    return add_waker(walk, hop, spell, unstarted);
}

static bool add_spell(struct walk *walk, const struct hop *hop, const struct spell *spell)
{
    if (spell->row == ROW_NONE)
        return add_gap(walk, hop, spell);

    const enum state_class class =
        analysis_state_class(walk->analysis, column_get_string(&walk->trace->thread_state.state, spell->row));
    if (class == STATE_RUNNING)
        add_running(walk, hop, spell);
    else if (class == STATE_RUNNABLE)
        add_runnable(walk, hop, spell);
    else if (class == STATE_EXITED || class == STATE_UNKNOWN)
        add_last_state(walk, hop, spell, class == STATE_EXITED ? PART_EXITED : PART_UNKNOWN);
    else
        return add_wait(walk, hop, spell, class);
    return true;
}

static struct spell spell_at(struct walk *walk, struct series *states, int64_t ts, int64_t to)
{
    const int64_t known_end = walk->analysis->trace->scheduling_end;
    const struct piece piece = series_piece_at(states, ts);
    const uint32_t begun = states->finger;

    if (ts >= known_end)
        return (struct spell){ts, to, ROW_NONE, ROW_NONE, 0};
    return (struct spell){.from = ts,
                          .to = MIN_OF(MIN_OF(piece.until, known_end), to),
                          .row = piece.row,
                          .next_row = series_row(states, begun),
                          .place = begun - (piece.row != ROW_NONE)};
}

static bool walk_thread(struct walk *walk, const struct hop *hop, int64_t from, int64_t to)
{
    struct series *states = &analysis_thread(walk->analysis, hop->utid)->states;

    for (int64_t ts = from; ts < to;) {
        const struct spell spell = spell_at(walk, states, ts, to);

        if (database_is_cancelled(walk->analysis->database) || !add_spell(walk, hop, &spell))
            return false;
        ts = spell.to;
    }
    return true;
}

bool answer_by_states(struct answer *answer, struct analysis *analysis)
{
    const struct question *question = &answer->question;
    struct walk walk = {.answer = answer, .analysis = analysis, .trace = analysis->trace};

    if (question->slice != ROW_NONE)
        walk.asked_slices = (struct stacks){
            {analysis_slices(analysis, column_get_row(&walk.trace->slice.track_id, question->slice))}, 1};
    return walk_thread(&walk, &(struct hop){.utid = question->utid, .part = PART_ROOT}, question->from,
                       question->to);
}
