/* Tracks and their events stay if the target both wrote them and is what they are about, as far as the trace
 * tells either. It must tell at least one. */
#include "importers/allowed_track.pb-c.h"
#include "importers/redact/rewrite.h"

enum {
    EVENT_LEGACY = 6,
    EVENT_TRACK_UUID = 11,
    LEGACY_PID_OVERRIDE = 18
};

static const struct sequence_survey *surveyed_sequence(const struct rewrite *rewrite)
{
    return &rewrite->survey->sequences.items[rewrite->packet->sequence];
}

int32_t rewrite_writer(const struct rewrite *rewrite)
{
    const struct sequence_survey *sequence = surveyed_sequence(rewrite);
    const int32_t usual = sequence->trusted_pid ? sequence->trusted_pid : sequence->described_pid;

    if (rewrite->packet->trusted_pid)
        return rewrite->packet->trusted_pid;
    return usual == PID_DISPUTED ? 0 : usual;
}

/* A packet without a time was written while its sequence was, which narrows it down if one process wrote
 * that. */
static struct period time_of_writing(const struct rewrite *rewrite)
{
    const struct sequence_survey *sequence = surveyed_sequence(rewrite);

    if (rewrite->packet->has_ts)
        return (struct period){rewrite->packet->ts, rewrite->packet->ts};
    if (sequence->has_times && sequence->trusted_pid > 0)
        return (struct period){sequence->first_ts, sequence->last_ts};
    return (struct period){TIME_BEFORE_ALL, TIME_AFTER_ALL};
}

static bool is_target(const struct rewrite *rewrite, int32_t pid)
{
    return ownership_during(rewrite->ownership, pid, time_of_writing(rewrite)) != STANDING_STRANGER;
}

/* `subject` is 0 for what belongs to no process. */
static bool may_stay(const struct rewrite *rewrite, int32_t subject)
{
    const int32_t writer = rewrite_writer(rewrite);

    if (writer && !is_target(rewrite, writer))
        return false;
    if (!subject)
        return writer != 0;
    return is_target(rewrite, (int32_t)processes_root_id(rewrite->survey->processes,
                                                         rewrite->packet->trusted_pid, subject));
}

static int32_t subject_of_track(const struct rewrite *rewrite, uint64_t uuid)
{
    const int32_t pid = survey_track_pid(rewrite->survey, uuid);

    /* Writers that know nothing of each other may pick the same uuid, each for a track of its own. */
    return pid == PID_DISPUTED && rewrite->packet->trusted_pid ? 0 : pid;
}

bool rewrite_descriptor(struct rewrite *rewrite, const struct wire_field *field)
{
    const ProtobufCMessageDescriptor *list = &allowed__track_descriptor__descriptor;
    int32_t subject = descriptor_pid(field, NULL);
    struct fields fields;

    if (field->number == PACKET_THREAD_DESCRIPTOR) {
        list = &allowed__thread_descriptor__descriptor;
        rewrite->sequence->thread_pid = subject;
    } else if (field->number == PACKET_PROCESS_DESCRIPTOR) {
        list = &allowed__process_descriptor__descriptor;
    } else if (!subject && rewrite_read(rewrite, &fields, field->bytes)) {
        const uint64_t parent = fields_number(&fields, DESCRIPTOR_PARENT_UUID);
        subject = subject_of_track(rewrite, parent ? parent : fields_number(&fields, DESCRIPTOR_UUID));
    }
    if (!may_stay(rewrite, subject))
        return false;
    filter_message(&rewrite->filter, list, field);
    return true;
}

bool rewrite_track_event(struct rewrite *rewrite, const struct wire_field *field)
{
    struct fields event, legacy;

    if (!rewrite_read(rewrite, &event, field->bytes) ||
        !rewrite_read(rewrite, &legacy, fields_bytes(&event, EVENT_LEGACY)))
        return false;
    const uint64_t track = fields_have_number(&event, EVENT_TRACK_UUID)
                               ? fields_number(&event, EVENT_TRACK_UUID)
                               : rewrite->packet->default_track;
    const int32_t subject = track ? subject_of_track(rewrite, track) : rewrite->sequence->thread_pid;
    const int32_t overriding_pid = fields_id(&legacy, LEGACY_PID_OVERRIDE);

    if (!may_stay(rewrite, overriding_pid > 0 ? overriding_pid : subject))
        return false;
    rewrite->filter.notes_references = true;
    filter_message(&rewrite->filter, &allowed__track_event__descriptor, field);
    rewrite->filter.notes_references = false;
    return true;
}
