# What a wheel needs beyond the ordinary install rules. Its package folder is the install prefix,
# and pyproject.toml sets the search path that makes that prefix relocatable.
install(TARGETS tilecast_python LIBRARY DESTINATION .)
set_target_properties(tilecast_python PROPERTIES INSTALL_RPATH $ORIGIN/lib)

# Distributions ship these only as shared libraries, so the wheel carries a copy. OpenMP's is left
# out on purpose: a process must have one, or we could not share PyTorch's threads.
foreach(library hwy fmt)
  get_target_property(type ${library}::${library} TYPE)
  get_target_property(imported ${library}::${library} IMPORTED)
  if(imported AND type STREQUAL "SHARED_LIBRARY")
    get_target_property(file ${library}::${library} LOCATION)
    file(REAL_PATH ${file} file)
    install(FILES ${file} DESTINATION lib RENAME $<TARGET_SONAME_FILE_NAME:${library}::${library}>)
    if(EXISTS /usr/share/doc/lib${library}-dev/copyright)
      file(REAL_PATH /usr/share/doc/lib${library}-dev/copyright notice)
      install(FILES ${notice} DESTINATION share/doc/${library})
    endif()
  endif()
endforeach()
