/* A queue of whole websocket messages between two threads. */
#ifndef SWARD_LINK_MAILBOX_H
#define SWARD_LINK_MAILBOX_H

#include "base/bytes.h"
#include "base/list.h"

#include <pthread.h>

typedef struct letter {
    list link;
    buffer bytes;
} letter;

letter *letter_new(void);

/* Accepts NULL. */
void letter_free(letter *letter);

typedef struct mailbox {
    pthread_mutex_t lock;
    list letters;
    size_t bytes;
} mailbox;

void mailbox_init(mailbox *mailbox);
void mailbox_free(mailbox *mailbox);

/* Takes over the letter. */
void mailbox_put(mailbox *mailbox, letter *letter);

/* The oldest letter, now the caller's; NULL if there is none. */
letter *mailbox_take(mailbox *mailbox);

size_t mailbox_bytes(mailbox *mailbox);

#endif
