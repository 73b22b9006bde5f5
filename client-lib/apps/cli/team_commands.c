/* The commands of `sward` for working together, with their flags and help. */
#include "apps/cli/cli.h"

const command team_commands[] = {{0}};
