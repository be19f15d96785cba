# Each library comes from a parent project if that has it, else from the system, else from a pinned
# commit of its own repository.
if(POLICY CMP0135)
  cmake_policy(SET CMP0135 NEW) # Unpacked files get the time of unpacking.
endif()
include(FetchContent)

# The `options` are switched off for the fetched project alone, and never reach the cache.
function(tilecast_fetch name repository commit options)
  message(STATUS "No suitable ${name} is installed: using github.com/${repository} at ${commit}")
  # With a SOURCE_SUBDIR that does not exist, FetchContent only downloads. Before CMake 3.28 it
  # cannot keep a project out of `all` and `install`, so we add the folder ourselves.
  FetchContent_Declare(${name}
    URL https://github.com/${repository}/archive/${commit}.tar.gz
    SOURCE_SUBDIR download-only)
  FetchContent_MakeAvailable(${name})
  FetchContent_GetProperties(${name} SOURCE_DIR source BINARY_DIR binary)

  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_POLICY_DEFAULT_CMP0126 NEW)
  foreach(option IN LISTS options ITEMS BUILD_SHARED_LIBS BUILD_TESTING)
    set(${option} OFF)
  endforeach()
  add_subdirectory(${source} ${binary} EXCLUDE_FROM_ALL)
endfunction()

# Makes TARGET available. A macro, so that imported targets and their variables land in our scope.
macro(tilecast_require name oldest)
  cmake_parse_arguments(arg "" "TARGET;GITHUB;COMMIT" "WITHOUT" ${ARGN})
  if(NOT TARGET ${arg_TARGET})
    find_package(${name} ${oldest} CONFIG QUIET)
  endif()
  if(NOT TARGET ${arg_TARGET})
    tilecast_fetch(${name} ${arg_GITHUB} ${arg_COMMIT} "${arg_WITHOUT}")
  endif()
endmacro()

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)

# Built from source, Highway's target has no namespace.
if(NOT TARGET hwy)
  tilecast_require(hwy 1.0.3 TARGET hwy::hwy
    GITHUB google/highway COMMIT 2607d3b5b0113992fe84d3848859eae13b3b52c1 # 1.4.0
    WITHOUT HWY_ENABLE_CONTRIB HWY_ENABLE_EXAMPLES HWY_ENABLE_INSTALL HWY_ENABLE_TESTS)
endif()
if(NOT TARGET hwy::hwy)
  add_library(hwy::hwy INTERFACE IMPORTED) # Imported, so that its headers raise no warnings.
  target_link_libraries(hwy::hwy INTERFACE hwy)
  target_include_directories(hwy::hwy INTERFACE $<TARGET_PROPERTY:hwy,SOURCE_DIR>)
endif()

tilecast_require(fmt 9 TARGET fmt::fmt
  GITHUB fmtlib/fmt COMMIT 40626af88bd7df9a5fb80be7b25ac85b122d6c21) # 11.2.0

tilecast_require(nlohmann_json 3.10 TARGET nlohmann_json::nlohmann_json
  GITHUB nlohmann/json COMMIT 9cca280a4d0ccf0c08f47a99aa71d1b0e52f8d03) # 3.11.3

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
  set(TILECAST_NATIVE_CODE ON)
  # No version is named, since Xbyak's package would then refuse every later major version.
  tilecast_require(xbyak "" TARGET xbyak::xbyak
    GITHUB herumi/xbyak COMMIT 2d985610ec07c601c8a0f6f516e3419e91a17ae4) # 7.37.5
else()
  set(TILECAST_NATIVE_CODE OFF)
endif()

if(TILECAST_BUILD_CLI)
  tilecast_require(CLI11 2.1 TARGET CLI11::CLI11
    GITHUB CLIUtils/CLI11 COMMIT 37bb6edc5317e99af72ef48405e65d9ca5218861) # 2.6.2
endif()

if(TILECAST_BUILD_PYTHON)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
endif()

if(TILECAST_BUILD_TESTS)
  tilecast_require(GTest 1.11 TARGET GTest::gmock_main
    GITHUB google/googletest COMMIT 52eb8108c5bdec04579160ae17225d66034bd723 # 1.17.0
    WITHOUT INSTALL_GTEST)
endif()
