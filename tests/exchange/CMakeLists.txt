lockstep_add_tests(exchange collectives_test.cpp dot_products_test.cpp failure_test.cpp
  gather_scatter_test.cpp halo_test.cpp main.cpp protocol_test.cpp)
target_link_libraries(test-exchange PRIVATE lockstep lockstep-ranks)
target_compile_options(test-exchange PRIVATE -O0)
# Most of the time that these files take to compile goes into the same headers.
set_target_properties(test-exchange PROPERTIES UNITY_BUILD ON)

# The tests that use on_ranks run again, on real ranks.
set(on_ranks "--gtest_filter=Collectives.*:SharedFile.*:Together.*:Windows.*:*Test.*")
foreach(ranks_and_transport 1:auto 2:mpi 5:auto 8:auto 3:two-sided)
  string(REPLACE ":" ";" pair ${ranks_and_transport})
  list(POP_FRONT pair ranks transport)
  lockstep_add_mpi_test(Mpirun.Exchange/${ranks}_ranks_${transport} ${LOCKSTEP_MPIRUN} ${ranks}
    $<TARGET_FILE:test-exchange> ${on_ranks} --gtest_brief=1 ${transport})
endforeach()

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
target_link_libraries(failing-ranks PRIVATE lockstep-ranks)
target_compile_options(failing-ranks PRIVATE -O0)
lockstep_add_mpi_test(Mpirun.AFailingRankEndsAllWithOneMessage
  python3 ${CMAKE_CURRENT_SOURCE_DIR}/failing_ranks_test.py cpu $<TARGET_FILE:failing-ranks>
  ${LOCKSTEP_MPIRUN})
