# The extension module lockstep._core. Outside a wheel, build/python then holds the whole package.

if(NOT DEFINED Python_EXECUTABLE AND EXISTS ${PROJECT_SOURCE_DIR}/.venv/bin/python)
  set(Python_EXECUTABLE ${PROJECT_SOURCE_DIR}/.venv/bin/python)
endif()
# scikit-build-core brings its own FindPython to an older CMake.
if(SKBUILD OR CMAKE_VERSION VERSION_GREATER_EQUAL 3.26)
  set(stable_abi OPTIONAL_COMPONENTS Development.SABIModule)
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${stable_abi})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_folder OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind 3.1 CONFIG REQUIRED HINTS ${nanobind_folder})

include(Operators.cmake)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS lockstep/_core.pyi)
file(READ lockstep/_core.pyi stub)
write_python_operators(Operators)
write_python_operators(RawOperators)
set(whole_stub ${CMAKE_CURRENT_BINARY_DIR}/_core.pyi)
file(CONFIGURE OUTPUT ${whole_stub} CONTENT "${stub}" @ONLY)

set(in_every_call array.cpp array_functions.cpp axes.cpp call.cpp cupy_arrays.cpp dlpack.cpp field_call.cpp
  gpu.cpp interpreter.cpp libraries.cpp numpy_arrays.cpp torch_arrays.cpp)
nanobind_add_module(lockstep-python STABLE_ABI NB_DOMAIN lockstep NB_SUPPRESS_WARNINGS NOMINSIZE
  ${in_every_call}
  case.cpp data.cpp files.cpp flow.cpp gather_scatter.cpp matmul.cpp module.cpp monitors.cpp
  operators.cpp ranks.cpp request.cpp run.cpp scatter.cpp solve.cpp solver.cpp space.cpp
  ../../formula/own_side.cpp)
lockstep_configure_target(lockstep-python)
target_link_libraries(lockstep-python PRIVATE
  lockstep-request lockstep Boost::headers fmt::fmt)
if(LOCKSTEP_HAS_CUDA)
  target_link_libraries(lockstep-python PRIVATE CUDA::cudart_static)
endif()
# Most files only direct the library; optimising them harder would lengthen the build.
target_compile_options(lockstep-python PRIVATE -O1)
set_property(SOURCE ${in_every_call} PROPERTY COMPILE_OPTIONS -O2 -fno-plt)
target_link_options(lockstep-python PRIVATE LINKER:--exclude-libs,ALL)

set(package ${PROJECT_BINARY_DIR}/python/lockstep)
set_target_properties(lockstep-python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} INTERPRETER ${Python_EXECUTABLE})
if(SKBUILD)
  install(FILES ${whole_stub} DESTINATION . COMPONENT runtime)
else()
  file(MAKE_DIRECTORY ${package}/bin)
  file(GLOB sources CONFIGURE_DEPENDS lockstep/*.py lockstep/py.typed)
  foreach(source ${sources} ${whole_stub})
    cmake_path(GET source FILENAME name)
    file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
  endforeach()
  add_custom_command(TARGET lockstep-python POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:lockstep-cli> ${package}/bin/lockstep)
  add_dependencies(lockstep-python lockstep-cli)
endif()
