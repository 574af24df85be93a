#include "group/blackhole/ttsim_server.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio_ext.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <vector>

#include "group/blackhole/system.hpp"

namespace lockstep::group::detail::ttsim {
namespace {

template <class Byte, class Move>
bool move_all(std::span<Byte> bytes, Move move) {
  // The socket's own limit starts anew after each signal.
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!bytes.empty()) {
    const ssize_t moved = move(bytes.data(), bytes.size());
    if (moved < 0 && errno == EINTR && std::chrono::steady_clock::now() < deadline) continue;
    if (moved <= 0) return false;
    bytes = bytes.subspan(moved);
  }
  return true;
}

[[noreturn]] void quit(const char* cause) {
  dprintf(STDOUT_FILENO, "%s\n", cause);
  _exit(1);
}

/// The parent's end of the socket is among them; if it stayed open, this process would never end.
void close_from(int first) {
#ifdef SYS_close_range  // Since Linux 5.9, unless a container forbids it.
  if (syscall(SYS_close_range, first, ~0U, 0) == 0) return;
#endif
  const long end = std::min(sysconf(_SC_OPEN_MAX), 1L << 20);
  for (int file = first; file < end; ++file) close(file);
}

/// Lets go of the parent's handlers, unwritten output and files. Returns the socket's new number.
int leave_parent(int socket, int log) {
  // What is sent to the whole job must not end the chip of a parent that lives on. A fault or an
  // abort ends a process even if it ignores them.
  for (int signal = 1; signal < NSIG; ++signal) {
    if (std::signal(signal, SIG_IGN) == SIG_DFL && signal != SIGINT) std::signal(signal, SIG_DFL);
  }
  __fpurge(stdout);
  __fpurge(stderr);
  constexpr int first_free = STDERR_FILENO + 1;
  socket = fcntl(socket, F_DUPFD, first_free);  // A parent may have closed its standard streams.
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  dup2(socket, first_free);
  close_from(first_free + 1);
  return first_free;
}

template <class Function>
Function* entry_point(void* library, const char* name) {
  void* const address = dlsym(library, name);
  if (address == nullptr) quit(dlerror());
  return reinterpret_cast<Function*>(address);
}

}  // namespace

bool send_all(int socket, std::span<const std::byte> bytes) {
  return move_all(bytes, [=](const void* first, std::size_t size) {
    return ::send(socket, first, size, MSG_NOSIGNAL);
  });
}

bool receive_all(int socket, std::span<std::byte> bytes) {
  return move_all(bytes,
                  [=](void* first, std::size_t size) { return ::recv(socket, first, size, 0); });
}

void serve(const char* library, int socket, int log) noexcept {
  using std::uint32_t;
  using std::uint64_t;
  socket = leave_parent(socket, log);
  void* const loaded = dlopen(library, RTLD_NOW | RTLD_LOCAL);
  if (loaded == nullptr) quit(dlerror());
  entry_point<void()>(loaded, "libttsim_init")();
  const auto config = entry_point<uint32_t(uint32_t, uint32_t)>(loaded, "libttsim_pci_config_rd32");
  const auto read =
      entry_point<void(uint64_t, void*, uint32_t)>(loaded, "libttsim_pci_mem_rd_bytes");
  const auto write =
      entry_point<void(uint64_t, const void*, uint32_t)>(loaded, "libttsim_pci_mem_wr_bytes");
  const auto clock = entry_point<void(uint32_t)>(loaded, "libttsim_clock");
  if (config(0, 0) != blackhole_pci_id) quit("it simulates another chip than Blackhole");
  const uint64_t base = uint64_t{config(0, 0x14)} << 32 | (config(0, 0x10) & ~0xfU);

  std::vector<std::byte> bytes(1);
  Request request{};
  for (bool answers = true; !answers || send_all(socket, bytes);) {
    if (!receive_all(socket, std::as_writable_bytes(std::span(&request, 1)))) break;
    answers = request.kind != Request::Kind::write;
    bytes.resize(request.kind == Request::Kind::clock ? 1 : request.count);
    if (request.kind == Request::Kind::clock) {
      clock(request.count);
    } else if (request.kind == Request::Kind::read) {
      read(base + request.offset, bytes.data(), request.count);
    } else if (receive_all(socket, bytes)) {
      write(base + request.offset, bytes.data(), request.count);
    }
  }
  _exit(0);  // The exit handlers are the parent's.
}

}  // namespace lockstep::group::detail::ttsim
