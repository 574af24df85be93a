# VTK's own reader judges sample files. `make test` installs it into .venv.
add_executable(write-vtu-sample vtu_sample.cpp)
lockstep_configure_target(write-vtu-sample)
target_include_directories(write-vtu-sample PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(write-vtu-sample PRIVATE lockstep)
add_python_test(Vtu.VtkReadsAndProbesIt vtu_reader_test.py $<TARGET_FILE:write-vtu-sample>)

set(program $<TARGET_FILE:lockstep-cli>)
add_python_test(Program.BehavesAsDocumented cli_test.py ${program} --verbose)
add_python_test(Program.StopsAndBalancesAsDocumented answers_test.py ${program} --verbose)
add_python_test(Program.SolvesHeatProblems heat_test.py ${program} --verbose)
add_python_test(Program.ReadsCaseFiles case_test.py ${program} --verbose)
add_python_test(Program.ReadsAndWritesFieldFiles fields_test.py ${program} --verbose)
add_python_test(Program.MatchesElementsByTheirIds numbering_test.py ${program} --verbose)
add_python_test(Program.FollowsAndKeepsASeries series_test.py ${program} --verbose)
add_python_test(Program.LosesNoOutputAndNoResult outputs_test.py ${program} --verbose)
add_python_test(Program.KeepsFilesSafeAndRefusesCheaply safety_test.py ${program} --verbose)
add_python_test(Program.TellsFarmsFromJobs launcher_test.py ${program} --verbose)
add_python_test(Program.WritesWhatPymechAndVtkRead outside_readers_test.py ${program} --verbose)
add_python_test(Program.RunsFlows run_test.py ${program} --verbose)
add_python_test(Program.RunsFlowsWithHeatAndPictures heat_flow_test.py ${program} --verbose)
add_python_test(Program.StopsAndRestartsFlows restart_test.py ${program} --verbose)
add_python_test(Program.RunsInAChainOfJobs slurm_test.py ${program} --verbose)
if(python)
  lockstep_add_mpi_test(Program.RunsFlowsUnderMpirun
    ${python} ${CMAKE_CURRENT_SOURCE_DIR}/run_on_ranks_test.py ${program} ${LOCKSTEP_MPIRUN})
  lockstep_add_mpi_test(Program.RunsOnTwoHosts ${PROJECT_SOURCE_DIR}/scripts/on-two-hosts
    ${python} ${CMAKE_CURRENT_SOURCE_DIR}/two_hosts_test.py ${program} ${LOCKSTEP_MPIRUN})
  lockstep_add_mpi_test(Program.GivesTheSameBytesUnderMpirun
    ${python} ${CMAKE_CURRENT_SOURCE_DIR}/ranks_test.py ${program} ${LOCKSTEP_MPIRUN})
  lockstep_add_mpi_test(Program.ReadsAndWritesFilesUnderMpirun
    ${python} ${CMAKE_CURRENT_SOURCE_DIR}/files_on_ranks_test.py ${program} ${LOCKSTEP_MPIRUN})
endif()
