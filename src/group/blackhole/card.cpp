// The link to a card, through version 2 of the ioctls of Tenstorrent's kernel driver, tt-kmd.
#include <fcntl.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <ios>
#include <optional>
#include <thread>
#include <utility>

#include <lockstep/group/link.hpp>

#include "group/blackhole/system.hpp"
#include "group/text.hpp"

namespace lockstep::group {
namespace detail {
namespace {

// Each has the caller's fields and then the driver's. The driver calls a window a TLB.

struct Identify {
  static constexpr unsigned long code = 0xfa00;
  std::uint32_t room = 8;  ///< For the next two.
  std::uint32_t filled = 0;
  std::uint32_t pci_id = 0;
};

struct AllocateWindow {
  static constexpr unsigned long code = 0xfa0b;
  std::uint64_t bytes = Link::window_bytes;
  std::uint64_t reserved = 0;
  std::uint32_t window = 0;
  std::uint64_t uncached_offset = 0;  ///< For mmap.
  std::uint64_t unused[2] = {};
};

struct AimWindow {
  static constexpr unsigned long code = 0xfa0d;
  std::uint32_t window;
  std::uint32_t reserved = 0;
  std::uint64_t address;
  std::uint16_t x;
  std::uint16_t y;
  std::uint16_t first_corner[2] = {};  ///< Of a multicast.
  std::uint8_t network = 0;
  std::uint8_t multicast = 0;
  std::uint8_t strict_order = 1;
  std::uint8_t unused[21] = {};
};

static_assert(sizeof(AllocateWindow) == 48 && sizeof(AimWindow) == 48);

class CardLink final : public Link {
 public:
  /// The clock is the highest, so that no wait ends early. O_APPEND would leave the power off.
  explicit CardLink(const std::string& device)
      : Link(1.35e9),
        device_(device),
        file_(check_system(::open(device.c_str(), O_RDWR | O_CLOEXEC), "opening", device)) {
    const std::uint32_t id = ask("asking Tenstorrent's driver about", Identify{}).pci_id;
    if (id != blackhole_pci_id) {
      throw DeviceError(text(device, " is no Blackhole: its PCI id is 0x", std::hex, id));
    }
    check_system(flock(file_.get(), LOCK_EX | LOCK_NB), "taking sole use of", device);
    const AllocateWindow allocated = ask("allocating a window of", AllocateWindow{});
    window_ = allocated.window;
    mapping_ = mmap(nullptr, window_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(),
                    static_cast<off_t>(allocated.uncached_offset));
    check_system(mapping_ == MAP_FAILED ? -1 : 0, "mapping a window of", device);
  }

  /// Closing the file frees the window.
  ~CardLink() override {
    complete_writes();
    munmap(mapping_, window_bytes);
  }

  void aim(Coordinate node, std::uint64_t address) override {
    check_aim(node, address);
    if (aimed_at_ == std::pair(node, address)) return;
    complete_writes();
    ask("aiming a window of", AimWindow{.window = window_,
                                        .address = address,
                                        .x = static_cast<std::uint16_t>(node.x),
                                        .y = static_cast<std::uint16_t>(node.y)});
    aimed_at_ = {node, address};
  }

  void read(std::uint32_t offset, std::span<std::byte> bytes) override {
    for_each_word(offset, bytes, [&](std::uint32_t at, std::span<std::byte> part) {
      const std::uint32_t value = word(at);
      std::memcpy(part.data(), reinterpret_cast<const char*>(&value) + at % 4, part.size());
    });
  }

  void write(std::uint32_t offset, std::span<const std::byte> bytes) override {
    for_each_word(offset, bytes, [&](std::uint32_t at, std::span<const std::byte> part) {
      std::uint32_t value = part.size() < 4 ? word(at) : 0;
      std::memcpy(reinterpret_cast<char*>(&value) + at % 4, part.data(), part.size());
      word(at) = value;
      last_write_ = at;
    });
  }

  void pass_time(Seconds time) override { std::this_thread::sleep_for(time); }

 private:
  template <class Message>
  Message ask(const char* doing, Message message) {
    check_system(ioctl(file_.get(), Message::code, &message), doing, device_);
    return message;
  }

  volatile std::uint32_t& word(std::uint32_t offset) const {
    return static_cast<volatile std::uint32_t*>(mapping_)[offset / 4];
  }

  /// Registers take only whole words, and memcpy could use any width.
  template <class Byte, class Move>
  static void for_each_word(std::uint32_t offset, std::span<Byte> bytes, Move move) {
    check_in_window(offset, bytes.size());
    for (std::size_t done = 0, size = 0; done < bytes.size(); done += size) {
      size = std::min(bytes.size() - done, 4 - (offset + done) % 4);
      move(offset + done, bytes.subspan(done, size));
    }
  }

  /// Strict order holds within one aim, so a read shows that the writes before it have landed.
  void complete_writes() {
    if (!last_write_) return;
    [[maybe_unused]] const std::uint32_t read_back = word(*last_write_);
    last_write_.reset();
  }

  std::string device_;
  Descriptor file_;
  std::uint32_t window_ = 0;
  void* mapping_ = nullptr;
  std::optional<std::pair<Coordinate, std::uint64_t>> aimed_at_;
  std::optional<std::uint32_t> last_write_;
};

}  // namespace
}  // namespace detail

std::unique_ptr<Link> open_card(const std::string& device) {
  return std::make_unique<detail::CardLink>(device);
}

}  // namespace lockstep::group
