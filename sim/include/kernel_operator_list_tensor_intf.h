#error "tilecast does not simulate lists of tensors (ListTensorDesc)"
