# How the library's kernels are compiled for its four backends.

# The loops that the cpu backend spends its time in. No trap is ever enabled, and without knowing
# that, GCC would not vectorise a choice between two values.
function(lockstep_optimise target)
  set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS
    "$<$<CONFIG:Release>:$<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=,>${LOCKSTEP_HOT_LEVEL}>"
    "$<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=-fno-math-errno$<COMMA>,>-fno-trapping-math")
  # GCC 12 can crash on headers that were precompiled at a lower level of optimisation.
  if(LOCKSTEP_QUICK)
    lockstep_skip_precompiled_headers(${target} ${ARGN})
  endif()
endfunction()

# Also for all users of the host executor, of whose messages GCC 12 would otherwise warn falsely.
function(lockstep_skip_precompiled_headers target)
  set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# Adds .cu files of generic passes (for_each, for_each_node). One compilation serves all backends.
# A quick build takes them as one file, as nvcc spends seconds on the headers of each.
function(lockstep_add_passes)
  set(sources ${ARGN})
  if(LOCKSTEP_QUICK)
    list(TRANSFORM ARGN REPLACE "(.+)" "#include \"${CMAKE_CURRENT_SOURCE_DIR}/\\1\"\n")
    string(JOIN "" includes ${ARGN})
    set(sources ${CMAKE_CURRENT_BINARY_DIR}/all_passes.cu)
    file(CONFIGURE OUTPUT ${sources} @ONLY CONTENT "${includes}")
  endif()
  target_sources(lockstep PRIVATE ${sources})
  lockstep_optimise(lockstep ${sources})
  if(NOT LOCKSTEP_HAS_CUDA)
    set_property(SOURCE ${sources} TARGET_DIRECTORY lockstep PROPERTY LANGUAGE CXX)
    lockstep_skip_precompiled_headers(lockstep ${sources})
  endif()
endfunction()

function(lockstep_add_generated target name content)
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${name} @ONLY CONTENT "${content}")
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name})
endfunction()

# Emulation spends its time between fibers; optimising harder would only lengthen the build.
function(lockstep_add_emulated target name content)
  lockstep_add_generated(${target} ${name} "${content}")
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name})
  set_property(SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY COMPILE_OPTIONS -O1)
  lockstep_skip_precompiled_headers(${target} ${source})
endfunction()

# Adds .cu files of hand-written kernels twice: through nvcc for the cuda backend, where there is
# one, and as plain C++ for the emulate backend.
function(lockstep_add_kernels)
  foreach(source IN LISTS ARGN)
    file(RELATIVE_PATH in_src ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR}/${source})
    lockstep_add_emulated(lockstep ${source}.cpp
      "#include \"${in_src}\"  // NOLINT(bugprone-suspicious-include)\n")
    if(LOCKSTEP_HAS_CUDA)
      target_sources(lockstep PRIVATE ${source})
    endif()
  endforeach()
endfunction()

# Compiles forms of one header (src/operators/form.hpp) for every backend. A template's bare name
# stands for both kinds of cofactors.
function(lockstep_add_form target header)
  string(MAKE_C_IDENTIFIER ${ARGV2} name)
  list(TRANSFORM ARGN REPLACE "^([A-Za-z:]+)$" "\\1<StoredCofactors>;\\1<TrilinearCofactors>")
  set(own "#include \"${CMAKE_CURRENT_SOURCE_DIR}/${header}\"\n")
  foreach(on OnReference OnSimd gpu::OnThisSide)
    string(MAKE_C_IDENTIFIER ${on} key)
    set(${key} "namespace lockstep::internal {\n")
    foreach(form IN LISTS ARGN)
      string(APPEND ${key} "template void run_form(const ${on}&, const FormJob<${form}>&);\n")
    endforeach()
    string(APPEND ${key} "}\n")
  endforeach()

  set(gpu "${own}#include \"operators/gpu/run_form.hpp\"\n${gpu__OnThisSide}")
  if(LOCKSTEP_HAS_CUDA)
    lockstep_add_generated(${target} forms/${name}.cu "${gpu}")
  endif()
  lockstep_add_emulated(${target} forms/${name}.cpp
    "#include \"operators/reference/run_form.hpp\"\n${gpu}${OnReference}")
  list(JOIN ARGN ", " forms)
  lockstep_add_generated(${target} forms/${name}.simd.cpp
    "${own}#define LOCKSTEP_FORMS ${forms}\n#include \"operators/simd/run_form.hpp\"\n${OnSimd}")
  lockstep_optimise(${target} ${CMAKE_CURRENT_BINARY_DIR}/forms/${name}.simd.cpp)
endfunction()
