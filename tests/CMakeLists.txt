find_package(GTest REQUIRED)
include(GoogleTest)

# Builds the test program test-NAME from the given sources and registers its tests, with any
# PROPERTIES that follow.
function(lockstep_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" PROPERTIES)
  add_executable(test-${name} ${given_UNPARSED_ARGUMENTS})
  lockstep_configure_target(test-${name})
  list(LENGTH given_UNPARSED_ARGUMENTS sources)
  if(sources GREATER 3)
    lockstep_compile_by_folder(test-${name})
  endif()
  target_include_directories(test-${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test-${name} PRIVATE GTest::gtest_main GTest::gmock)
  gtest_discover_tests(test-${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES ${given_PROPERTIES})
endfunction()

find_program(python python3 HINTS ${PROJECT_SOURCE_DIR}/.venv/bin NO_CACHE)

# Runs a script of the current folder with the given arguments, or reports it skipped without Python.
function(add_python_test name script)
  if(python)
    add_test(NAME ${name} COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  else()
    add_test(NAME ${name} COMMAND sh -c "exit 77")
  endif()
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# For the tests of inner layers.
add_library(in-process-ranks STATIC support/in_process.cpp)
lockstep_configure_target(in-process-ranks)
target_include_directories(in-process-ranks PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(in-process-ranks PUBLIC lockstep-internal PRIVATE fmt::fmt)

add_subdirectory(coop)
add_subdirectory(group)
add_subdirectory(runtime)
add_subdirectory(array)
add_subdirectory(exchange)
add_subdirectory(mesh)
add_subdirectory(space)
add_subdirectory(field)
add_subdirectory(operators)
add_subdirectory(formula)
add_subdirectory(io)
add_subdirectory(elliptic)
add_subdirectory(flow)
add_subdirectory(app)
add_subdirectory(embedding)
add_subdirectory(bindings)
add_subdirectory(package)
add_subdirectory(docs)
add_subdirectory(validation)

add_python_test(Layers.IncludesRunOneWay layers_test.py)
