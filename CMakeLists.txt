cmake_minimum_required(VERSION 3.25)
project(lockstep VERSION 0.1.0 LANGUAGES C CXX)

option(LOCKSTEP_CUDA "Build the CUDA backend when nvcc is found" ON)
option(LOCKSTEP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LOCKSTEP_BENCH "Build lockstep-bench" ${PROJECT_IS_TOP_LEVEL})
option(LOCKSTEP_WERROR "Treat warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Toolchain)
include(Dependencies)

# One shared library holds every layer above coop; each folder adds its own sources to it.
add_library(lockstep SHARED src/version.cpp)
set_property(SOURCE src/version.cpp PROPERTY COMPILE_DEFINITIONS LOCKSTEP_VERSION="${PROJECT_VERSION}")
add_library(lockstep::lockstep ALIAS lockstep)
lockstep_configure_target(lockstep)
target_include_directories(lockstep PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(lockstep PRIVATE fmt::fmt OpenMP::OpenMP_CXX)

add_subdirectory(src/coop)
add_subdirectory(src/array)
add_subdirectory(src/mesh)
add_subdirectory(src/space)
add_subdirectory(src/solve)
add_subdirectory(src/app)

if(LOCKSTEP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(LOCKSTEP_BENCH)
  add_subdirectory(bench)
endif()
