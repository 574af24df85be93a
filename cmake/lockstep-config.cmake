# Gives lockstep::lockstep, lockstep::coop, lockstep::group and lockstep::strict.

if(TARGET lockstep::coop)
  return()
endif()
include(${CMAKE_CURRENT_LIST_DIR}/lockstep-targets.cmake)

# cxx_std_20 does not reach .cu files, and CMake before 3.25.2 does not know that nvcc has C++20.
if(CMAKE_CUDA_COMPILER_LOADED AND CMAKE_VERSION VERSION_GREATER_EQUAL 3.25.2)
  set_property(TARGET lockstep::coop APPEND PROPERTY INTERFACE_COMPILE_FEATURES cuda_std_20)
else()
  set_property(TARGET lockstep::coop APPEND PROPERTY INTERFACE_COMPILE_OPTIONS
    $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
