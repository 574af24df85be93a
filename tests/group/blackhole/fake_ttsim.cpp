// A stand-in for the simulator's library: a little memory, and a violation as soon as time passes.
// A byte written just past the memory is a signal for it to get.
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {
char memory[64];
}

extern "C" {

void libttsim_init() {}

std::uint32_t libttsim_pci_config_rd32(std::uint32_t /*device*/, std::uint32_t offset) {
  return offset == 0 ? 0xb1401e52 : 0;
}

void libttsim_pci_mem_rd_bytes(std::uint64_t address, void* bytes, std::uint32_t size) {
  if (address + size <= sizeof memory) std::memcpy(bytes, memory + address, size);
}

void libttsim_pci_mem_wr_bytes(std::uint64_t address, const void* bytes, std::uint32_t size) {
  if (address + size <= sizeof memory) std::memcpy(memory + address, bytes, size);
  if (address == sizeof memory) std::raise(*static_cast<const char*>(bytes));
}

void libttsim_clock(std::uint32_t cycles) {
  std::printf("ERROR: %u cycles\n", cycles);
  std::fflush(stdout);
  std::_Exit(1);
}
}
