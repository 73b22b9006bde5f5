/* How the replies of the commands for working together are printed. */
#ifndef SWARD_CLI_TEAM_H
#define SWARD_CLI_TEAM_H

#include "apps/cli/cli.h"

reply_printer print_toggle, print_history, print_snapshot, print_snapshots, print_restored, print_removed;
reply_printer print_lock, print_locks, print_unlocked, print_artists, print_token, print_tokens,
    print_revoked;

#endif
