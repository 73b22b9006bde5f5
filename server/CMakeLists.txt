add_subdirectory(importer)
