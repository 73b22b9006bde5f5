#include "link/mailbox.h"

#include <stdlib.h>

letter *letter_new(void)
{
    letter *made = calloc(1, sizeof *made);
    if (made)
        list_init(&made->link);
    return made;
}

void letter_free(letter *letter)
{
    if (letter)
        buffer_free(&letter->bytes);
    free(letter);
}

void mailbox_init(mailbox *mailbox)
{
    pthread_mutex_init(&mailbox->lock, NULL);
    list_init(&mailbox->letters);
    mailbox->bytes = 0;
}

void mailbox_free(mailbox *mailbox)
{
    list_for_each (link, &mailbox->letters)
        letter_free(CONTAINER_OF(link, letter, link));
    pthread_mutex_destroy(&mailbox->lock);
}

void mailbox_put(mailbox *mailbox, letter *letter)
{
    pthread_mutex_lock(&mailbox->lock);
    list_append(&mailbox->letters, &letter->link);
    mailbox->bytes += letter->bytes.size;
    pthread_mutex_unlock(&mailbox->lock);
}

letter *mailbox_take(mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    letter *oldest =
        list_is_empty(&mailbox->letters) ? NULL : CONTAINER_OF(list_pop(&mailbox->letters), letter, link);
    mailbox->bytes -= oldest ? oldest->bytes.size : 0;
    pthread_mutex_unlock(&mailbox->lock);
    return oldest;
}

size_t mailbox_bytes(mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    const size_t bytes = mailbox->bytes;
    pthread_mutex_unlock(&mailbox->lock);
    return bytes;
}
