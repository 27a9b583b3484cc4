#!/bin/sh
# Stands in for the program in a cross build.
exec "$EMULATOR" "$EMULATED" "$@"
