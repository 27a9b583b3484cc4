#pragma once

#include "model/bytes.h"

/* The name of a system call, without "sys_", on a `machine` as uname gives it. Empty if it is not known. */
struct bytes syscall_name(struct bytes machine, uint64_t number);
