/* The commands that list, tag and pin stored bakes. Private to commands/. */
#ifndef SWARD_COMMANDS_BAKE_NAMES_H
#define SWARD_COMMANDS_BAKE_NAMES_H

#include "commands/call.h"

call_step bake_list, bake_tag, bake_untag, bake_pin, bake_unpin;

#endif
