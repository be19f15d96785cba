# Puts the tables of sim/arch in the toolkit: as headers, which the vendor-named ones include, and
# as the macros and chips of each architecture, for the CMake packages.
file(GLOB tables CONFIGURE_DEPENDS ${sim}/arch/dav_*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tables})

# Sets `result` to the string literals in the table's array `array`.
function(tilecast_strings_in_table table array result)
  file(READ ${table} text)
  if(NOT text MATCHES "${array}\\[\\] = ([^;]+);")
    message(FATAL_ERROR "${table} has no ${array}")
  endif()
  string(REGEX MATCHALL "\"[^\"]+\"" strings "${CMAKE_MATCH_1}")
  string(REPLACE "\"" "" strings "${strings}")
  set(${result} "${strings}" PARENT_SCOPE)
endfunction()

set(calls "")
foreach(table IN LISTS tables)
  cmake_path(GET table STEM name)
  tilecast_strings_in_table(${table} kMacros macros)
  tilecast_strings_in_table(${table} kChips chips)
  tilecast_strings_in_table(${table} kFamilies families)
  string(APPEND calls "_tilecast_architecture(${name} \"${macros}\" \"${chips};${families}\")\n")
endforeach()
file(CONFIGURE OUTPUT ${toolkit}/libexec/architectures.cmake CONTENT "${calls}")

set(headers ${sim}/arch/architecture.h ${sim}/arch/tables.h ${tables})
file(MAKE_DIRECTORY ${toolkit}/include/sim/arch)
foreach(header IN LISTS headers)
  cmake_path(GET header FILENAME name)
  file(CREATE_LINK ${header} ${toolkit}/include/sim/arch/${name} SYMBOLIC)
endforeach()

if(TILECAST_INSTALL)
  install(FILES ${headers} DESTINATION ${toolkit_place}/include/sim/arch)
  install(FILES ${toolkit}/libexec/architectures.cmake DESTINATION ${toolkit_place}/libexec)
endif()
