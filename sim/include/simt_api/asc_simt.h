#error "tilecast simulates Atlas A2/A3: SIMT is out of scope"
