#error "tilecast simulates the vector API: the layout-based tensor API is out of scope"
