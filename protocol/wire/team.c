#include "wire/team.h"

#define REACH_M 1e7
#define MOST_SIZE_M 1e4

sward_status presence_check(const sward_presence *presence, sward_error *error)
{
    const double sizes[] = {presence->brush_radius_m, presence->body_radius_m, presence->body_height_m};
    for (int i = 0; i < 3; i++)
        if (!(__builtin_fabs(presence->brush_at[i]) <= REACH_M &&
              __builtin_fabs(presence->body_at[i]) <= REACH_M && sizes[i] >= 0 && sizes[i] <= MOST_SIZE_M))
            return failure(error, SWARD_INVALID,
                           "a brush or a body must be within %g m of the origin, and from 0 to %g m in size",
                           REACH_M, MOST_SIZE_M);
    if ((unsigned)presence->channel >= SWARD_CHANNEL_COUNT)
        return failure(error, SWARD_INVALID, "there is no channel %u", (unsigned)presence->channel);
    return SWARD_OK;
}

static void put_numbers(buffer *out, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_f64(out, numbers[i]);
}

static void take_numbers(reader *in, double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        numbers[i] = take_f64(in);
}

/* Each record is in a section, so that a later version can add to its end. */

void put_presence(buffer *out, const sward_presence *presence)
{
    const size_t section = section_open(out);
    put_numbers(out, presence->brush_at, 3);
    put_f64(out, presence->brush_radius_m);
    put_u8(out, (uint8_t)presence->channel);
    put_u8(out, presence->painting);
    put_numbers(out, presence->body_at, 3);
    put_f64(out, presence->body_radius_m);
    put_f64(out, presence->body_height_m);
    section_close(out, section);
}

sward_status take_presence(reader *in, sward_presence *presence, sward_error *error)
{
    reader body = reader_of(take_section(in));
    *presence = (sward_presence){.size = sizeof *presence};
    take_numbers(&body, presence->brush_at, 3);
    presence->brush_radius_m = take_f64(&body);
    presence->channel = take_u8(&body);
    presence->painting = take_u8(&body) != 0;
    take_numbers(&body, presence->body_at, 3);
    presence->body_radius_m = take_f64(&body);
    presence->body_height_m = take_f64(&body);
    return body.failed ? failure(error, SWARD_MALFORMED, "a presence is cut short")
                       : presence_check(presence, error);
}

void put_colleague(buffer *out, const colleague *colleague)
{
    put_u32(out, colleague->id);
    put_text(out, colleague->name);
    put_presence(out, &colleague->presence);
}

sward_status take_colleague(reader *in, colleague *colleague, sward_error *error)
{
    colleague->id = take_u32(in);
    take_text(in, colleague->name, sizeof colleague->name);
    TRY(take_presence(in, &colleague->presence, error));
    return name_check(colleague->name, "artist", error);
}

void put_lock(buffer *out, const lock *lock)
{
    const size_t section = section_open(out);
    put_u32(out, lock->id);
    put_text(out, lock->author);
    put_numbers(out, (const double[]){lock->region.x0, lock->region.z0, lock->region.x1, lock->region.z1}, 4);
    put_u64(out, (uint64_t)lock->until_ms);
    section_close(out, section);
}

sward_status take_lock(reader *in, lock *lock, sward_error *error)
{
    reader body = reader_of(take_section(in));
    double corners[4];
    lock->id = take_u32(&body);
    take_text(&body, lock->author, sizeof lock->author);
    take_numbers(&body, corners, 4);
    lock->region = (region){corners[0], corners[1], corners[2], corners[3]};
    lock->until_ms = (int64_t)take_u64(&body);
    return body.failed ? failure(error, SWARD_MALFORMED, "a lock is cut short")
                       : name_check(lock->author, "artist", error);
}
