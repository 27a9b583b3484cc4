/* Writes the files that are installed beside the program, from the same descriptors that drive it. */
#pragma once

#include <stdio.h>

void manual_write_man_page(FILE *out);
void manual_write_bash_completion(FILE *out);
void manual_write_zsh_completion(FILE *out);
