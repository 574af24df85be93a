# The benchmarks and the tests start their ranks in the same way, but link lockstep-internal.
add_library(lockstep-ranks STATIC ranks.cpp)
lockstep_configure_target(lockstep-ranks)
target_link_libraries(lockstep-ranks PUBLIC lockstep::coop PRIVATE Threads::Threads)
if(LOCKSTEP_HAS_CUDA)
  target_link_libraries(lockstep-ranks PRIVATE CUDA::cudart_static)
endif()

add_executable(lockstep-cli
  case_options.cpp gnuplot.cpp main.cpp mesh_command.cpp options.cpp plot_command.cpp printing.cpp
  run_command.cpp solve_command.cpp stop_signals.cpp verify_command.cpp)
lockstep_configure_target(lockstep-cli)
set_target_properties(lockstep-cli PROPERTIES OUTPUT_NAME lockstep EXPORT_NAME cli)
target_link_libraries(lockstep-cli PRIVATE lockstep-ranks lockstep-request CLI11::CLI11 fmt::fmt)
lockstep_install(lockstep-cli)
# It only directs the library; optimising harder would lengthen the build.
target_compile_options(lockstep-cli PRIVATE -O1)
