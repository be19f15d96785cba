#error "tilecast simulates the vector API: SIMT is out of scope"
