#include "replica/outbox.h"

#include <stdlib.h>

typedef struct letter {
    list link;
    uint64_t batch; /* 0 if it is never sent again */
    bool applied;
    buffer bytes;
} letter;

static letter *letter_at(list *link)
{
    return CONTAINER_OF(link, letter, link);
}

static void letter_free(letter *letter)
{
    list_remove(&letter->link);
    buffer_free(&letter->bytes);
    free(letter);
}

void outbox_init(outbox *outbox)
{
    *outbox = (struct outbox){0};
    list_init(&outbox->unsent);
    list_init(&outbox->sent);
}

void outbox_free(outbox *outbox)
{
    letters_discard(&outbox->unsent);
    letters_discard(&outbox->sent);
    buffer_free(&outbox->taken);
}

sward_status letters_add(list *letters, const message *message, sward_error *error)
{
    letter *made = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory(error);
    list_init(&made->link);
    put_message(&made->bytes, message);
    if (made->bytes.failed) {
        letter_free(made);
        return out_of_memory(error);
    }
    list_append(letters, &made->link);
    return SWARD_OK;
}

void letters_discard(list *letters)
{
    while (!list_is_empty(letters))
        letter_free(letter_at(list_pop(letters)));
}

void outbox_post(outbox *outbox, list *letters)
{
    list_append_all(&outbox->unsent, letters);
}

void outbox_post_batch(outbox *outbox, list *letters)
{
    outbox->last_batch++;
    outbox->unsaved++;
    outbox->unapplied++;
    list_for_each (link, letters) {
        letter_at(link)->batch = outbox->last_batch;
        outbox->bytes += letter_at(link)->bytes.size;
    }
    outbox_post(outbox, letters);
}

void outbox_take(outbox *outbox)
{
    buffer *taken = &outbox->taken;
    list_for_each (link, &outbox->unsent) {
        letter *next = letter_at(link);
        if (taken->size + next->bytes.size > CLIENT_MESSAGE_MAX_BYTES)
            return;
        put_bytes(taken, next->bytes.data, next->bytes.size);
        if (taken->failed)
            return;

        if (next->batch)
            list_append(&outbox->sent, link);
        else
            letter_free(next);
    }
}

static letter *find_sent(const outbox *outbox, uint64_t batch)
{
    list_for_each (link, &outbox->sent)
        if (letter_at(link)->batch >= batch)
            return letter_at(link)->batch == batch ? letter_at(link) : NULL;
    return NULL;
}

bool outbox_note_applied(outbox *outbox, uint64_t batch)
{
    letter *found = find_sent(outbox, batch);
    if (!found || found->applied)
        return false;
    found->applied = true;
    outbox->unapplied--;
    return true;
}

bool outbox_note_settled(outbox *outbox, uint64_t batch)
{
    letter *found = find_sent(outbox, batch);
    if (!found)
        return false;
    outbox->unsaved--;
    outbox->unapplied -= !found->applied;
    for (list *link = &found->link, *next; link != &outbox->sent && letter_at(link)->batch == batch;
         link = next) {
        next = link->next;
        outbox->bytes -= letter_at(link)->bytes.size;
        letter_free(letter_at(link));
    }
    /* An upload can be refused before all of it has gone, and the daemon then still expects the rest. */
    for (list *link = outbox->unsent.next; link != &outbox->unsent && letter_at(link)->batch == batch;
         link = link->next) {
        outbox->bytes -= letter_at(link)->bytes.size;
        letter_at(link)->batch = 0;
    }
    return true;
}

void outbox_start_over(outbox *outbox, list *greeting)
{
    list_append_all(&outbox->sent, &outbox->unsent);
    outbox_post(outbox, greeting);
    while (!list_is_empty(&outbox->sent)) {
        letter *next = letter_at(list_pop(&outbox->sent));
        next->applied = false;
        if (next->batch)
            list_append(&outbox->unsent, &next->link);
        else
            letter_free(next);
    }
    outbox->unapplied = outbox->unsaved;
}
