#error "tilecast simulates the tensor API of Ascend C: the C API is out of scope"
