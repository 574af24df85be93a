target_sources(lockstep PRIVATE
  agreement.cpp
  checksum.cpp
  collectives.cpp
  communicator.cpp
  cores.cpp
  dot_products.cpp
  extremes.cpp
  failure.cpp
  farewell.cpp
  inquiry.cpp
  job.cpp
  launcher.cpp
  modules.cpp
  network.cpp
  processes.cpp
  shared_file.cpp
  streams.cpp
  watch.cpp)
target_link_libraries(lockstep PRIVATE ${CMAKE_DL_LIBS})

# Builds liblockstep-NAME.so whenever the library is built, which loads it from its own folder.
function(lockstep_add_module name source)
  add_library(lockstep-${name} MODULE ${source})
  lockstep_configure_target(lockstep-${name})
  target_include_directories(lockstep-${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  set_target_properties(lockstep-${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:lockstep>)
  add_dependencies(lockstep lockstep-${name})
  lockstep_install(lockstep-${name})
endfunction()

if(LOCKSTEP_HAS_MPI)
  lockstep_add_module(mpi mpi/module.cpp)
  target_link_libraries(lockstep-mpi PRIVATE MPI::MPI_CXX)
endif()
