# Disassembles the staged cdtp kernels in OBJECT with CUOBJDUMP, and looks for the instructions that
# they exist for.
if(NOT CUOBJDUMP)
  message("Skipped: there is no cuobjdump")
  return()
endif()
get_filename_component(tools ${CUOBJDUMP} DIRECTORY)
set(ENV{PATH} "$ENV{PATH}:${tools}")
execute_process(COMMAND ${CUOBJDUMP} -sass ${OBJECT} OUTPUT_VARIABLE code COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "code for sm_[0-9]+" architectures "${code}")
list(REMOVE_DUPLICATES architectures)
if(NOT architectures STREQUAL "code for sm_90")
  message("Skipped: the machine code is not for sm_90 alone")
  return()
endif()

function(expect_count pattern wanted)
  string(REGEX MATCHALL "${pattern}" found "${code}")
  list(LENGTH found count)
  if(NOT count EQUAL wanted)
    message(FATAL_ERROR "${pattern}: found ${count}, expected ${wanted}")
  endif()
endfunction()

# Two kernels, with one wait and with two. Each has four copies, and four products along each axis.
expect_count("Function : [^\n]*StagedCdtp" 2)
expect_count("UBLKCP" 8)
expect_count("DMMA" 24)
expect_count("DFMA" 0)
