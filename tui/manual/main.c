/* write-manual man|bash|zsh, run by the build. */
#include <stdlib.h>
#include <string.h>

#include "tui/manual/manual.h"

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "man") == 0)
        manual_write_man_page(stdout);
    else if (argc == 2 && strcmp(argv[1], "bash") == 0)
        manual_write_bash_completion(stdout);
    else if (argc == 2 && strcmp(argv[1], "zsh") == 0)
        manual_write_zsh_completion(stdout);
    else
        return EXIT_FAILURE;
    return fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
