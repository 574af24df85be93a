# The headers, and the host executor as a library of its own: a process has one, and kernel authors
# need none of the solver's dependencies.
add_library(lockstep-coop SHARED
  block_runner.cpp bulk_copies.cpp fiber.cpp grid_runner.cpp kernel_calls.cpp reports.cpp
  shared_memory.cpp)
add_library(lockstep::coop ALIAS lockstep-coop)
lockstep_configure_target(lockstep-coop)
set_target_properties(lockstep-coop PROPERTIES
  EXPORT_NAME coop CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(lockstep-coop PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(lockstep-coop PUBLIC cxx_std_20)
target_link_libraries(lockstep-coop PRIVATE Boost::context Threads::Threads)

target_link_libraries(lockstep PUBLIC lockstep::coop)
target_sources(lockstep PRIVATE device_available.cpp)
if(LOCKSTEP_HAS_CUDA)
  target_link_libraries(lockstep PRIVATE CUDA::cudart_static)
endif()

# A waiting thread leaves the address of its contribution with the runner, which GCC 13 takes for a
# leak of a local variable.
target_compile_options(lockstep-coop PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-dangling-pointer>)
