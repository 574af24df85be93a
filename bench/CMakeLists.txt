add_executable(lockstep-bench
  main.cpp
  peers/blas.cpp
  peers/ceed.cpp
  suites/advect.cpp
  suites/array.cpp
  suites/element.cpp
  suites/exchange.cpp
  suites/executor.cpp
  suites/flow.cpp
  suites/matmul.cpp
  suites/mesh.cpp
  suites/multigrid.cpp
  suites/operator.cpp
  suites/probes.cpp
  suites/real_flows.cpp
  suites/scaling.cpp
  suites/solver.cpp
  support/memory_use.cpp
  support/mpirun.cpp
  support/random_data.cpp
  support/timed_steps.cpp
  support/timing.cpp
  support/workload.cpp)
lockstep_configure_target(lockstep-bench)
target_include_directories(lockstep-bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lockstep-bench PRIVATE
  lockstep-ranks lockstep-internal CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX
  ${CMAKE_DL_LIBS})
# It measures nothing itself, and its parser is slow to optimise.
set_property(SOURCE main.cpp PROPERTY COMPILE_OPTIONS -O0)
if(LOCKSTEP_HAS_CUDA)
  target_sources(lockstep-bench PRIVATE suites/array_device.cu suites/block.cu suites/rendezvous.cu)
  set_property(SOURCE suites/rendezvous.cu PROPERTY COMPILE_OPTIONS ${LOCKSTEP_MULTICAST_OPTIONS})
  set_property(SOURCE peers/blas.cpp
    PROPERTY COMPILE_DEFINITIONS LOCKSTEP_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
  target_link_libraries(lockstep-bench PRIVATE CUDA::cudart_static)
endif()
if(LOCKSTEP_HAS_MPI)
  set_property(SOURCE suites/exchange.cpp suites/scaling.cpp
    PROPERTY COMPILE_DEFINITIONS LOCKSTEP_HAS_MPI=1)
  target_link_libraries(lockstep-bench PRIVATE MPI::MPI_CXX)
endif()

# The peer is optional, and only this program links it.
pkg_check_modules(ceed QUIET ceed)
find_path(CEED_INCLUDE_DIR ceed.h
  HINTS ${CEED_DIR} $ENV{CEED_DIR} ${ceed_INCLUDE_DIRS} PATH_SUFFIXES include)
find_library(CEED_LIBRARY ceed HINTS ${CEED_DIR} $ENV{CEED_DIR} ${ceed_LIBRARY_DIRS} PATH_SUFFIXES lib)
if(CEED_INCLUDE_DIR AND CEED_LIBRARY)
  set_property(SOURCE peers/ceed.cpp PROPERTY COMPILE_DEFINITIONS LOCKSTEP_HAS_CEED=1)
  target_include_directories(lockstep-bench SYSTEM PRIVATE ${CEED_INCLUDE_DIR})
  target_link_libraries(lockstep-bench PRIVATE ${CEED_LIBRARY})
  # A libCEED with CUDA needs the driver, which the machine that builds need not have.
  target_link_options(lockstep-bench PRIVATE LINKER:--allow-shlib-undefined)
else()
  message(STATUS "No libCEED found (set CEED_DIR): lockstep-bench will run without its peer")
endif()

# python_calls.py loads it.
if(LOCKSTEP_PYTHON)
  add_library(lockstep-native-calls MODULE native_calls.cpp)
  lockstep_configure_target(lockstep-native-calls)
  target_link_libraries(lockstep-native-calls PRIVATE lockstep)
endif()
