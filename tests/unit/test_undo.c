/* Undo, held against a replay of history from nothing. SWARD_LONG=N tries N times as many seeds. */
#include "level/internal.h"
#include "level/undo.h"
#include "unit/random_edits.h"
#include "unit/studio.h"

#include <stdio.h>

#define ARTISTS 3
#define MOST_EDITS 4096

typedef struct artist {
    struct chronicle *chronicle;
    provenance provenance;
    uint64_t stroke; /* the action that is open; or 0 */
    sward_brush brush;
    double pen[2];
    bool in_yard;
} artist;

/* The test's own record. Edits and actions are by sequence, and an undo is an empty edit. */
typedef struct chronicle {
    studio studio;
    editor editor;
    level *start;
    buffer edits[MOST_EDITS];
    uint64_t actions[MOST_EDITS];
    bool undone[MOST_EDITS];

    artist artists[ARTISTS];
    size_t waiting, toggles;
    sward_error refusal; /* the last */

    /* By the number of their submission. */
    buffer queued[MOST_EDITS];
    uint64_t groups[MOST_EDITS], group_actions[MOST_EDITS];
    size_t submitted;
} chronicle;

static void on_report(editor *editor, const edit_report *report)
{
    chronicle *chronicle = CONTAINER_OF(editor, struct chronicle, editor);
    const uint64_t ticket = report->batch;
    chronicle->waiting -= report->stage != EDIT_APPLIED;
    if (report->stage == EDIT_FAILED)
        buffer_free(&chronicle->queued[ticket]);
    if (report->stage != EDIT_APPLIED)
        return;
    uint64_t *begun = &chronicle->group_actions[chronicle->groups[ticket]];
    *begun = *begun ? *begun : report->sequence;
    chronicle->edits[report->sequence] = chronicle->queued[ticket];
    chronicle->actions[report->sequence] = *begun;
}

/* `group` is the same for the parts of one stroke; 0 for an edit that is an action by itself. */
static void act(artist *artist, buffer *edit, uint64_t group, const char *command)
{
    chronicle *chronicle = artist->chronicle;
    provenance by = artist->provenance;
    by.batch = ++chronicle->submitted;
    by.source = *command ? EDIT_FROM_DAEMON : EDIT_FROM_ARTIST;
    snprintf(by.action, sizeof by.action, "%s", command);
    chronicle->queued[by.batch] = *edit;
    chronicle->groups[by.batch] = group ? group : by.batch;
    chronicle->waiting++;
    live_level_submit(chronicle->studio.room->live, &chronicle->editor, &by, buffer_span(edit));
    *edit = (buffer){0};
}

static void on_toggled(void *context, const action *action, uint64_t sequence, const sward_error *error)
{
    (void)sequence;
    chronicle *chronicle = context;
    chronicle->waiting--;
    chronicle->refusal = error ? *error : (sward_error){0};
    if (error && error->status != SWARD_NOT_FOUND && error->status != SWARD_CONFLICT &&
        error->status != SWARD_TOO_LARGE)
        fail_msg("%s", error->message);
    if (error)
        return;
    chronicle->undone[action->sequence] = !action->undone;
    chronicle->toggles++;
}

static void ask_to_toggle(artist *artist, bool redo, uint64_t action)
{
    undo_request request = {artist->provenance, redo, action, on_toggled, artist->chronicle};
    snprintf(request.provenance.action, sizeof request.provenance.action, redo ? "redo" : "undo");
    artist->chronicle->waiting++;
    live_level_undo(artist->chronicle->studio.room->live, &request);
}

static void settle(chronicle *chronicle)
{
    run_out(&chronicle->studio);
    assert_int_equal(chronicle->waiting, 0);
}

static void assert_equals_replay(chronicle *chronicle)
{
    settle(chronicle);
    const live_level *live = chronicle->studio.room->live;
    level *replayed = level_retain(chronicle->start);
    sward_error error;
    for (uint64_t i = 3; i <= live->sequence; i++)
        if (!chronicle->undone[chronicle->actions[i]])
            must(edit_advance(&replayed, buffer_span(&chronicle->edits[i]), EDIT_FROM_DAEMON, &error),
                 &error);
    assert_levels_alike(live->current, replayed);
    level_release(chronicle->studio.oracle.level);
    chronicle->studio.oracle.level = replayed;
}

static chronicle *chronicle_start(void)
{
    chronicle *made = calloc(1, sizeof *made);
    assert_non_null(made);
    studio_start(&made->studio, 1, 0);
    studio_add_yard(&made->studio);
    made->editor.report = on_report;
    made->start = level_retain(made->studio.oracle.level);
    for (int i = 0; i < ARTISTS; i++) {
        made->artists[i] = (artist){.chronicle = made, .provenance.source = EDIT_FROM_DAEMON};
        snprintf(made->artists[i].provenance.author, NAME_SIZE, "artist %d", i);
    }
    settle(made);
    return made;
}

static void chronicle_end(chronicle *chronicle)
{
    level_release(chronicle->start);
    for (size_t i = 0; i < MOST_EDITS; i++)
        buffer_free(&chronicle->edits[i]);
    assert_stored_whole(&chronicle->studio);
    studio_end(&chronicle->studio);
    free(chronicle);
}

static void draw(artist *artist, double x, double z, bool ends)
{
    buffer edit = {0};
    const bool begins = !artist->stroke;
    artist->stroke = begins ? artist->chronicle->submitted + 1 : artist->stroke;
    const double points[] = {artist->pen[0], artist->pen[1], x, z};
    if (artist->in_yard)
        put_spheres(&edit, YARD, artist->stroke, artist->brush, (const double[]){x, 4, z}, 1, ends);
    else
        put_stroke(&edit, GROUND, artist->stroke, artist->brush, points + (begins ? 2 : 0), begins ? 1 : 2,
                   ends);
    act(artist, &edit, artist->stroke, "");
    artist->pen[0] = x;
    artist->pen[1] = z;
    artist->stroke = ends ? 0 : artist->stroke;
}

static void draw_at_random(artist *artist, dice *dice)
{
    if (!artist->stroke) {
        artist->brush = random_brush(dice);
        artist->brush.radius_m += 0.5F;
        artist->pen[0] = roll_between(dice, 0, 50);
        artist->pen[1] = roll_between(dice, 0, 40);
        artist->in_yard = roll(dice, 3) == 0;
    }
    if (artist->in_yard) {
        double at[3];
        somewhere_in_yard(dice, at);
        draw(artist, at[0], at[2], roll(dice, 4) == 0);
        return;
    }
    const double x = fmin(50, fabs(artist->pen[0] + roll_between(dice, -4, 4)));
    const double z = fmin(40, fabs(artist->pen[1] + roll_between(dice, -4, 4)));
    draw(artist, x, z, roll(dice, 4) == 0);
}

static void command_at_random(artist *artist, dice *dice)
{
    buffer edit = {0};
    const uint32_t volume = 500 + roll(dice, 3);
    const uint32_t choice = roll(dice, 8);
    if (choice < 2)
        edit_put_create(&edit, ENTITY_VOLUME, volume, "");
    if (choice < 5)
        edit_put_set(&edit, ENTITY_VOLUME, volume, roll(dice, 2) ? "density" : "dryness",
                     VALUE(roll(dice, 3) / 2.0));
    else if (choice == 5)
        edit_put_remove(&edit, ENTITY_VOLUME, volume);
    else
        edit_put_set(&edit, ENTITY_SURFACE, GROUND, roll(dice, 2) ? "density" : "wind-speed",
                     VALUE(1 + roll(dice, 3)));
    act(artist, &edit, 0, "command");
}

/* By one who never undoes: paint stays on a mesh when its move is undone, where a replay would put it
 * elsewhere. */
static void rebuild_at_random(chronicle *chronicle, dice *dice)
{
    artist mason = {.chronicle = chronicle, .provenance = {.author = "mason"}};
    buffer edit = {0};
    const level *now = chronicle->studio.room->live->current;
    /* A replay may lack the strokes that made the maps which this clears. */
    for (sward_channel channel = 0; channel < PAINTED_CHANNELS; channel++)
        if (layer_exists(&level_surface(now, YARD)->channels[channel]))
            edit_put_map(&edit, YARD, channel, level_surface(now, YARD)->channels[channel].shape);
    put_random_mesh_edit(&edit, now, chronicle->start, dice);
    act(&mason, &edit, 0, "command");
}

static void write_at_random(artist *artist, dice *dice)
{
    buffer edit = {0};
    const int32_t at = (int32_t)roll(dice, 45);
    const texel_rect texels = {at, at, at + 20, at + 20};
    const bool heights = roll(dice, 3) == 0;
    memset(edit_put_texels(&edit, GROUND, heights ? SWARD_CHANNEL_TERRAIN : roll(dice, CONTROL_CHANNELS),
                           texels, heights ? SAMPLE_U16 : SAMPLE_U8),
           (int)roll(dice, 256), rect_area(texels) * (heights ? 2 : 1));
    act(artist, &edit, 0, "");
}

static void do_something(artist *artist, dice *dice)
{
    const uint32_t choice = roll(dice, 20);
    if (artist->stroke || choice < 9)
        draw_at_random(artist, dice);
    else if (choice < 11)
        command_at_random(artist, dice);
    else if (choice < 12)
        write_at_random(artist, dice);
    else
        ask_to_toggle(artist, choice >= 17, 0);
}

TEST(undo_and_redo_equal_a_replay_without_what_is_undone_while_others_paint_and_across_restarts)
{
    const char *longer = getenv("SWARD_LONG");
    const int seeds = 2 * (longer ? (int)strtol(longer, NULL, 10) : 1);
    for (int seed = 0; seed < seeds; seed++) {
        chronicle *chronicle = chronicle_start();
        dice dice = {900 + (uint64_t)seed};
        for (int round = 0; round < 1200; round++) {
            do_something(&chronicle->artists[roll(&dice, ARTISTS)], &dice);
            if (roll(&dice, 20) == 0)
                rebuild_at_random(chronicle, &dice);
            if (roll(&dice, 3))
                run_once(&chronicle->studio);
            if (round % 100 == 99)
                assert_equals_replay(chronicle);
            if (round % 400 == 199) {
                close_daemon(&chronicle->studio, roll(&dice, 2));
                open_daemon(&chronicle->studio, 1, 0);
            }
        }
        assert_between(chronicle->toggles, 60, 1200);
        assert_equals_oracle(&chronicle->studio, &chronicle->studio.clients[0]);
        chronicle_end(chronicle);
    }
}

static uint64_t dab(artist *artist, float value, double x)
{
    artist->brush = brush_for(SWARD_CHANNEL_DENSITY, value, 3);
    artist->brush.strength = 0.5F;
    draw(artist, x, 20, true);
    settle(artist->chronicle);
    return artist->chronicle->studio.room->live->sequence;
}

TEST(an_undo_allows_for_earlier_strokes_that_were_undone_since_its_checkpoint)
{
    chronicle *chronicle = chronicle_start();
    artist *ana = &chronicle->artists[0], *bob = &chronicle->artists[1];
    dab(ana, 0, 20);
    close_daemon(&chronicle->studio, true);
    open_daemon(&chronicle->studio, 1, 0);
    dab(bob, 0.3F, 21);
    ask_to_toggle(ana, false, 0);
    ask_to_toggle(bob, false, 0);
    assert_equals_replay(chronicle);
    assert_int_equal(chronicle->toggles, 2);
    assert_false(layer_exists(&level_surface(chronicle->studio.room->live->current, GROUND)->channels[0]));
    chronicle_end(chronicle);
}

TEST(undoing_a_stroke_that_is_still_open_ends_it_first)
{
    chronicle *chronicle = chronicle_start();
    artist *ana = &chronicle->artists[0];
    ana->brush = brush_for(SWARD_CHANNEL_HEIGHT, 2, 3);
    draw(ana, 10, 10, false);
    ask_to_toggle(ana, false, 0);
    assert_equals_replay(chronicle);
    assert_int_equal(chronicle->toggles, 1);
    assert_int_equal(stored_number(&chronicle->studio, "SELECT count(stroke) FROM actions"), 0);
    chronicle_end(chronicle);
}

TEST(compaction_bounds_the_journal_and_the_tiles_and_keeps_the_stated_depth)
{
    chronicle *chronicle = chronicle_start();
    studio *studio = &chronicle->studio;
    artist *ana = &chronicle->artists[0];
    close_daemon(studio, true);
    studio->history_depth = 300;
    open_daemon(studio, 1, 0);
    dice dice = {7};

    uint64_t last = 0;
    for (int i = 0; i < 1200; i++) {
        last = dab(ana, (float)roll_between(&dice, 0, 1), roll_between(&dice, 0, 50));
        if (i % 20 == 0)
            checkpoint_now(studio->room->live);
    }
    assert_between(assert_stored_whole(studio), 300, 360);
    assert_between(stored_number(studio, "SELECT count(*) FROM tiles"), 1, 280);
    assert_int_equal(stored_number(studio, "SELECT count(*) FROM actions"), last);

    ask_to_toggle(ana, false, last - 299);
    assert_equals_replay(chronicle);
    assert_int_equal(chronicle->toggles, 1);
    ask_to_toggle(ana, false, 100);
    settle(chronicle);
    assert_mentions(chronicle->refusal, "further back than history reaches");
    chronicle_end(chronicle);
}

TEST(an_old_undo_does_not_put_the_actions_in_its_place_out_of_reach)
{
    chronicle *chronicle = chronicle_start();
    artist *ana = &chronicle->artists[0], *bob = &chronicle->artists[1], *cy = &chronicle->artists[2];
    chronicle->studio.rooms.services.history_depth = 40;
    chronicle->studio.room->live->compaction.actions_until_due = 0;
    dab(bob, 0, 5);
    for (int i = 0; i < 60; i++) {
        dab(i == 30 ? ana : cy, 0.5F, i == 30 ? 5 : 45);
        checkpoint_now(chronicle->studio.room->live);
        if (i == 35)
            ask_to_toggle(bob, false, 0);
    }
    ask_to_toggle(ana, false, 0);
    assert_equals_replay(chronicle);
    assert_int_equal(chronicle->toggles, 2);
    chronicle_end(chronicle);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            undo_and_redo_equal_a_replay_without_what_is_undone_while_others_paint_and_across_restarts),
        cmocka_unit_test(an_undo_allows_for_earlier_strokes_that_were_undone_since_its_checkpoint),
        cmocka_unit_test(undoing_a_stroke_that_is_still_open_ends_it_first),
        cmocka_unit_test(an_old_undo_does_not_put_the_actions_in_its_place_out_of_reach),
        cmocka_unit_test(compaction_bounds_the_journal_and_the_tiles_and_keeps_the_stated_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
