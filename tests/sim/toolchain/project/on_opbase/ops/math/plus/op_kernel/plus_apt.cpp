#error "KERNEL_SRC names another file"
