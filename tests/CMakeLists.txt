find_package(GTest REQUIRED)
include(GoogleTest)

# Builds the test program test-NAME from the given sources and registers its tests.
function(lockstep_add_tests name)
  add_executable(test-${name} ${ARGN})
  lockstep_configure_target(test-${name})
  target_include_directories(test-${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test-${name} PRIVATE GTest::gtest_main GTest::gmock)
  gtest_discover_tests(test-${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

add_subdirectory(coop)
add_subdirectory(array)
add_subdirectory(exchange)
add_subdirectory(mesh)
add_subdirectory(space)
add_subdirectory(solve)
add_subdirectory(app)
