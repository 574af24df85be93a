# To add a target NAME: define exercise() of target.hpp in a source file, put a few small inputs in
# corpus/NAME/accepted and corpus/NAME/refused, and call lockstep_add_fuzzer below. An ordinary
# build then replays them as the test fuzz.NAME. With Clang and LOCKSTEP_FUZZ, it builds fuzz-NAME:
#
#   fuzz/run NAME [SECONDS]

if(LOCKSTEP_FUZZ)
  # Only the parts of the library that read input are instrumented. A new reader's files go here.
  get_target_property(fuzzed_sources lockstep SOURCES)
  list(FILTER fuzzed_sources INCLUDE REGEX "/src/(basis/|mesh/|io/field/|formula/)")
  list(FILTER fuzzed_sources EXCLUDE REGEX "/(distributed/|formula_in_time|own_side|sampling|variables|partition|snapshot|space_with_geometry|writer)")
  add_library(lockstep-fuzzed STATIC ${fuzzed_sources})
  lockstep_configure_target(lockstep-fuzzed)
  target_include_directories(lockstep-fuzzed PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(lockstep-fuzzed PUBLIC fmt::fmt PkgConfig::sleef)
  target_compile_definitions(lockstep-fuzzed PUBLIC _GLIBCXX_ASSERTIONS)
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(lockstep-fuzzed PUBLIC -O1 -gline-tables-only ${sanitizers})
  target_link_options(lockstep-fuzzed PUBLIC ${sanitizers})
else()
  add_library(fuzz-replay OBJECT replay.cpp)
  lockstep_configure_target(fuzz-replay)
  target_include_directories(fuzz-replay PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(fuzz-replay PUBLIC lockstep-internal)
  target_compile_options(fuzz-replay PUBLIC -O0)
endif()

# The sources see NAME as the string LOCKSTEP_FUZZ_TARGET.
function(lockstep_add_fuzzer name)
  if(LOCKSTEP_FUZZ)
    set(program fuzz-${name})
    add_executable(${program} libfuzzer_entry.cpp ${ARGN})
    target_link_libraries(${program} PRIVATE lockstep-fuzzed)
  else()
    set(program replay-${name})
    add_executable(${program} ${ARGN})
    target_link_libraries(${program} PRIVATE fuzz-replay)
    add_test(NAME fuzz.${name} COMMAND ${program} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
  endif()
  lockstep_configure_target(${program})
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${program} PRIVATE LOCKSTEP_FUZZ_TARGET="${name}")
endfunction()

lockstep_add_fuzzer(msh mesh_file.cpp)
lockstep_add_fuzzer(nmsh mesh_file.cpp)
lockstep_add_fuzzer(re2 mesh_file.cpp)
lockstep_add_fuzzer(rea mesh_file.cpp)
lockstep_add_fuzzer(field field_file.cpp)
lockstep_add_fuzzer(formula formula.cpp)
lockstep_add_fuzzer(case case_file.cpp)
lockstep_add_fuzzer(checkpoint checkpoint_file.cpp)
if(LOCKSTEP_FUZZ)
  # A checkpoint is read onto a space, which the plain library supplies.
  file(GLOB checkpoint_sources ../src/io/checkpoint/*.cpp)
  target_sources(fuzz-checkpoint PRIVATE ${checkpoint_sources})
  target_link_libraries(fuzz-checkpoint PRIVATE lockstep-internal PkgConfig::xxhash)
  target_sources(fuzz-case PRIVATE ../src/request/case/case_file.cpp ../src/request/case/case_node.cpp
    ../src/request/case/spelling.cpp)
  target_include_directories(fuzz-case SYSTEM PRIVATE ${toml_include_dir})
else()
  target_link_libraries(replay-case PRIVATE lockstep-case)
  target_link_libraries(replay-checkpoint PRIVATE PkgConfig::xxhash)
endif()
