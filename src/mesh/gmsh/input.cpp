#include "mesh/gmsh/input.hpp"

#include <fmt/core.h>

#include <charconv>

#include <lockstep/error.hpp>

#include "mesh/reading.hpp"

namespace lockstep::gmsh {
namespace {

constexpr std::size_t longest_word = 512;

bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

}  // namespace

Input::Input(const std::filesystem::path& path) : file_(path) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (file_.peek(3).starts_with(byte_order_mark)) file_.skip(3);
}

std::string Input::begin_section() {
  for (skip_blanks(); file_.remaining() > 0; skip_blanks()) {
    if (file_.peek(1).front() == '$') {
      std::string name(word());
      closing_word_ = "$End" + name.substr(1);
      file_.begin_section(printable(name) + " section", 0, 1);
      return name;
    }
    rest_of_line();
  }
  return {};
}

void Input::end_section() {
  in_binary_data_ = false;
  const std::string_view found = word();
  if (found != closing_word_) fail_at_word(closing_word_ + " after the stated counts", found);
}

void Input::skip_section() {
  while (!take_word_if(closing_word_)) {
    word();
    rest_of_line();
  }
}

void Input::read_byte_order(int size_bytes) {
  size_bytes_ = size_bytes;
  begin_data();
  file_.set_swapped(false);
  const auto one = file_.read<std::uint32_t>();
  if (one != 1 && __builtin_bswap32(one) != 1) fail("the mark of the byte order is not 1");
  file_.set_swapped(one != 1);
}

void Input::begin_data() {
  if (size_bytes_ == 0) return;
  rest_of_line();
  in_binary_data_ = true;
}

std::int32_t Input::integer() {
  return in_binary_data_ ? file_.read<std::int32_t>() : parse<std::int32_t>("a whole number");
}

std::int64_t Input::size() {
  if (!in_binary_data_) return parse<std::int64_t>("a whole number");
  return size_bytes_ == 4 ? file_.read<std::uint32_t>() : file_.read<std::int64_t>();
}

double Input::real() { return in_binary_data_ ? file_.read<double>() : parse<double>("a number"); }

/// They are not parsed, as Gmsh writes an empty bounding box with numbers beyond `double`.
void Input::skip_reals(int count) {
  if (in_binary_data_) return file_.skip(8 * count);
  for (int left = count; left > 0; --left) word();
}

std::int64_t Input::check_count(std::int64_t count, int numbers, std::string_view what) const {
  if (count < 0) fail(fmt::format("the count of {} is {}", what, count));
  if (count > file_.remaining() / numbers / (in_binary_data_ ? 4 : 2)) {
    file_.fail_cut_short(fmt::format(", which claims {} {}", count, what));
  }
  return count;
}

std::string_view Input::word() {
  const std::string_view found = next_word();
  if (found.empty()) file_.fail_cut_short();
  file_.skip(std::ssize(found));
  return found;
}

bool Input::take_word_if(std::string_view expected) {
  if (next_word() != expected) return false;
  file_.skip(std::ssize(expected));
  return true;
}

/// Only the start of a very long line is kept.
std::string Input::rest_of_line() {
  std::string line;
  for (auto bytes = file_.peek(1); !bytes.empty(); bytes = file_.peek(1)) {
    const std::size_t end = bytes.find_first_of("\r\n");
    if (line.size() < longest_word)
      line += bytes.substr(0, std::min(end, longest_word - line.size()));
    file_.skip(static_cast<std::int64_t>(std::min(end, bytes.size() - 1) + 1));
    if (end == std::string_view::npos) continue;
    if (bytes[end] == '\r' && file_.peek(1).starts_with('\n')) file_.skip(1);
    break;
  }
  ++line_;
  return line;
}

void Input::fail(std::string_view problem) const {
  if (file_.remaining() == 0) file_.fail_cut_short();
  if (size_bytes_ != 0) file_.fail(problem);
  throw InputError(
      fmt::format("{}: {} (at line {}, in the {})", file_.name(), problem, line_, file_.section()));
}

void Input::skip_blanks() {
  for (auto bytes = file_.peek(1); !bytes.empty() && is_blank(bytes[0]); bytes = file_.peek(1)) {
    if (bytes[0] == '\n') ++line_;
    file_.skip(1);
  }
}

std::string_view Input::next_word() {
  skip_blanks();
  const std::string_view bytes = file_.peek(longest_word + 4).substr(0, longest_word + 4);
  std::size_t length = 0;
  while (length < bytes.size() && !is_blank(bytes[length])) ++length;
  return bytes.substr(0, length);
}

template <class Number>
Number Input::parse(std::string_view kind) {
  const std::string_view found = word();
  const char* const end = found.data() + found.size();
  Number number = 0;
  const auto result = std::from_chars(found.data() + (found[0] == '+' ? 1 : 0), end, number);
  if (result.ec != std::errc{} || result.ptr != end) fail_at_word(kind, found);
  return number;
}

void Input::fail_at_word(std::string_view expected, std::string_view found) const {
  fail(fmt::format("expected {}, but found '{}'; save the mesh again", printable(expected),
                   printable(found.substr(0, 40))));
}

}  // namespace lockstep::gmsh
