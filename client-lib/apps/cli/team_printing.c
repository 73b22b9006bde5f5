#include "apps/cli/team.h"

#include "apps/cli/when.h"
#include "model/world.h"

#include <string.h>

static void print_region(const char *before, const json_t *object)
{
    double at[4];
    if (json_to_numbers(json_object_get(object, "region"), "", 4, at, NULL) != SWARD_OK)
        return;
    if (at[2] > WORLD_REACH_M)
        printf("%sthe whole level", before);
    else
        printf("%s%.10g,%.10g,%.10g,%.10g", before, at[0], at[1], at[2], at[3]);
}

static void print_deed(const json_t *action)
{
    fputs(text_at(action, "what"), stdout);
    if (number_at(action, "target") > 0)
        printf(" %.0f", number_at(action, "target"));
    else if (*text_at(action, "subject"))
        printf(" \"%s\"", text_at(action, "subject"));
    print_region(" in ", action);
}

void print_toggle(const invocation *call)
{
    printf("%s %.0f: ", json_is_true(json_object_get(call->reply, "undone")) ? "undid" : "redid",
           number_at(call->reply, "action"));
    print_deed(call->reply);
    putchar('\n');
}

static int widest(const json_t *objects, const char *key)
{
    size_t width = 0;
    for (size_t i = 0; i < json_array_size(objects); i++) {
        const size_t length = strlen(text_at(json_array_get(objects, i), key));
        width = length > width ? length : width;
    }
    return (int)width;
}

/* Oldest first, so that the newest is next to the prompt. */
void print_history(const invocation *call)
{
    const json_t *actions = json_object_get(call->reply, "actions");
    const int width = widest(actions, "artist");
    for (size_t i = json_array_size(actions); i-- > 0;) {
        const json_t *action = json_array_get(actions, i);
        printf("%8.0f  %s  %-*s  ", number_at(action, "action"),
               time_in_words(number_at(action, "time")).text, width, text_at(action, "artist"));
        print_deed(action);
        puts(json_is_true(json_object_get(action, "undone")) ? "  (undone)"
             : json_is_true(json_object_get(action, "open")) ? "  (open)"
                                                             : "");
    }
}

void print_snapshot(const invocation *call)
{
    printf("kept %s as of edit %.0f as \"%s\"\n", call->level, number_at(call->reply, "sequence"),
           text_at(call->reply, "name"));
}

void print_snapshots(const invocation *call)
{
    const json_t *snapshots = json_object_get(call->reply, "snapshots");
    if (json_array_size(snapshots) == 0)
        puts("there are no snapshots");
    for (size_t i = 0; i < json_array_size(snapshots); i++) {
        const json_t *each = json_array_get(snapshots, i);
        printf("%-*s  %s  edit %.0f, by %s\n", widest(snapshots, "name"), text_at(each, "name"),
               time_in_words(number_at(each, "time")).text, number_at(each, "sequence"),
               text_at(each, "artist"));
    }
}

void print_restored(const invocation *call)
{
    printf("restored \"%s\" as action %.0f, which you can undo\n", text_at(call->reply, "restored"),
           number_at(call->reply, "sequence"));
}

void print_removed(const invocation *call)
{
    printf("removed \"%s\"\n", text_at(call->reply, "removed"));
}

static void print_one_lock(const char *before, const json_t *lock)
{
    printf("%slock %.0f: %s", before, number_at(lock, "id"), text_at(lock, "artist"));
    print_region(", on ", lock);
    printf(", until %s\n", time_in_words(number_at(lock, "until")).text);
}

static void print_each_lock(const char *before, const json_t *reply)
{
    const json_t *locks = json_object_get(reply, "locks");
    if (json_array_size(locks) == 0)
        puts("nothing is locked");
    for (size_t i = 0; i < json_array_size(locks); i++)
        print_one_lock(before, json_array_get(locks, i));
}

void print_lock(const invocation *call)
{
    print_one_lock("", call->reply);
}

void print_locks(const invocation *call)
{
    print_each_lock("", call->reply);
}

void print_unlocked(const invocation *call)
{
    print_each_lock("removed ", call->reply);
}

static void print_place(const char *what, const json_t *place)
{
    double at[3];
    if (json_to_numbers(json_object_get(place, "at"), "", 3, at, NULL) == SWARD_OK)
        printf(", %s at %.1f,%.1f", what, at[0], at[2]);
}

void print_artists(const invocation *call)
{
    const json_t *artists = json_object_get(call->reply, "artists");
    if (json_array_size(artists) == 0)
        puts("nobody is connected");
    for (size_t i = 0; i < json_array_size(artists); i++) {
        const json_t *each = json_array_get(artists, i);
        printf("%-*s  %s", widest(artists, "name"), text_at(each, "name"), text_at(each, "role"));
        print_place(json_is_true(json_object_get(each, "painting")) ? "painting" : "pointing",
                    json_object_get(each, "brush"));
        print_place("walking", json_object_get(each, "body"));
        putchar('\n');
    }
}

/* Only the token goes to standard output, for a script to keep. */
void print_token(const invocation *call)
{
    fprintf(
        stderr,
        "%s has the role %s. The token is not shown again; pass it as --token or SWARD_TOKEN, or open\n%s\n",
        text_at(call->reply, "name"), text_at(call->reply, "role"), text_at(call->reply, "link"));
    puts(text_at(call->reply, "token"));
}

void print_tokens(const invocation *call)
{
    const json_t *tokens = json_object_get(call->reply, "tokens");
    if (json_array_size(tokens) == 0)
        puts("there are no tokens, so anybody on this machine may do anything");
    for (size_t i = 0; i < json_array_size(tokens); i++) {
        const json_t *each = json_array_get(tokens, i);
        const json_t *levels = json_object_get(each, "levels");
        printf("%-*s  %-7s  %s  %s", widest(tokens, "name"), text_at(each, "name"), text_at(each, "role"),
               time_in_words(number_at(each, "time")).text, json_array_size(levels) ? "" : "all levels");
        for (size_t j = 0; j < json_array_size(levels); j++)
            printf("%s%s", j ? ", " : "", json_string_value(json_array_get(levels, j)));
        putchar('\n');
    }
}

void print_revoked(const invocation *call)
{
    printf("revoked the token of %s\n", text_at(call->reply, "revoked"));
}
