#include "importers/common/kernel/task_state.h"

#include "importers/common/tracefs/scan.h"

#define VERSION(major, minor) ((major)*1000 + (minor))

struct state_bits state_bits_of_letters(struct bytes letters, uint64_t preempted)
{
    struct state_bits bits = {.preempted = preempted};

    for (size_t i = 0; i < MIN_OF(letters.size, sizeof bits.letters - 1); i++)
        bits.letters[i] = (char)letters.data[i];
    return bits;
}

struct state_bits state_bits_of_release(struct bytes release)
{
    static const struct {
        uint64_t since;
        struct state_bits bits;
    } layouts[] = {
        {VERSION(4, 14), {"SDTtXZPI", 0x100, false}},   {VERSION(4, 8), {"SDTtXZxKWPN", 0x1000, false}},
        {VERSION(4, 2), {"SDTtXZxKWPN", 0x800, false}}, {VERSION(3, 9), {"SDTtXZxKWP", 0x400, false}},
        {VERSION(0, 0), {"SDTtXZxKW", 0x200, false}},
    };
    uint64_t major;
    uint64_t minor;
    size_t i = 0;

    if (!scan_decimal(&release, &major) || !scan_byte(&release, '.') || !scan_decimal(&release, &minor))
        return (struct state_bits){"SDTtXZxKWPN", 0x100 | 0x400 | 0x800 | 0x1000, true};
    while (VERSION(major, minor) < layouts[i].since)
        i++;
    return layouts[i].bits;
}

struct state_name state_name_of_number(const struct state_bits *bits, uint64_t state)
{
    char printed[sizeof bits->letters];
    size_t size = 0;

    if ((state & (state - 1)) == 0 && (state & ~bits->preempted) == 0)
        return state ? (struct state_name){"R+"} : (struct state_name){"R"};
    for (size_t i = 0; bits->letters[i]; i++, state >>= 1)
        if (state & 1)
            printed[size++] = bits->letters[i];
    /* Since 4.14 the kernel reports one bit at a time, and the one that was K means idle. */
    if (bits->is_guess && size == 1 && printed[0] == 'K')
        return (struct state_name){"I"};
    return state_name_of_text(bytes_of(printed, size));
}

struct state_name state_name_of_text(struct bytes printed)
{
    static const char in_order[] = "SDTtXZPxKWNI";
    struct state_name name = {""};
    size_t size = 0;

    if (text_starts(printed, "R"))
        return text_is(printed, "R+") ? (struct state_name){"R+"} : (struct state_name){"R"};
    for (size_t i = 0; i < printed.size; i++)
        if (printed.data[i] != '|' && !memchr(in_order, printed.data[i], sizeof in_order - 1))
            return name;
    for (const char *letter = in_order; *letter && printed.size; letter++)
        if (memchr(printed.data, *letter, printed.size))
            name.text[size++] = *letter;
    /* Uninterruptible, yet not counted as load: how kernels before 4.14 say idle. */
    return strcmp(name.text, "DN") == 0 ? (struct state_name){"I"} : name;
}
