/* The analysis behind the summary, `why` and the details pane. docs/triage.md describes it. */
#pragma once

#include "sql/package.h"

extern const struct sql_package triage_package;
