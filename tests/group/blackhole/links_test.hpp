// The two links, against stand-ins for the simulator's library and for the card's driver.
#pragma once

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstdarg>
#include <optional>
#include <thread>

#include "group/blackhole/fake_chip_test.hpp"

namespace lockstep::test {
namespace {

TEST(SimulatorLink, NamesALibraryThatIsMissingOrIsNoSimulator) {
  expect_device_error("no-such-libttsim.so: cannot open shared object file",
                      [] { group::open_simulator("./no-such-libttsim.so"); });
  expect_device_error("undefined symbol: libttsim_init",
                      [] { group::open_simulator("libm.so.6"); });
}

TEST(SimulatorLink, OutlivesASimulatorThatExitsAndRepeatsItsLastWords) {
  std::fputs("This waits in a buffer of the parent, and must not be among them.\n", stdout);
  const std::unique_ptr<group::Link> link = group::open_simulator(FAKE_TTSIM);
  link->store({1, 2}, 8, 77);
  EXPECT_EQ(link->load({1, 2}, 8), 77);
  expect_device_error("stopped: ERROR: 2000 cycles",
                      [&] { link->pass_time(group::Seconds{2e-3}); });
  expect_device_error("stopped: ERROR: 2000 cycles", [&] { link->load({1, 2}, 8); });
}

TEST(SimulatorLink, SurvivesTheSignalsThatItsParentSurvives) {
  const auto on_hangup = std::signal(SIGHUP, SIG_IGN);  // As under nohup.
  const auto on_warning = std::signal(SIGUSR1, [](int /*signal*/) { _exit(1); });
  const std::unique_ptr<group::Link> link = group::open_simulator(FAKE_TTSIM);
  std::signal(SIGHUP, on_hangup);
  std::signal(SIGUSR1, on_warning);
  const auto send = [&](char signal) {
    link->store({1, 2}, 64, signal);
    link->load({1, 2}, 0);
  };
  for (const char signal : {SIGHUP, SIGUSR1, SIGINT}) EXPECT_NO_THROW(send(signal));
  expect_device_error("it got signal 15", [&] { send(SIGTERM); });
}

#ifdef SYS_close_range
/// For the calling thread and its children, as on a kernel that lacks the call.
bool take_close_range_away() {
  sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_close_range, 0, 1),
                         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
                         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const sock_fprog filter{std::size(rules), rules};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

TEST(SimulatorLink, KeepsNoneOfItsParentsFilesOpenOnOldKernelsEither) {
  const auto expect_none_open = [] {
    int ends[2] = {};
    ASSERT_EQ(pipe2(ends, O_NONBLOCK), 0);
    const int writer = fcntl(ends[1], F_DUPFD, 100);
    close(ends[1]);
    const std::unique_ptr<group::Link> link = group::open_simulator(FAKE_TTSIM);
    close(writer);
    char byte = 0;
    EXPECT_EQ(read(ends[0], &byte, 1), 0) << "the pipe still has a writer";
    close(ends[0]);
  };
  expect_none_open();
  std::thread([&] {
    if (take_close_range_away()) expect_none_open();
  }).join();
}
#endif

/// A file in memory, whose ioctls this program answers. The offsets are those of tt-kmd's ioctl.h.
struct FakeCard {
  static constexpr std::uint64_t window_offset = 4096;
  static inline FakeCard* present = nullptr;

  int file = memfd_create("card", 0);
  std::string path = "/proc/self/fd/" + std::to_string(file);
  std::uint16_t device_id = 0xb140;
  std::vector<std::tuple<std::uint64_t, int, int>> aims;

  FakeCard() {
    EXPECT_EQ(ftruncate(file, window_offset + group::Link::window_bytes), 0);
    present = this;
  }
  ~FakeCard() {
    present = nullptr;
    close(file);
  }

  template <class T>
  static T& field(void* message, int offset) {
    return *reinterpret_cast<T*>(static_cast<char*>(message) + offset);
  }

  void answer(unsigned long code, void* message) {
    if (code == 0xfa00) {
      ASSERT_GE(field<std::uint32_t>(message, 0), 8);
      field<std::uint16_t>(message, 8) = 0x1e52;
      field<std::uint16_t>(message, 10) = device_id;
    } else if (code == 0xfa0b) {
      EXPECT_EQ(field<std::uint64_t>(message, 0), 2 << 20);
      field<std::uint32_t>(message, 16) = 5;
      field<std::uint64_t>(message, 24) = window_offset;
    } else {
      ASSERT_EQ(code, 0xfa0d);
      EXPECT_EQ(field<std::uint32_t>(message, 0), 5);
      EXPECT_EQ(field<std::uint32_t>(message, 24), 1 << 16) << "network 0, unicast, strict order";
      aims.emplace_back(field<std::uint64_t>(message, 8), field<std::uint16_t>(message, 16),
                        field<std::uint16_t>(message, 18));
    }
  }
};

TEST(CardLink, AimsAndUsesAWindowAsTheDriverDocuments) {
  FakeCard card;
  const std::unique_ptr<group::Link> link = group::open_card(card.path);
  link->store({17, 12}, 0x600000, std::array<char, 12>{"..........."});
  link->store({17, 12}, 0x600003, std::array{'a', 'b', 'c', 'd', 'e', 'f'});
  char bytes[12] = {};
  ASSERT_EQ(pread(card.file, bytes, sizeof bytes, FakeCard::window_offset), sizeof bytes);
  EXPECT_STREQ(bytes, "...abcdef..");
  EXPECT_THAT((link->load<std::array<char, 3>>({1, 2}, 2)), testing::ElementsAre('.', 'a', 'b'));
  using Aim = std::tuple<std::uint64_t, int, int>;
  EXPECT_THAT(card.aims, testing::ElementsAre(Aim{0x600000, 17, 12}, Aim{0, 1, 2}));
  expect_device_error("taking sole use", [&] { group::open_card(card.path); });
}

TEST(Links, RefuseAccessesOutsideAWindow) {
  FakeCard card;
  std::byte bytes[8] = {};
  for (const auto& link : {group::open_simulator(FAKE_TTSIM), group::open_card(card.path)}) {
    expect_input_error("not at 64 in (1, 2)", [&] { link->aim({1, 2}, 64); });
    expect_input_error("in (64, 2)", [&] { link->aim({64, 2}, 0); });
    expect_input_error("not of 8 at 2097148", [&] { link->read((2 << 20) - 4, bytes); });
    expect_input_error("not of 0 at 16", [&] { link->write(16, {}); });
  }
}

TEST(CardLink, NamesWhatIsNoCardOrAnotherChip) {
  expect_device_error("opening no-such-card: No such file",
                      [] { group::open_card("no-such-card"); });
  FakeCard card;
  card.device_id = 0x401e;
  expect_device_error("its PCI id is 0x401e1e52", [&] { group::open_card(card.path); });
  FakeCard::present = nullptr;
  expect_device_error("asking Tenstorrent's driver about", [&] { group::open_card(card.path); });
}

}  // namespace
}  // namespace lockstep::test

/// Takes the place of the C library's in this program.
extern "C" int ioctl(int file, unsigned long code, ...) noexcept {
  std::va_list more;
  va_start(more, code);
  void* const message = va_arg(more, void*);
  va_end(more);
  lockstep::test::FakeCard* const card = lockstep::test::FakeCard::present;
  if (card == nullptr) return static_cast<int>(syscall(SYS_ioctl, file, code, message));
  card->answer(code, message);
  return 0;
}
