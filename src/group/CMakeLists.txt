# The core grid runs on the host executor, so groups are part of its library.
target_sources(lockstep-coop PRIVATE
  binding.cpp
  completion.cpp
  config.cpp
  core_calls.cpp
  core_grid.cpp
  grid.cpp
  grid_launch.cpp
  host_launch.cpp
  layout_check.cpp
  partition.cpp
  places.cpp
  plan.cpp
  refusals.cpp
  rendezvous.cpp
  simulation.cpp
  tile_map.cpp
  blackhole/card.cpp
  blackhole/chip.cpp
  blackhole/dram.cpp
  blackhole/launch.cpp
  blackhole/link.cpp
  blackhole/program.cpp
  blackhole/simulator.cpp
  blackhole/ttsim_server.cpp)
target_link_libraries(lockstep-coop PRIVATE ${CMAKE_DL_LIBS})

add_library(lockstep-group INTERFACE)
add_library(lockstep::group ALIAS lockstep-group)
set_target_properties(lockstep-group PROPERTIES EXPORT_NAME group)
target_link_libraries(lockstep-group INTERFACE lockstep::coop)
# For the nvcc of this build. An installation asks that of its user instead.
target_compile_options(lockstep-group INTERFACE $<BUILD_INTERFACE:${LOCKSTEP_MULTICAST_OPTIONS}>)
lockstep_install(lockstep-group)
