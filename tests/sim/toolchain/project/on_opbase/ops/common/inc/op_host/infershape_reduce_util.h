#error opbase has a header of this name, which must be found first
