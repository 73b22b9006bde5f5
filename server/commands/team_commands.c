#include "commands/call.h"

const command team_commands[] = {{0}};
