#error "tilecast simulates Atlas A2/A3: the layout-based tensor API is out of scope"
