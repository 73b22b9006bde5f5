#include "apps/cli/cli.h"

#include <string.h>

void print_group(FILE *out, const char *group)
{
    const command *command;
    for (size_t i = 0; (command = command_at(i)); i++)
        if (strncmp(command->name, group, strlen(group)) == 0)
            fprintf(out, "  %-17s %s\n", command->name, command->summary);
}

void print_overview(FILE *out)
{
    fputs("Usage: sward COMMAND ... [FLAG ...]\n\n"
          "Paints and watches the grass that a swardd keeps. L is a level, and L/S a surface in it.\n"
          "Positions are in world metres, with Y up.\n\n",
          out);
    print_group(out, "");
    fputs("\nFlags of every command:\n", out);
    flags_print(out, client_flags);
    fputs("\n\"sward COMMAND --help\" has an example.\nExit codes: 0 done, 1 failed, 2 wrong usage, 10 to 17 "
          "the state of a bake.\n",
          out);
}

static void print_field(const field *field)
{
    char initial[96];
    int length = snprintf(initial, sizeof initial, "%s=", field->name);
    const double *numbers = field->initial.numbers;
    const char *word = is_none(numbers[0])           ? "none"
                       : field->type == FIELD_SWITCH ? (numbers[0] != 0 ? "on" : "off")
                       : field->type == FIELD_CHOICE ? field->choices[(size_t)numbers[0]]
                                                     : NULL;
    if (word)
        snprintf(initial + length, sizeof initial - (size_t)length, "%s", word);
    for (unsigned i = 0; !word && i < field->count; i++)
        length += snprintf(initial + length, sizeof initial - (size_t)length, i ? ",%g" : "%g", numbers[i]);
    printf("  %-28s %s", initial, field->help);
    for (size_t i = 0; field->choices && field->choices[i]; i++)
        printf("%s%s", i ? ", " : ": ", field->choices[i]);
    putchar('\n');
}

/* Passes over the fields that have one of `hidden`, or lack one of `needed`. */
static void print_fields(const char *noun, entity_kind kind, unsigned hidden, unsigned needed)
{
    printf("\nSettings of a %s, with their defaults:\n", noun);
    for (const field *field = entity_classes[kind]->fields; field->name; field++)
        if (!(field->flags & (hidden | FIELD_INTERNAL)) && (field->flags & needed) == needed)
            print_field(field);
}

void print_help(const command *command)
{
    printf("Usage: sward %s %s\n\n%s\n\n", command->name, command->usage, command->summary);
    if (command->flags)
        flags_print(stdout, command->flags);
    flags_print(stdout, client_flags);
    const unsigned of = command->settings_of;
    if ((of & OF_TERRAIN) && (of & OF_SECTOR)) {
        print_fields("surface", ENTITY_SURFACE, FIELD_OF_TERRAINS | FIELD_OF_SECTORS, 0);
        print_fields("terrain alone", ENTITY_SURFACE, 0, FIELD_OF_TERRAINS);
        print_fields("sector alone", ENTITY_SURFACE, 0, FIELD_OF_SECTORS);
    } else if (of & OF_TERRAIN) {
        print_fields("terrain", ENTITY_SURFACE, FIELD_OF_SECTORS, 0);
    } else if (of & OF_SECTOR) {
        print_fields("sector", ENTITY_SURFACE, FIELD_OF_TERRAINS, 0);
    }
    for (entity_kind kind = ENTITY_KIND_COUNT; kind-- > 0;)
        if (of & OF(kind))
            print_fields(entity_classes[kind]->noun, kind, 0, 0);
    printf("\nExample:\n  sward %s\n", command->example);
}
