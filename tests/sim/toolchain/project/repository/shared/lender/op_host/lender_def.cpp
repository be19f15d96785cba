#error "the definition of a dependency is not built"
