lockstep_add_tests(exchange agreement_test.cpp collectives_test.cpp dot_products_test.cpp
  failure_test.cpp gather_scatter_test.cpp halo_test.cpp main.cpp no_deadline_test.cpp
  protocol_test.cpp shared_file_test.cpp PROPERTIES TIMEOUT 600)
target_link_libraries(test-exchange PRIVATE lockstep-ranks in-process-ranks)
target_compile_options(test-exchange PRIVATE -O0)

# The tests that use on_ranks run again, on real ranks.
set(on_ranks "Collectives.*:SharedFile.*:Together.*:Windows.*:*Test.*")
function(run_on_ranks transport filter)
  foreach(ranks IN LISTS ARGN)
    lockstep_add_mpi_test(Mpirun.Exchange/${transport}_on_${ranks} ${LOCKSTEP_MPIRUN} ${ranks}
      $<TARGET_FILE:test-exchange> --gtest_filter=${filter} --gtest_brief=1 ${transport})
  endforeach()
endfunction()
run_on_ranks(auto ${on_ranks} 1 5 8)
run_on_ranks(mpi ${on_ranks} 2 4)
run_on_ranks(two-sided ${on_ranks} 3)
if(LOCKSTEP_HAS_NVSHMEM)
  run_on_ranks(nvshmem */cuda 1 2 4)
endif()

if(NOT LOCKSTEP_HAS_MPI)
  return()
endif()

add_executable(own-mpi own_mpi.cpp)
lockstep_configure_target(own-mpi)
target_link_libraries(own-mpi PRIVATE lockstep MPI::MPI_CXX)
target_compile_options(own-mpi PRIVATE -O0)
lockstep_add_mpi_test(Mpirun.ServesTheCallersCommunicator ${LOCKSTEP_MPIRUN} 4 $<TARGET_FILE:own-mpi>)

add_executable(failing-ranks failing_ranks.cpp)
lockstep_configure_target(failing-ranks)
target_include_directories(failing-ranks PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(failing-ranks PRIVATE lockstep-ranks lockstep-internal)
target_compile_options(failing-ranks PRIVATE -O0)
set(backends cpu)
if(LOCKSTEP_HAS_NVSHMEM)
  list(APPEND backends cuda)
endif()
foreach(backend IN LISTS backends)
  lockstep_add_mpi_test(Mpirun.AFailingRankEndsAllWithOneMessage/${backend}
    python3 ${CMAKE_CURRENT_SOURCE_DIR}/failing_ranks_test.py ${backend}
    $<TARGET_FILE:failing-ranks> ${LOCKSTEP_MPIRUN})
endforeach()
