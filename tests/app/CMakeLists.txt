lockstep_add_tests(app formula_test.cpp vtu_test.cpp)
target_link_libraries(test-app PRIVATE lockstep Threads::Threads)

# VTK's own reader judges sample files. `make test` installs it into .venv.
add_executable(write-vtu-sample vtu_sample.cpp)
lockstep_configure_target(write-vtu-sample)
target_include_directories(write-vtu-sample PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(write-vtu-sample PRIVATE lockstep)
find_program(python python3 HINTS ${PROJECT_SOURCE_DIR}/.venv/bin NO_CACHE)
if(python)
  add_test(NAME Vtu.VtkReadsAndProbesIt COMMAND
    ${python} ${CMAKE_CURRENT_SOURCE_DIR}/vtu_reader_test.py $<TARGET_FILE:write-vtu-sample>)
else()
  add_test(NAME Vtu.VtkReadsAndProbesIt COMMAND sh -c "exit 77")
endif()
set_tests_properties(Vtu.VtkReadsAndProbesIt PROPERTIES SKIP_RETURN_CODE 77)

if(python)
  add_test(NAME Program.BehavesAsDocumented COMMAND
    ${python} ${CMAKE_CURRENT_SOURCE_DIR}/cli_test.py $<TARGET_FILE:lockstep-cli> --verbose)
else()
  add_test(NAME Program.BehavesAsDocumented COMMAND sh -c "exit 77")
endif()
set_tests_properties(Program.BehavesAsDocumented PROPERTIES SKIP_RETURN_CODE 77)
