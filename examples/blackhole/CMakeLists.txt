# cmake -S examples/blackhole -B build-example -DCMAKE_PREFIX_PATH=where/lockstep/is/installed
cmake_minimum_required(VERSION 3.25)
project(lockstep-blackhole-example LANGUAGES CXX)

if(NOT TARGET lockstep::group)
  find_package(lockstep REQUIRED)
endif()

add_executable(sum-tiles sum_tiles.cpp)
target_link_libraries(sum-tiles PRIVATE lockstep::group)
lockstep_add_blackhole_kernels(sum-tiles sum_tiles.hpp SumTiles)
