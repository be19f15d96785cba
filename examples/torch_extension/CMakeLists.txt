# An Ascend C kernel as a PyTorch operator. docs/torch-npu.md shows how to build and test it.
cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(torch_extension LANGUAGES ASC CXX)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
execute_process(COMMAND ${Python3_EXECUTABLE} -c [[
import os, torch, torch_npu
from torch.utils.cpp_extension import include_paths
abi = int(torch.compiled_with_cxx11_abi())
packages = [os.path.dirname(module.__file__) for module in (torch, torch_npu)]
print(abi, *packages, *include_paths(), sep=";", end="")
]] OUTPUT_VARIABLE folders RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "${Python3_EXECUTABLE} cannot import torch_npu. Did you source set_env.sh?")
endif()
list(POP_FRONT folders abi torch torch_npu)

# PyTorch's headers are slow to compile, so the kernel has a file of its own.
add_library(scale SHARED scale.asc binding.cpp)
target_compile_features(scale PRIVATE cxx_std_17)
target_compile_options(scale PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=dav-2201>)
target_compile_definitions(scale PRIVATE _GLIBCXX_USE_CXX11_ABI=${abi})
target_include_directories(scale PRIVATE ${torch_npu}/include)
target_include_directories(scale SYSTEM PRIVATE ${folders})
target_link_directories(scale PRIVATE ${torch}/lib ${torch_npu}/lib)
target_link_libraries(scale PRIVATE c10 torch_cpu torch_npu)
