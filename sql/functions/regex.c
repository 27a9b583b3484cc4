#include "sql/functions/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "model/memory.h"

struct regex {
    pcre2_code *code;
    pcre2_match_data *match;
    bool has_group; /* in the latest match */
};

struct regex *regex_new(struct bytes pattern, const char *flags, struct error *err)
{
    uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF;
    PCRE2_UCHAR message[128];
    PCRE2_SIZE offset;
    int problem;

    for (; *flags; flags++) {
        if (*flags != 'i' && *flags != 'c') {
            error_set(err, ERROR_SQL, -1, "the flags of a regular expression are i and c, not '%s'", flags);
            return NULL;
        }
        options = *flags == 'i' ? options | PCRE2_CASELESS : options & ~PCRE2_CASELESS;
    }
    pcre2_code *code = pcre2_compile(pattern.data, pattern.size, options, &problem, &offset, NULL);

    if (!code) {
        pcre2_get_error_message(problem, message, sizeof message);
        error_set(err, ERROR_SQL, -1, "bad regular expression '%.*s': %s", BYTES_PRINTF(pattern), message);
        return NULL;
    }
    struct regex *regex = memory_zeroed(1, sizeof *regex);

    regex->code = code;
    regex->match = memory_checked(pcre2_match_data_create_from_pattern(code, NULL));
    return regex;
}

void regex_free(struct regex *regex)
{
    if (!regex)
        return;
    pcre2_match_data_free(regex->match);
    pcre2_code_free(regex->code);
    free(regex);
}

enum regex_outcome regex_match(struct regex *regex, struct bytes text)
{
    const int groups = pcre2_match(regex->code, text.data, text.size, 0, 0, regex->match, NULL);

    regex->has_group = groups > 1 && pcre2_get_ovector_pointer(regex->match)[2] != PCRE2_UNSET;
    return groups >= 0 ? REGEX_MATCH : groups == PCRE2_ERROR_NOMATCH ? REGEX_NO_MATCH : REGEX_TOO_COMPLEX;
}

struct bytes regex_capture(const struct regex *regex, struct bytes text)
{
    const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(regex->match) + (regex->has_group ? 2 : 0);

    return bytes_drop(bytes_take(text, ends[1]), ends[0]);
}
