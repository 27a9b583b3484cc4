#include "importers/perf/samples.h"

enum {
    TYPE_TRACEPOINT = 2,
    SLOT_SIZE = 8,
    OLDEST_ATTRIBUTE_SIZE = 64,
    SAMPLE_ID_ALL_BIT = 18
};

enum {
    SAMPLE_IP = 1 << 0,
    SAMPLE_TID = 1 << 1,
    SAMPLE_TIME = 1 << 2,
    SAMPLE_ADDRESS = 1 << 3,
    SAMPLE_READ = 1 << 4,
    SAMPLE_CALL_CHAIN = 1 << 5,
    SAMPLE_ID = 1 << 6,
    SAMPLE_CPU = 1 << 7,
    SAMPLE_PERIOD = 1 << 8,
    SAMPLE_STREAM_ID = 1 << 9,
    SAMPLE_RAW = 1 << 10,
    SAMPLE_IDENTIFIER = 1 << 16,
    SAMPLE_IN_TRAILER =
        SAMPLE_TID | SAMPLE_TIME | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_IDENTIFIER,
};

enum {
    READ_TIMES = 1 << 0 | 1 << 1,
    READ_ID = 1 << 2,
    READ_GROUP = 1 << 3,
    READ_LOST = 1 << 4
};

struct attribute attribute_take(struct binary *in)
{
    struct binary fields = *in;
    struct attribute attribute = {.is_tracepoint = binary_number(&fields, 4) == TYPE_TRACEPOINT};
    const uint64_t size = binary_number(&fields, 4);

    attribute.config = binary_number(&fields, 8);
    binary_number(&fields, 8); /* the period */
    attribute.sample_type = binary_number(&fields, 8);
    attribute.read_format = binary_number(&fields, 8);
    /* These are C bit fields, which a big-endian machine fills from the top. */
    attribute.ends_records_with_id =
        binary_number(&fields, 8) >> (in->is_big_endian ? 63 - SAMPLE_ID_ALL_BIT : SAMPLE_ID_ALL_BIT) & 1;
    binary_bytes(in, MAX_OF(size, OLDEST_ATTRIBUTE_SIZE));
    return attribute;
}

void attributes_add(struct attributes *attributes, struct attribute attribute, struct binary ids)
{
    while (ids.rest.size >= SLOT_SIZE)
        *map_slot(&attributes->place_of_id, MAP_KEY(binary_number(&ids, SLOT_SIZE), 0)) =
            attributes->all.count;
    vector_push(&attributes->all, attribute);
}

void attributes_free(struct attributes *attributes)
{
    vector_free(&attributes->all);
    map_free(&attributes->place_of_id);
}

/* Most parts of a sample are one slot, which is there if its bit is set. */
static size_t size_of_slots(uint64_t bits)
{
    size_t size = 0;

    for (; bits; bits &= bits - 1)
        size += SLOT_SIZE;
    return size;
}

/* perf keeps the id at one place in the samples of all attributes. It gives the id 0 to records of its own.
 */
static const struct attribute *attribute_at(const struct attributes *attributes, struct binary body,
                                            size_t offset)
{
    const struct attribute *first = attributes->all.items;

    if (attributes->all.count == 1 || !(first->sample_type & (SAMPLE_IDENTIFIER | SAMPLE_ID)))
        return first;
    binary_bytes(&body, offset);
    const uint64_t id = binary_number(&body, SLOT_SIZE);
    const uint64_t *place = map_find(&attributes->place_of_id, MAP_KEY(id, 0));

    return place ? &first[*place] : id == 0 ? first : NULL;
}

static void take_place_and_time(struct binary *in, uint64_t type, struct sample *sample)
{
    *sample =
        (struct sample){.pid = -1, .tid = -1, .has_time = type & SAMPLE_TIME, .has_cpu = type & SAMPLE_CPU};
    if (type & SAMPLE_TID) {
        sample->pid = (int32_t)binary_number(in, 4);
        sample->tid = (int32_t)binary_number(in, 4);
    }
    if (sample->has_time)
        sample->ts = (int64_t)binary_number(in, SLOT_SIZE);
    binary_bytes(in, size_of_slots(type & (SAMPLE_ADDRESS | SAMPLE_ID | SAMPLE_STREAM_ID)));
    if (sample->has_cpu) {
        sample->cpu = (uint32_t)binary_number(in, 4);
        binary_number(in, 4);
    }
}

static uint64_t take_count(struct binary *in)
{
    const uint64_t count = binary_number(in, SLOT_SIZE);
    return MIN_OF(count, UINT32_MAX);
}

static void skip_counter_readings(struct binary *in, uint64_t format)
{
    const uint64_t count = format & READ_GROUP ? take_count(in) : 1;

    binary_bytes(in, size_of_slots(format & READ_TIMES) +
                         count * (SLOT_SIZE + size_of_slots(format & (READ_ID | READ_LOST))));
}

bool sample_parse(const struct attributes *attributes, struct binary body, struct sample *sample)
{
    if (attributes->all.count == 0)
        return false;
    const uint64_t usual = attributes->all.items[0].sample_type;
    const struct attribute *attribute =
        attribute_at(attributes, body,
                     usual & SAMPLE_IDENTIFIER
                         ? 0
                         : size_of_slots(usual & (SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDRESS)));

    if (!attribute)
        return false;
    const uint64_t type = attribute->sample_type;

    binary_bytes(&body, size_of_slots(type & (SAMPLE_IDENTIFIER | SAMPLE_IP)));
    take_place_and_time(&body, type, sample);
    binary_bytes(&body, size_of_slots(type & SAMPLE_PERIOD));
    if (type & SAMPLE_READ)
        skip_counter_readings(&body, attribute->read_format);
    if (type & SAMPLE_CALL_CHAIN)
        binary_bytes(&body, take_count(&body) * SLOT_SIZE);
    if (type & SAMPLE_RAW && attribute->is_tracepoint)
        sample->raw = binary_sized(&body, 4);
    return !body.ran_out;
}

struct sample sample_parse_trailer(const struct attributes *attributes, struct binary body)
{
    struct sample sample = {.pid = -1, .tid = -1};

    if (attributes->all.count == 0 || !attributes->all.items[0].ends_records_with_id)
        return sample;
    const uint64_t usual = attributes->all.items[0].sample_type;
    const size_t after_id =
        usual & SAMPLE_IDENTIFIER ? 0 : size_of_slots(usual & (SAMPLE_STREAM_ID | SAMPLE_CPU));
    const struct attribute *attribute = attribute_at(attributes, body, body.rest.size - after_id - SLOT_SIZE);
    const uint64_t type = attribute ? attribute->sample_type & SAMPLE_IN_TRAILER : 0;

    if (size_of_slots(type) <= body.rest.size) {
        binary_bytes(&body, body.rest.size - size_of_slots(type));
        take_place_and_time(&body, type, &sample);
    }
    return sample;
}
