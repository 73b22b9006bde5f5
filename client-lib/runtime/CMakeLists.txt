# Bakes in a game: the part of libsward that needs no daemon.
