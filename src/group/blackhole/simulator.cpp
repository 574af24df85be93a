// The link to Tenstorrent's simulator, which runs in a child process.
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <utility>

#include <lockstep/group/link.hpp>

#include "group/blackhole/system.hpp"
#include "group/blackhole/ttsim_server.hpp"
#include "group/text.hpp"

namespace lockstep::group {
namespace detail {
namespace {

class SimulatorLink final : public Link {
 public:
  explicit SimulatorLink(const std::string& library) : Link(1e6), library_(library) {
    const auto check = [&](int result) {
      return check_system(result, "starting a process for", library);
    };
    log_.reset(check(memfd_create("ttsim", MFD_CLOEXEC)));
    int ends[2] = {};
    check(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends));
    socket_.reset(ends[0]);
    Descriptor childs_end(ends[1]);
    const timeval patience{.tv_sec = ttsim::patience.count(), .tv_usec = 0};
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
      check(setsockopt(socket_.get(), SOL_SOCKET, option, &patience, sizeof patience));
    }
    child_ = check(fork());
    if (child_ == 0) ttsim::serve(library.c_str(), childs_end.get(), log_.get());
    childs_end.reset(-1);
    await_answer();
  }

  ~SimulatorLink() override {
    if (failure_.empty()) end_child();
  }

  void aim(Coordinate node, std::uint64_t address) override {
    check_aim(node, address);
    if (aimed_at_ == std::pair(node, address)) return;
    constexpr std::uint32_t first_windows_registers = 0x1fc00000;
    constexpr std::uint32_t strict_order = 0x40;
    const std::uint32_t words[] = {
        static_cast<std::uint32_t>(address >> 21),
        static_cast<std::uint32_t>(address >> 53 | node.x << 11 | node.y << 17), strict_order};
    for (int at = 0; at < 3; ++at) {
      write_pci(first_windows_registers + 4 * at, std::as_bytes(std::span(&words[at], 1)));
    }
    aimed_at_ = {node, address};
  }

  void read(std::uint32_t offset, std::span<std::byte> bytes) override {
    check_in_window(offset, bytes.size());
    send({Kind::read, static_cast<std::uint32_t>(bytes.size()), offset});
    check(ttsim::receive_all(socket_.get(), bytes));
  }

  void write(std::uint32_t offset, std::span<const std::byte> bytes) override {
    check_in_window(offset, bytes.size());
    write_pci(offset, bytes);
  }

  /// In steps, so that each answer comes well within the socket's limit.
  void pass_time(Seconds time) override {
    constexpr std::int64_t step = 100'000;
    for (std::int64_t left = std::llround(time.count() * cycles_per_second()); left > 0;
         left -= step) {
      send({Kind::clock, static_cast<std::uint32_t>(std::min(left, step)), 0});
      await_answer();
    }
  }

 private:
  using Kind = ttsim::Request::Kind;

  void send(const ttsim::Request& request) {
    check(failure_.empty() &&
          ttsim::send_all(socket_.get(), std::as_bytes(std::span(&request, 1))));
  }

  /// The window is the first 2 MiB of the chip's PCI memory.
  void write_pci(std::uint32_t offset, std::span<const std::byte> bytes) {
    send({Kind::write, static_cast<std::uint32_t>(bytes.size()), offset});
    check(ttsim::send_all(socket_.get(), bytes));
  }

  void await_answer() {
    std::byte answer{};
    check(ttsim::receive_all(socket_.get(), {&answer, 1}));
  }

  void check(bool succeeded) {
    if (succeeded) return;
    if (failure_.empty()) {
      const int status = end_child();
      failure_ = text("the simulator ", library_, " stopped: ", last_words(status));
    }
    throw DeviceError(failure_);
  }

  /// Returns its status, which the signal does not change if it has ended already.
  int end_child() const {
    int status = 0;
    if (waitpid(child_, &status, WNOHANG) != 0) return status;
    kill(child_, SIGKILL);
    while (waitpid(child_, &status, 0) < 0 && errno == EINTR) continue;
    return status;
  }

  std::string last_words(int status) const {
    std::string words(2000, '\0');
    const off_t start = std::max<off_t>(0, lseek(log_.get(), 0, SEEK_END) - std::ssize(words));
    words.resize(std::max<ssize_t>(0, pread(log_.get(), words.data(), words.size(), start)));
    words.erase(words.find_last_not_of('\n') + 1);
    if (!words.empty()) return words;
    if (!WIFSIGNALED(status)) return text("it exited with status ", WEXITSTATUS(status));
    return WTERMSIG(status) == SIGKILL ? "it was killed, or did not answer"
                                       : text("it got signal ", WTERMSIG(status));
  }

  std::string library_;
  Descriptor log_;
  Descriptor socket_;
  pid_t child_ = 0;
  std::string failure_;  ///< Once set, the child is gone.
  std::optional<std::pair<Coordinate, std::uint64_t>> aimed_at_;
};

}  // namespace
}  // namespace detail

std::unique_ptr<Link> open_simulator(const std::string& library) {
  if (library.empty()) throw InputError("the simulator's library needs a name");
  return std::make_unique<detail::SimulatorLink>(library);
}

std::unique_ptr<Link> open_simulator() {
  const char* const library = std::getenv("LOCKSTEP_TTSIM");
  if (library == nullptr || *library == '\0') {
    throw DeviceError(
        "no simulator: set LOCKSTEP_TTSIM to the file of ttsim's library for Blackhole");
  }
  return open_simulator(library);
}

}  // namespace lockstep::group
