/* Nothing in the static binary unwinds the stack, and the tables for that are a twelfth of its size. */
SECTIONS { /DISCARD/ : { EXCLUDE_FILE(*crtbeginT.o *crtend.o) *(.eh_frame .gcc_except_table) } } INSERT AFTER .rodata;
