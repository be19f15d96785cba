#error "the folder of another chip must be left out"
