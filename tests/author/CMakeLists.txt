add_test(NAME author_tests
  COMMAND ${Python_EXECUTABLE} -B -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(author_tests PROPERTIES
  ENVIRONMENT TILECAST_PYTHON=${Python_EXECUTABLE}
  ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:$<TARGET_FILE_DIR:tilecast_cli>")
