# The core grid runs on the host executor, so groups are part of its library.
target_sources(lockstep-coop PRIVATE
  binding.cpp
  completion.cpp
  core_calls.cpp
  core_grid.cpp
  grid.cpp
  grid_launch.cpp
  layout_check.cpp
  partition.cpp
  plan.cpp
  refusals.cpp
  rendezvous.cpp
  simulation.cpp
  tile_map.cpp)

# ptxas warns of every multicast that is not compiled for one GPU model alone, as it may be slow on
# later ones. Those that have the warning have this option too.
set(LOCKSTEP_MULTICAST_OPTIONS "")
if(LOCKSTEP_HAS_CUDA)
  set(quiet --suppress-async-bulk-multicast-advisory-warning)
  execute_process(COMMAND ${CUDAToolkit_BIN_DIR}/ptxas --help OUTPUT_VARIABLE help ERROR_QUIET)
  if(help MATCHES ${quiet})
    set(LOCKSTEP_MULTICAST_OPTIONS $<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=${quiet}>)
  endif()
endif()
set(LOCKSTEP_MULTICAST_OPTIONS ${LOCKSTEP_MULTICAST_OPTIONS} PARENT_SCOPE)

add_library(lockstep-group INTERFACE)
add_library(lockstep::group ALIAS lockstep-group)
set_target_properties(lockstep-group PROPERTIES EXPORT_NAME group)
target_link_libraries(lockstep-group INTERFACE lockstep::coop)
target_compile_options(lockstep-group INTERFACE ${LOCKSTEP_MULTICAST_OPTIONS})
