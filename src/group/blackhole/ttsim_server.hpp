// The child process that holds the simulator, and the messages by which it is driven.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>

namespace lockstep::group::detail::ttsim {

/// How long the parent waits for an answer.
inline constexpr std::chrono::seconds patience{120};

/// A write's bytes follow it. Only a read and `clock` are answered, the latter with one byte.
struct Request {
  enum class Kind : std::uint32_t { read, write, clock } kind;
  std::uint32_t count;   ///< Of bytes or cycles.
  std::uint64_t offset;  ///< In the chip's first range of PCI memory.
};

// False if the other end is gone or, where the socket has a time limit, silent.
bool send_all(int socket, std::span<const std::byte> bytes);
bool receive_all(int socket, std::span<std::byte> bytes);

/// Sends one byte when the chip is up, and serves requests until the socket closes. All that the
/// process prints goes to `log`.
[[noreturn]] void serve(const char* library, int socket, int log) noexcept;

}  // namespace lockstep::group::detail::ttsim
