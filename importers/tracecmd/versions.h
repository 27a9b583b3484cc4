/* Each version has its own way to find the description, the options and the CPUs' pages. These fill them in,
 * starting from the end of the signature. */
#pragma once

#include "importers/tracecmd/file.h"

bool tracecmd_read_version_6(struct tracecmd_file *file, uint64_t offset, struct error *err);
bool tracecmd_read_version_7(struct tracecmd_file *file, uint64_t offset, struct error *err);
