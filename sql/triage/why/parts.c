#include "sql/triage/why/parts.h"

enum {
    MOST_CHILDREN = 10,
    SMALLEST_SHARE = 200, /* a part under 1/200 of the whole is small */
    LARGE_PARTS = 36, /* and so, below the first level, is one that is not among this many of the largest */
};

uint32_t parts_find(struct parts *parts, struct part_key key)
{
    const uint32_t number = string_intern(&parts->keys, bytes_of(&key, sizeof key)) - 1;

    if (number == parts->all.count)
        vector_push(&parts->all, (struct part){.key = key});
    return number;
}

static int longest_first(const void *left, const void *right, void *all)
{
    const struct part *a = (const struct part *)all + *(const uint32_t *)left;
    const struct part *b = (const struct part *)all + *(const uint32_t *)right;

    return a->dur != b->dur ? (a->dur < b->dur) - (a->dur > b->dur) : (a > b) - (a < b);
}

static bool is_small(const struct parts *parts, uint32_t part)
{
    const struct part *judged = &parts->all.items[part];

    return judged->dur < parts->all.items[PART_ROOT].dur / SMALLEST_SHARE ||
           (judged->key.parent != PART_ROOT && judged->dur < parts->least_large_dur);
}

static int64_t least_large_dur(const struct parts *parts)
{
    int64_t largest[LARGE_PARTS] = {0};

    for (size_t i = 0; i < parts->all.count; i++) {
        const int64_t dur = parts->all.items[i].dur;

        for (size_t place = LARGE_PARTS; place > 0 && largest[place - 1] < dur; place--) {
            if (place < LARGE_PARTS)
                largest[place] = largest[place - 1];
            largest[place - 1] = dur;
        }
    }
    return largest[LARGE_PARTS - 1];
}

static uint32_t gather(struct parts *parts, const uint32_t *siblings, size_t count)
{
    const struct part *first = &parts->all.items[siblings[0]];
    struct part others = {.key = {.parent = first->key.parent, .kind = PART_OTHERS, .utid = ROW_NONE},
                          .count = (int64_t)count,
                          .longest = {first->longest.from, first->longest.to, ROW_NONE}};

    for (size_t i = 0; i < count; i++)
        others.dur += parts->all.items[siblings[i]].dur;
    vector_push(&parts->all, others);
    return (uint32_t)parts->all.count - 1;
}

/* How many of a part's sorted children get a line of their own. Gathering a single one would save nothing. */
static size_t count_listed(const struct parts *parts, const uint32_t *children, size_t count)
{
    size_t listed = 0;

    while (listed < MIN_OF(count, (size_t)MOST_CHILDREN) && !is_small(parts, children[listed]))
        listed++;
    return listed + 1 == count ? count : listed;
}

/* A slice with no children is all its own time. */
static bool says_nothing(const struct parts *parts, uint32_t parent, uint32_t only_child)
{
    return parts->all.items[parent].key.kind == PART_SLICE &&
           parts->all.items[only_child].key.kind == PART_SELF;
}

static void arrange_children(struct parts *parts, uint32_t parent)
{
    VECTOR(uint32_t) children = {0};

    for (uint32_t child = parts->all.items[parent].first_child; child;
         child = parts->all.items[child].next_sibling)
        vector_push(&children, child);
    if (children.count == 0 || (children.count == 1 && says_nothing(parts, parent, children.items[0]))) {
        parts->all.items[parent].first_child = 0;
        vector_free(&children);
        return;
    }
    qsort_r(children.items, children.count, sizeof *children.items, longest_first, parts->all.items);

    const size_t listed = count_listed(parts, children.items, children.count);
    uint32_t next = 0;
    if (listed < children.count && (listed > 0 || parent == PART_ROOT))
        next = gather(parts, children.items + listed, children.count - listed);
    for (size_t i = listed; i-- > 0;) {
        arrange_children(parts, children.items[i]);
        parts->all.items[children.items[i]].next_sibling = next;
        next = children.items[i];
    }
    parts->all.items[parent].first_child = next;
    vector_free(&children);
}

void parts_arrange(struct parts *parts)
{
    for (uint32_t number = PART_ROOT + 1; number < parts->all.count; number++) {
        struct part *part = &parts->all.items[number];
        struct part *parent = &parts->all.items[part->key.parent];

        part->next_sibling = parent->first_child;
        parent->first_child = number;
    }
    parts->least_large_dur = least_large_dur(parts);
    arrange_children(parts, PART_ROOT);
}

void parts_free(struct parts *parts)
{
    vector_free(&parts->all);
    string_pool_free(&parts->keys);
}

const struct part *part_first_child(const struct parts *parts, const struct part *part)
{
    return part->first_child ? &parts->all.items[part->first_child] : NULL;
}

const struct part *part_next_sibling(const struct parts *parts, const struct part *part)
{
    return part->next_sibling ? &parts->all.items[part->next_sibling] : NULL;
}

const struct part *part_only_detail(const struct parts *parts, const struct part *part)
{
    const struct part *child = part_first_child(parts, part);
    const bool is_state = part->key.kind >= PART_RUNNING && part->key.kind <= PART_UNSTARTED;

    return is_state && child && !child->next_sibling && child->key.kind != PART_OTHERS ? child : NULL;
}
