# Compiles group kernels for the RISC-V cores of Tenstorrent's Blackhole; see docs/blackhole.md.

option(LOCKSTEP_BLACKHOLE "Compile kernels for Blackhole when Clang and lld are found" ON)

function(lockstep_check_riscv_clang result clang)
  execute_process(COMMAND ${clang} --print-targets OUTPUT_VARIABLE targets ERROR_QUIET)
  string(FIND "${targets}" riscv32 riscv)
  execute_process(COMMAND ${clang} -dumpversion OUTPUT_VARIABLE version ERROR_QUIET)
  if(riscv EQUAL -1 OR version VERSION_LESS 14)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Makes the flat file STEM.bin, which a core runs from its first byte.
function(lockstep_add_blackhole_image target header kernel stem)
  file(CONFIGURE OUTPUT ${stem}.cpp @ONLY CONTENT [[
#include <lockstep/group/tensix/entry.hpp>

#include "@header@"

void lockstep_main() {
  lockstep::group::tensix::run<@kernel@>(lockstep::group::tensix::ParametersOf<@kernel@>{});
}
]])
  set(own $<TARGET_PROPERTY:lockstep::coop,INTERFACE_INCLUDE_DIRECTORIES>)
  set(tensix ${own}/lockstep/group/tensix)
  set(folders $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
  set(macros $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
  # Without the F extension, no operation on floats reaches the core's inexact unit. The target's
  # folders come last, as one of them may hold the host's C library.
  add_custom_command(OUTPUT ${stem}.bin
    COMMAND ${LOCKSTEP_RISCV_CLANG} --target=riscv32-unknown-elf -march=rv32im_zba_zbb -mabi=ilp32
      -mno-relax -std=c++20 -O2 -ffreestanding -nostdlibinc -fno-exceptions -fno-rtti
      -fno-threadsafe-statics -ffp-contract=off -ffunction-sections -fdata-sections -Wall -Wextra
      $<$<BOOL:$<TARGET_PROPERTY:${target},COMPILE_WARNING_AS_ERROR>>:-Werror>
      -DLOCKSTEP_TENSIX "$<$<BOOL:${macros}>:-D$<JOIN:${macros},;-D>>"
      -I${tensix}/freestanding -I${own} "$<$<BOOL:${folders}>:-idirafter$<JOIN:${folders},;-idirafter>>"
      -MD -MQ ${stem}.bin -MF ${stem}.d -c ${stem}.cpp -o ${stem}.o
    COMMAND ${LOCKSTEP_RISCV_LLD} --script=${tensix}/image.ld --gc-sections --oformat=binary
      ${stem}.o -o ${stem}.bin
    DEPENDS ${stem}.cpp ${tensix}/image.ld
    DEPFILE ${stem}.d
    COMMENT "Building ${kernel} for Blackhole"
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# Lets `target` launch the kernels on Blackhole. Each is the full name of a type that `header`
# defines. Without Clang and lld the target still builds, and such a launch throws DeviceError.
function(lockstep_add_blackhole_kernels target header)
  if(NOT ARGN)
    message(FATAL_ERROR "lockstep_add_blackhole_kernels needs a target, a header and a kernel")
  endif()
  if(LOCKSTEP_BLACKHOLE)
    find_program(LOCKSTEP_RISCV_CLANG clang++ VALIDATOR lockstep_check_riscv_clang
      DOC "Clang 14 or later, for Blackhole's cores")
    find_program(LOCKSTEP_RISCV_LLD ld.lld DOC "The linker for Blackhole's cores")
    if(NOT LOCKSTEP_RISCV_CLANG OR NOT LOCKSTEP_RISCV_LLD)
      message(STATUS "No Clang with lld found: ${target} will have no kernels for Blackhole")
    endif()
  endif()

  cmake_path(ABSOLUTE_PATH header NORMALIZE)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/blackhole/${target})
  set(source "#include <lockstep/group.hpp>\n\n#include \"${header}\"\n")
  set(images "")
  foreach(kernel IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER "${target}_${kernel}" name)
    set(bytes "")
    if(LOCKSTEP_BLACKHOLE AND LOCKSTEP_RISCV_CLANG AND LOCKSTEP_RISCV_LLD)
      lockstep_add_blackhole_image(${target} ${header} ${kernel} ${folder}/${name})
      list(APPEND images ${folder}/${name}.bin)
      set(bytes ".incbin \"${folder}/${name}.bin\"")
    endif()
    string(CONFIGURE [[

asm(R"(.pushsection .rodata
lockstep_@name@: @bytes@
lockstep_@name@_end: .popsection)");
extern "C" __attribute__((visibility("hidden"))) const std::byte lockstep_@name@[], lockstep_@name@_end[];

template <>
std::span<const std::byte> lockstep::group::detail::blackhole_image<@kernel@>() {
  return {lockstep_@name@, lockstep_@name@_end};
}
]] definition @ONLY)
    string(APPEND source "${definition}")
  endforeach()

  # The images get a target of their own, as `target` may be another folder's.
  set(host_source ${folder}/${name}.host.cpp)
  file(CONFIGURE OUTPUT ${host_source} @ONLY CONTENT "${source}")
  add_custom_target(${name}-images DEPENDS ${images})
  add_dependencies(${target} ${name}-images)
  target_sources(${target} PRIVATE ${host_source})
  set_source_files_properties(${host_source} TARGET_DIRECTORY ${target} PROPERTIES
    OBJECT_DEPENDS "${images}" COMPILE_OPTIONS -fno-lto SKIP_PRECOMPILE_HEADERS ON)
endfunction()
