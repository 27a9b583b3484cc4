/* The state in which a thread leaves a CPU: from the kernel's bits or letters to "S", "R+", "DK" and so on.
 */
#pragma once

#include "model/bytes.h"

/* What the bits of sched_switch's prev_state mean. They have moved between kernel versions. */
struct state_bits {
    char letters[16];   /* of bit 0 and up; empty if the meaning is not known */
    uint64_t preempted; /* any of these bits, alone, stands for "R+" */
    bool is_guess;
};

struct state_name {
    char text[16]; /* empty for a state that is not valid */
};

struct state_bits state_bits_of_letters(struct bytes letters, uint64_t preempted);
/* `release` is as uname gives it. If it is no version, the result reads most states of all versions right. */
struct state_bits state_bits_of_release(struct bytes release);

struct state_name state_name_of_number(const struct state_bits *bits, uint64_t state);
/* As the kernel prints it, such as "D|K". */
struct state_name state_name_of_text(struct bytes printed);
