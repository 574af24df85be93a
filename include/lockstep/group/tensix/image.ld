/* A kernel's image: the bytes that the host writes to a core from address 0, where the core starts.
 * tensix/job.hpp has the rest of the core's memory. */
MEMORY { image : ORIGIN = 0, LENGTH = 128K }
ENTRY(lockstep_boot)

SECTIONS {
  /* One section, so that the zeros of .bss are part of the file. */
  .image : {
    KEEP(*(.text.lockstep_boot))
    *(.text .text.* .rodata .rodata.* .srodata .srodata.* .data .data.* .sdata .sdata.*)
    *(.sbss .sbss.* .bss .bss.*)
    constructors_begin = .;
    KEEP(*(.init_array .init_array.*))
    constructors_end = .;
  } > image
  /DISCARD/ : { *(.eh_frame) }
}

ASSERT(constructors_begin == constructors_end, "a Blackhole kernel's globals must be constant-initialised")
