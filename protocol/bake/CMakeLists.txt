# The files of a bake.
