# A user's project, which knows Lockstep only through find_package.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)
if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
endif()

find_package(lockstep 0.1 REQUIRED)

add_executable(on-host running_sum.cpp)
target_link_libraries(on-host PRIVATE lockstep::lockstep lockstep::strict)

if(CMAKE_CUDA_COMPILER)
  add_executable(with-nvcc running_sum.cu)
  target_link_libraries(with-nvcc PRIVATE lockstep::coop lockstep::strict)

  # Ordinary kernels need only the headers.
  add_executable(headers-only own_kernel.cu)
  target_include_directories(headers-only PRIVATE
    $<TARGET_PROPERTY:lockstep::coop,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_options(headers-only PRIVATE -std=c++20)
endif()

enable_testing()
add_test(NAME on-host COMMAND on-host)
if(CMAKE_CUDA_COMPILER)
  add_test(NAME with-nvcc COMMAND with-nvcc)
  add_test(NAME headers-only COMMAND headers-only)
endif()
