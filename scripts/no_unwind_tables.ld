/* Nothing in the static binary unwinds the stack, and the tables for that are a twelfth of its size. */
SECTIONS { /DISCARD/ : { *(.eh_frame .gcc_except_table) } } INSERT AFTER .rodata;
