// How the file is written. vtu_reader_test.py checks what it holds.
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <lockstep/mesh.hpp>
#include <lockstep/vtu.hpp>

#include "io/vtu/xml_text.hpp"
#include "support/scratch.hpp"

namespace lockstep::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Vtu : public testing::Test {
 protected:
  void write(std::string_view name, const std::vector<OutputField>& fields = {}) const {
    write_vtu(folder.path() / name, box_mesh(2, 1, 1), std::array{-1.0, 1.0}, fields);
  }

  auto file_count() const { return std::distance(fs::directory_iterator(folder.path()), {}); }

  ScratchFolder folder;
};

TEST_F(Vtu, ReplacesALongerFileCompletely) {
  folder.write("old.vtu", std::string(100'000, 'x'));
  write("old.vtu");
  write("new.vtu");
  EXPECT_EQ(folder.read("old.vtu"), folder.read("new.vtu"));
  EXPECT_EQ(file_count(), 2);
}

TEST_F(Vtu, AFailureLeavesTheOldFileAndNothingElse) {
  folder.write("u.vtu", "old");
  const OutputField failing{"u", [](std::int64_t element, std::span<double>) {
                              if (element == 1) throw Error("lost");
                            }};
  EXPECT_THROW(write("u.vtu", {failing}), Error);
  EXPECT_EQ(folder.read("u.vtu"), "old");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Vtu, ASignalThatEndsTheCallerLeavesNothing) {
  for (const int number : {SIGTERM, SIGUSR1, SIGALRM, SIGRTMIN}) {
    const OutputField signalling{"u", [=](std::int64_t, std::span<double>) { std::raise(number); }};
    EXPECT_EXIT(write("u.vtu", {signalling}), testing::KilledBySignal(number), "");
    EXPECT_EQ(file_count(), 0);
  }
}

TEST_F(Vtu, TheCallersOwnSignalHandlersStay) {
  static volatile std::sig_atomic_t caught = 0;
  const sighandler_t handler = [](int) { caught = 1; };
  const sighandler_t before = std::signal(SIGUSR1, handler);
  write("u.vtu", {{"u", [](std::int64_t, std::span<double>) { std::raise(SIGUSR1); }}});
  EXPECT_EQ(caught, 1);
  EXPECT_THAT(folder.read("u.vtu"), HasSubstr("</VTKFile>"));
  EXPECT_EQ(std::signal(SIGUSR1, before), handler);
  EXPECT_EQ(std::signal(SIGUSR2, SIG_DFL), SIG_DFL);
}

TEST_F(Vtu, AClosedStandardDescriptorStaysClosed) {
  const auto write_without_them = [&] {
    close(STDIN_FILENO);
    close(STDERR_FILENO);
    write("u.vtu", {{"u", [](std::int64_t, std::span<double>) {
                       if (fcntl(STDIN_FILENO, F_GETFD) >= 0) std::_Exit(1);
                       if (fcntl(STDERR_FILENO, F_GETFD) >= 0) std::_Exit(1);
                     }}});
    std::_Exit(0);
  };
  EXPECT_EXIT(write_without_them(), testing::ExitedWithCode(0), "");
  EXPECT_THAT(folder.read("u.vtu"), HasSubstr("</VTKFile>"));
}

TEST_F(Vtu, WritesThroughASymbolicLink) {
  fs::create_symlink(folder.write("target.vtu", "old"), folder.path() / "link.vtu");
  write("link.vtu");
  EXPECT_TRUE(fs::is_symlink(folder.path() / "link.vtu"));
  EXPECT_THAT(folder.read("target.vtu"), HasSubstr("<VTKFile"));
}

TEST_F(Vtu, AnUnwritablePathIsFoundBeforehand) {
  check_writable(folder.path() / "u.vtu");
  EXPECT_EQ(file_count(), 0);
  EXPECT_THAT(refusal([&] { check_writable(folder.path() / "missing/u.vtu"); }),
              HasSubstr("missing/u.vtu: No such file or directory"));
  EXPECT_THAT(refusal([&] { check_writable(folder.path()); }), HasSubstr("not a regular file"));
}

TEST_F(Vtu, RefusesNodesThatDefineNoPolynomial) {
  const auto action = [&] {
    write_vtu(folder.path() / "u.vtu", box_mesh(1, 1, 1), std::array{-1.0, 1.0, 1.0}, {});
  };
  EXPECT_THAT(refusal(action), HasSubstr("ascending"));
}

TEST_F(Vtu, RefusesAFieldWithoutComponents) {
  EXPECT_THAT(refusal([&] { write("u.vtu", {{"u", {}, 0}}); }), HasSubstr("'u' has 0 components"));
  EXPECT_EQ(file_count(), 0);
}

TEST(XmlText, KeepsValidTextAndReplacesTheRest) {
  EXPECT_EQ(escape_xml("é€😀 <\"a\"&>\n"), "é€😀 &#60;&#34;a&#34;&#38;&#62; ");
  for (const char* broken : {"\xe9", "\x80", "\xc0\xaf", "\xed\xa0\x80", "\xef\xbf\xbf", "\xe2\x82",
                             "\xf4\x90\x80\x80", "\xff"}) {
    std::string replaced;
    for (std::size_t k = 0; k < std::strlen(broken); ++k) replaced += "\ufffd";
    EXPECT_EQ(escape_xml(std::string(broken) + "a"), replaced + "a");
  }
}

}  // namespace
}  // namespace lockstep::test
