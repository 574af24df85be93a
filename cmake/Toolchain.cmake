# Compilers, and the flags on which equal bits depend.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
endif()

set(LOCKSTEP_HAS_CUDA OFF)
if(LOCKSTEP_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(LOCKSTEP_HAS_CUDA ON)
  else()
    message(STATUS "No nvcc found: building without the cuda backend")
  endif()
endif()

if(LOCKSTEP_HAS_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi --list-gpus RESULT_VARIABLE no_gpu OUTPUT_QUIET ERROR_QUIET)
    if(no_gpu)
      set(CMAKE_CUDA_ARCHITECTURES "90-real;75-virtual" CACHE STRING "GPUs to build for")
    else()
      set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "GPUs to build for")
    endif()
  endif()
  enable_language(CUDA)
  # Element kernels take their derivative matrices as parameters, beyond the older limit of 4 KiB.
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.1)
    message(WARNING "nvcc ${CMAKE_CUDA_COMPILER_VERSION} is older than 12.1: building without the cuda backend")
    set(LOCKSTEP_HAS_CUDA OFF)
  endif()
endif()

if(LOCKSTEP_HAS_CUDA)
  # CMake 3.25 does not know that nvcc has C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  # The static runtime loads the driver on first use, so programs start where there is none.
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  find_package(CUDAToolkit REQUIRED)
endif()

# Gives one of the project's own targets its warnings, private headers and unfused arithmetic.
function(lockstep_configure_target target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE LOCKSTEP_HAS_CUDA=$<BOOL:${LOCKSTEP_HAS_CUDA}>)
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow>
    $<$<COMPILE_LANGUAGE:CUDA>:-fmad=false --expt-relaxed-constexpr>
    $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-ffp-contract=off,-Wall,-Wextra,-Wno-unknown-pragmas>)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${LOCKSTEP_WERROR})
endfunction()
