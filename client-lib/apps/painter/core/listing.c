/* What the panels show of a level. Its tables of fields become their forms. */
#include "apps/painter/core/json.h"
#include "apps/painter/core/painter.h"
#include "model/sector.h"
#include "model/volume.h"

static void put_field(buffer *out, const field *field)
{
    static const char *const types[] = {[FIELD_NUMBER] = "number",
                                        [FIELD_INTEGER] = "integer",
                                        [FIELD_SWITCH] = "switch",
                                        [FIELD_CHOICE] = "choice"};
    put_json_comma(out);
    put_format(out,
               "{\"name\":\"%s\",\"type\":\"%s\",\"count\":%u,\"low\":%.17g,\"high\":%.17g,\"optional\":%s,"
               "\"help\":",
               field->name, field->flags & FIELD_NAMES_PRESET ? "preset" : types[field->type], field->count,
               field->low, field->high, json_switch(field->flags & FIELD_OPTIONAL));
    put_json_string(out, field->help);
    put_format(out, ",\"choices\":[");
    for (const char *const *choice = field->choices; choice && *choice; choice++) {
        put_json_comma(out);
        put_json_string(out, *choice);
    }
    put_format(out, "]}");
}

const char *painter_fields(painter *painter, sward_kind kind)
{
    buffer *out = reply_begin(painter);
    put_u8(out, '[');
    for (const field *field = entity_classes[kind]->fields; field->name; field++)
        if (!(field->flags & FIELD_INTERNAL))
            put_field(out, field);
    put_u8(out, ']');
    return reply_end(painter);
}

/* Leaves the object open. */
static void put_named(buffer *out, uint32_t id, const char *name)
{
    put_json_comma(out);
    put_format(out, "{\"id\":%u,\"name\":", id);
    put_json_string(out, name);
}

const char *painter_names(painter *painter, sward_kind kind)
{
    buffer *out = reply_begin(painter);
    const catalog *catalog = painter->scene->level->catalogs[kind];
    put_u8(out, '[');
    for (size_t i = 0; i < catalog->count; i++) {
        put_named(out, catalog->entities[i]->id, catalog->entities[i]->name);
        put_u8(out, '}');
    }
    put_u8(out, ']');
    return reply_end(painter);
}

const char *painter_meshes(painter *painter, uint32_t sector)
{
    buffer *out = reply_begin(painter);
    const surface *surface = level_surface(painter->scene->level, sector);
    put_u8(out, '[');
    for (size_t i = 0; surface && surface_is_sector(surface) && i < surface->sector->count; i++) {
        const placed_mesh *placed = &surface->sector->meshes[i];
        sward_mesh facts = {.size = sizeof facts};
        sward_scene_mesh(painter->scene, placed->mesh->entity.id, &facts);
        put_named(out, placed->mesh->entity.id, placed->mesh->entity.name);
        put_format(out, ",\"paintable\":%s,\"triangles\":%u,\"area\":%.4g,\"size\":",
                   json_switch(placed->mesh->paintable), facts.triangle_count, facts.area_m2);
        double size_m[3];
        vector_store(between(vector_of(placed->own.low), vector_of(placed->own.high)), size_m);
        put_json_numbers(out, size_m, 3);
        put_format(out, ",\"texel\":%.3g,\"plot\":[%d,%d,%d,%d]", (double)mesh_header(placed->mesh)->texel_m,
                   placed->plot.x0, placed->plot.z0, placed->plot.x1, placed->plot.z1);
        put_u8(out, '}');
    }
    put_u8(out, ']');
    return reply_end(painter);
}

static void put_points(buffer *out, const entity *volume)
{
    const span points = entity_attachment(volume, VOLUME_POINTS);
    put_format(out, ",\"points\":");
    put_json_numbers(out, (const void *)points.data, points.size / sizeof(double));
}

/* Each species' id, and then its weight. */
static void put_shares(buffer *out, const preset *preset)
{
    size_t count;
    const preset_share *shares = preset_shares(preset, &count);
    put_format(out, ",\"species\":[");
    for (size_t i = 0; i < count; i++) {
        put_json_comma(out);
        put_format(out, "%u,%.10g", shares[i].species, (double)shares[i].weight / PRESET_WEIGHT_STEPS);
    }
    put_u8(out, ']');
}

/* A digest of each attachment, or 0, by which the page knows what there is and when it has changed. */
static void put_files(buffer *out, const entity *entity)
{
    put_format(out, ",\"files\":[");
    for (unsigned slot = 0; slot < COUNT_OF(entity->attachments); slot++) {
        const attachment *file = entity->attachments[slot];
        put_json_comma(out);
        put_format(out, "%u", file && file->size > 0 ? (uint32_t)file->hash.low | 1 : 0);
    }
    put_u8(out, ']');
}

const char *painter_settings(painter *painter, sward_kind kind, uint32_t id)
{
    const entity *entity = catalog_find(painter->scene->level->catalogs[kind], id);
    if (!entity)
        return "null";
    buffer *out = reply_begin(painter);
    put_format(out, "{\"id\":[%u]", id);
    for (const field *field = entity_classes[kind]->fields; field->name; field++) {
        if (entity->kind == ENTITY_SURFACE && !surface_has_field((const surface *)entity, field))
            continue;
        const field_value value = field_get(field, entity);
        put_format(out, ",\"%s\":", field->name);
        put_json_numbers(out, value.numbers, is_none(value.numbers[0]) ? 0 : field->count);
    }
    if (entity->kind == ENTITY_VOLUME)
        put_points(out, entity);
    if (entity->kind == ENTITY_SPECIES || entity->kind == ENTITY_MESH)
        put_files(out, entity);
    if (entity->kind == ENTITY_PRESET)
        put_shares(out, (const preset *)entity);
    put_u8(out, '}');
    return reply_end(painter);
}

static void put_colleague(buffer *out, const sward_colleague *colleague)
{
    const sward_presence *shown = colleague->presence;
    const bool walks = shown->body_radius_m > 0, brushes = shown->brush_radius_m > 0;
    put_named(out, colleague->id, colleague->name);
    put_format(out, ",\"doing\":\"%s\",\"at\":",
               walks             ? "walking"
               : shown->painting ? "painting"
                                 : "looking");
    put_json_numbers(out, walks ? shown->body_at : shown->brush_at, walks || brushes ? 3 : 0);
    put_u8(out, '}');
}

const char *painter_team(painter *painter)
{
    buffer *out = reply_begin(painter);
    put_format(out, "{\"colleagues\":[");
    const sward_colleague *colleague;
    for (size_t i = 0; (colleague = sward_replica_colleague(painter->replica, i)); i++)
        put_colleague(out, colleague);
    put_format(out, "],\"locks\":[");
    const sward_lock *lock;
    for (size_t i = 0; (lock = sward_replica_lock(painter->replica, i)); i++) {
        put_named(out, lock->id, lock->artist);
        put_format(out, ",\"until\":%.0f,\"region\":", (double)lock->until_ms);
        put_json_numbers(out, (double[]){lock->x0, lock->z0, lock->x1, lock->z1}, 4);
        put_u8(out, '}');
    }
    put_format(out, "]}");
    return reply_end(painter);
}

const char *painter_content(painter *painter, uint32_t surface)
{
    char digits[33];
    sward_scene_content(painter->scene, surface, digits);
    put_json_string(reply_begin(painter), digits);
    return reply_end(painter);
}
