# The headers, and the host executor as a library of its own: a process has one, and kernel authors
# need none of the solver's dependencies.
add_library(lockstep-coop SHARED
  block_runner.cpp bulk_copies.cpp fiber.cpp grid_runner.cpp history.cpp kernel_calls.cpp
  ordering.cpp race_detector.cpp reports.cpp resident_blocks.cpp shared_memory.cpp)
add_library(lockstep::coop ALIAS lockstep-coop)
lockstep_configure_target(lockstep-coop)
set_target_properties(lockstep-coop PROPERTIES
  EXPORT_NAME coop CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(lockstep-coop PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(lockstep-coop PUBLIC cxx_std_20)
# What detail/host_calls.h does, but also for the code that comes before that header.
target_compile_options(lockstep-coop PUBLIC
  "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--diag-error=20011,20013,20014,20015>")
target_link_libraries(lockstep-coop PRIVATE Boost::context Threads::Threads)
lockstep_limit_exports(lockstep-coop exports.map)
lockstep_install(lockstep-coop)

# A fiber's outermost frames never return, and would overflow ThreadSanitizer's record of calls.
set_property(SOURCE fiber.cpp PROPERTY COMPILE_OPTIONS -fno-sanitize=thread)

# A waiting thread leaves the address of its contribution with the runner, which GCC 13 takes for a
# leak of a local variable.
target_compile_options(lockstep-coop PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-dangling-pointer>)

# For users whose own arithmetic must give the same bits on both sides, too.
add_library(lockstep-strict INTERFACE)
add_library(lockstep::strict ALIAS lockstep-strict)
set_target_properties(lockstep-strict PROPERTIES EXPORT_NAME strict)
target_compile_options(lockstep-strict INTERFACE ${LOCKSTEP_STRICT_OPTIONS})
lockstep_install(lockstep-strict)
