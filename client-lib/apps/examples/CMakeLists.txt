# Whole programs to start from.
