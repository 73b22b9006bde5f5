/* Replies, for people. */
#include "apps/cli/cli.h"

#include <string.h>

const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

/* As it would be typed after KEY=. */
static void print_value(const json_t *value)
{
    if (json_is_string(value))
        fputs(json_string_value(value), stdout);
    else if (json_is_number(value))
        printf("%.10g", json_number_value(value));
    else if (json_is_boolean(value))
        fputs(json_is_true(value) ? "on" : "off", stdout);
    else if (!json_is_array(value))
        fputs("none", stdout);
    for (size_t i = 0; i < json_array_size(value); i++) {
        fputs(i == 0 ? "" : json_is_number(json_array_get(value, i)) ? "," : ", ", stdout);
        print_value(json_array_get(value, i));
    }
}

static void print_setting(const json_t *object, const char *key)
{
    printf(" %s=", key);
    print_value(json_object_get(object, key));
}

static bool is_initial(const field *field, const json_t *value)
{
    field_value read = {0};
    if (json_is_null(value) || field->type == FIELD_SWITCH)
        return json_is_null(value) ? is_none(field->initial.numbers[0])
                                   : json_is_true(value) == (field->initial.numbers[0] != 0);
    if (field->type == FIELD_CHOICE)
        return json_is_string(value) &&
               strcmp(json_string_value(value), field->choices[(size_t)field->initial.numbers[0]]) == 0;
    return json_to_numbers(value, "", field->count, read.numbers, NULL) == SWARD_OK &&
           memcmp(&read, &field->initial, sizeof read) == 0;
}

void print_settings(const json_t *object, entity_kind kind, const char *always)
{
    for (const field *field = entity_classes[kind]->fields; field->name; field++) {
        const json_t *value = json_object_get(object, field->name);
        if (value && (strcmp(field->name, always) == 0 || !is_initial(field, value)))
            print_setting(object, field->name);
    }
}

void print_remarks(const json_t *reply)
{
    static const char *const kinds[][2] = {{"guesses", "guess"}, {"warnings", "warning"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        size_t index;
        const json_t *remark;
        json_array_foreach (json_object_get(reply, kinds[i][0]), index, remark)
            fprintf(stderr, "sward: %s: %s\n", kinds[i][1],
                    json_is_string(remark) ? json_string_value(remark) : "");
    }
}

static void print_target(const invocation *call)
{
    printf("%s%s%s:", call->level, *call->surface ? "/" : "", call->surface);
}

static const char *outcome_of(const command *command)
{
    static const char *const outcomes[][2] = {
        {"create", " created"},        {"delete", " deleted"},          {"import", " imported"},
        {"copy", " made as a copy"},   {"species", " species removed"}, {"preset", " preset removed"},
        {"volume", " volume removed"}, {"map", " map removed"},         {"mesh", " mesh removed"}};
    for (size_t i = 0; i < COUNT_OF(outcomes); i++)
        if (strstr(command->name, outcomes[i][0]))
            return outcomes[i][1];
    return " removed";
}

void print_done(const invocation *call)
{
    const char *key;
    json_t *given;
    print_target(call);
    json_object_foreach (json_object_get(call->request, "settings"), key, given)
        if (json_object_get(call->reply, key))
            print_setting(call->reply, key);
    printf("%s\n", json_object_get(call->request, "settings") ? "" : outcome_of(call->command));
}

void print_levels(const invocation *call)
{
    size_t index;
    const json_t *level;
    json_array_foreach (json_object_get(call->reply, "levels"), index, level) {
        printf("%-24s ", text_at(level, "name"));
        print_value(json_object_get(level, *text_at(level, "damage") ? "damage" : "surfaces"));
        putchar('\n');
    }
    if (index == 0)
        fputs("There are no levels; \"sward level create NAME\" makes one.\n", stderr);
}

static void print_layer(const json_t *surface, const char *key, const char *title)
{
    const json_t *layer = json_object_get(surface, key);
    if (json_is_object(layer))
        printf("    %-12s %.0f x %.0f%s\n", title, number_at(layer, "width"), number_at(layer, "height"),
               json_is_true(json_object_get(layer, "linked")) ? ", linked" : "");
}

static void print_surface(const char *name, json_t *surface)
{
    static const char *const places[] = {"origin", "size"};
    printf("  %s %s, in %.0f chunks\n    %-11s", text_at(surface, "kind"), name, number_at(surface, "chunks"),
           "settings");
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (json_object_get(surface, places[i]))
            print_setting(surface, places[i]);
        json_object_del(surface, places[i]);
    }
    print_settings(surface, ENTITY_SURFACE, "density");
    putchar('\n');
    if (json_object_get(surface, "mesh-count"))
        printf("    %-12s %.0f, of %.1f m2\n", "meshes", number_at(surface, "mesh-count"),
               number_at(surface, "area"));
    print_layer(surface, "heights", "heights");
    print_layer(surface, "map", "control map");
    print_layer(surface, "ground", "ground map");
    print_layer(surface, "presets", "preset map");
    const json_t *prints = json_object_get(surface, "fingerprints");
    printf("    %-12s %s\n    %-12s %s\n", "placement", text_at(prints, "placement"), "rendering",
           text_at(prints, "rendering"));
}

void print_level(const invocation *call)
{
    const json_t *level = call->reply;
    printf("%s, after %.0f edits:", call->level, number_at(level, "sequence"));
    print_settings(level, ENTITY_WORLD, "left-handed");
    putchar('\n');
    const char *name;
    json_t *surface;
    json_object_foreach (json_object_get(level, "surfaces"), name, surface)
        print_surface(name, surface);
    static const char *const lists[] = {"species", "presets", "volumes"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        printf("  %s: ", lists[i]);
        print_value(json_object_get(level, lists[i]));
        putchar('\n');
    }
}

void print_heights(const invocation *call)
{
    const json_t *reply = call->reply;
    print_target(call);
    if (*text_at(reply, "format"))
        printf(" %.0f x %.0f samples (%s), from %.6g to %.6g m", number_at(reply, "width"),
               number_at(reply, "height"), text_at(reply, "format"), number_at(reply, "min"),
               number_at(reply, "max"));
    else
        fputs(" flat", stdout);
    if (number_at(reply, "holes") > 0)
        printf(", with %.0f holes", number_at(reply, "holes"));
    putchar('\n');
}

void print_map(const invocation *call)
{
    print_target(call);
    if (*text_at(call->reply, "format"))
        printf(" imported %.0f x %.0f texels (%s)", number_at(call->reply, "width"),
               number_at(call->reply, "height"), text_at(call->reply, "format"));
    putchar('\n');
    print_layer(call->reply, "map", "control map");
    print_layer(call->reply, "ground", "ground map");
    print_layer(call->reply, "presets", "preset map");
}

static entity_kind kind_of(const invocation *call)
{
    const char *group = call->command->name;
    return group[0] == 's' ? ENTITY_SPECIES : group[0] == 'p' ? ENTITY_PRESET : ENTITY_VOLUME;
}

static void print_one(const json_t *entity, entity_kind kind)
{
    printf("%s %-4.0f %-16s", entity_classes[kind]->noun, number_at(entity, "id"), text_at(entity, "name"));
    print_settings(entity, kind, kind == ENTITY_VOLUME ? "shape" : "form");
    const char *species;
    json_t *weight;
    json_object_foreach (json_object_get(entity, "species"), species, weight)
        print_setting(json_object_get(entity, "species"), species);
    if (json_object_get(entity, "points"))
        printf(" (%zu points)", json_array_size(json_object_get(entity, "points")));
    putchar('\n');
}

void print_entity(const invocation *call)
{
    print_one(call->reply, kind_of(call));
}

void print_entities(const invocation *call)
{
    size_t index;
    const json_t *entity;
    json_array_foreach (json_object_get(call->reply, entity_classes[kind_of(call)]->plural), index, entity)
        print_one(entity, kind_of(call));
    if (index == 0)
        printf("%s has no %s\n", call->level, entity_classes[kind_of(call)]->plural);
}

void print_volume_import(const invocation *call)
{
    print_target(call);
    printf(" %.0f volumes added, %.0f updated\n", number_at(call->reply, "added"),
           number_at(call->reply, "updated"));
}

void print_paint(const invocation *call)
{
    if (json_object_get(call->reply, "preset")) {
        puts(*text_at(call->reply, "preset") ? text_at(call->reply, "preset") : "(empty)");
        return;
    }
    print_target(call);
    printf(" painted, and saved as edit %.0f\n", number_at(call->reply, "sequence"));
}

void print_files(const invocation *call)
{
    const json_t *reply = call->reply;
    print_target(call);
    if (json_object_get(reply, "folder")) {
        printf(" exported to %s: %.0f files, of which %.0f were written; %.0f removed\n",
               text_at(reply, "folder"), number_at(reply, "files"), number_at(reply, "written"),
               number_at(reply, "removed"));
        return;
    }
    printf(" exported %.0f x %.0f texels to ", number_at(reply, "width"), number_at(reply, "height"));
    print_value(json_object_get(reply, "files"));
    if (json_object_get(reply, "low")) {
        fputs("; red, green and blue span", stdout);
        print_setting(reply, "low");
        print_setting(reply, "high");
    }
    putchar('\n');
}
