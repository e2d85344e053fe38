/* hlspv takes the place of another compiler when it is run through a link with that compiler's
 * name. */
#pragma once

/* Returns the subcommand that a program's name implies, such as "as-dxc" for `bin/DXC.exe`, or null
 * for any other name. */
const char *subcommand_for_program(const char *path);
