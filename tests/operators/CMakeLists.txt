lockstep_add_tests(operators flow_operators_test.cpp helmholtz_test.cpp node_operators_test.cpp
  operator_bits_test.cpp operator_values_test.cpp)
lockstep_add_form(test-operators slope_form.hpp test::SlopeForm)
target_link_libraries(test-operators PRIVATE in-process-ranks PkgConfig::highway)
target_compile_options(test-operators PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
if(LOCKSTEP_HAS_CUDA)
  target_sources(test-operators PRIVATE device_test.cu)

  file(GLOB python_tools ${PROJECT_SOURCE_DIR}/.venv/lib/*/site-packages/nvidia/*/bin)
  find_program(cuobjdump cuobjdump HINTS ${CUDAToolkit_BIN_DIR} ${python_tools} NO_CACHE)
  add_test(NAME StagedCdtp.IsMadeOfBulkCopiesAndMatrixInstructions
    COMMAND ${CMAKE_COMMAND} -DCUOBJDUMP=${cuobjdump}
            "-DOBJECT=$<FILTER:$<TARGET_OBJECTS:lockstep>,INCLUDE,staged_cdtp.cu.o>"
            -P ${CMAKE_CURRENT_SOURCE_DIR}/machine_code_test.cmake)
  set_tests_properties(StagedCdtp.IsMadeOfBulkCopiesAndMatrixInstructions PROPERTIES
    SKIP_REGULAR_EXPRESSION "Skipped: ")
endif()
