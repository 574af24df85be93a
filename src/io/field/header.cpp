#include "io/field/header.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

#include <lockstep/mesh/nodal.hpp>

namespace lockstep::field {
namespace {

template <class Number>
std::optional<Number> parse(std::string_view word) {
  Number number{};
  const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc{} || stop != word.data() + word.size()) return std::nullopt;
  return number;
}

/// Writers differ in their widths, but all put blanks between the entries.
class Words {
 public:
  Words(const BinaryReader& file, std::string text) : file_(file), text_(std::move(text)) {
    std::ranges::replace_if(text_, [](unsigned char c) { return c <= ' ' || c > '~'; }, ' ');
  }

  std::string_view next() {
    const std::size_t start = std::min(text_.find_first_not_of(' ', end_), text_.size());
    end_ = std::min(text_.find(' ', start), text_.size());
    return std::string_view(text_).substr(start, end_ - start);
  }

  int next_integer(std::string_view what, std::int64_t low, std::int64_t high) {
    const std::string_view word = next();
    const auto number = parse<std::int64_t>(word);
    if (!number || *number < low || *number > high) {
      file_.fail(fmt::format("{} is '{}', but must be {} to {}", what, word, low, high));
    }
    return static_cast<int>(*number);
  }

 private:
  const BinaryReader& file_;
  std::string text_;
  std::size_t end_ = 0;
};

void read_element_size(const BinaryReader& file, Words& words, Header& header) {
  header.word = words.next_integer("the word size", 4, 8);
  if (header.word % 4 != 0) file.fail(fmt::format("the word size is {}, not 4 or 8", header.word));
  constexpr int most = max_geometry_order + 1;
  header.n = words.next_integer("the number of points along r", 2, most);
  const int along_s = words.next_integer("the number of points along s", 2, most);
  const int along_t = words.next_integer("the number of points along t", 1, most);
  if (along_s != header.n || (along_t != header.n && along_t != 1)) {
    file.fail(fmt::format("elements have {} x {} x {} points, but need as many along each axis",
                          header.n, along_s, along_t));
  }
  header.dimension = along_t == 1 ? 2 : 3;
}

/// The tag has a digit in base 62 for each round of h-refinement, or 0 for none.
int refinement_of(std::string_view tag) {
  constexpr std::string_view digits =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  if (tag.size() > 4 || tag.find_first_not_of(digits) != tag.npos) return 1;
  int cuts = 1;
  for (const char digit : tag) cuts *= std::max(1, static_cast<int>(digits.find(digit)));
  return cuts;
}

/// `tag` has been read already.
[[noreturn]] void refuse_other_format(BinaryReader& file, const std::string& tag) {
  if (tag == "file" || tag == " fil" || tag == "NEK5") {
    file.fail("this is an index; name the file of one step, such as run0.f00001");
  }
  // As text or binary, the old format starts with the count of elements and their three sizes.
  Words words(file, tag + std::string(file.peek(40).substr(0, 40)));
  int counts = 0;
  while (counts < 4 && parse<int>(words.next()).value_or(0) > 0) ++counts;
  file.fail(counts == 4 ? "this is Nek5000's old .fld format, which is not read; restart Nek5000 "
                          "from it with parameter 66 set to 6, to get a file such as run0.f00001"
                        : "this is not a Nek field file, which starts with #std");
}

Header parse_header(const BinaryReader& file, Words words) {
  constexpr int most_parts = 999'999;
  Header header;
  read_element_size(file, words, header);
  header.elements = words.next_integer("the number of elements", 0, max_total_element_count);
  header.total_elements =
      words.next_integer("the total number of elements", std::max(header.elements, std::int64_t{1}),
                         max_total_element_count);
  // Nothing depends on these two, and Fortran writes stars for what does not fit.
  header.time = parse<double>(words.next()).value_or(0);
  if (!std::isfinite(header.time)) header.time = 0;
  header.step = parse<std::int64_t>(words.next()).value_or(0);
  if (header.step < 0 || header.step > max_step) header.step = 0;
  header.part = words.next_integer("the number of this part", 0, most_parts);
  header.parts = words.next_integer("the number of parts", 0, most_parts);
  header.code = words.next();
  if (blocks_of(header).empty()) {
    file.fail(fmt::format("the list of fields is '{}', but must be some of X, U, P, T and Snn",
                          header.code));
  }
  words.next();  // The thermodynamic pressure.
  header.has_raw_pressure = words.next() == "T";
  header.refinement = refinement_of(words.next());
  return header;
}

bool read_is_swapped(BinaryReader& file) {
  const auto is_mark = [](std::uint32_t bits) {
    return std::abs(std::bit_cast<float>(bits) - byte_order_mark) < 1e-4F;
  };
  const auto bits = file.read<std::uint32_t>();
  if (is_mark(bits)) return false;
  if (is_mark(__builtin_bswap32(bits))) return true;
  file.fail("the test number 6.54321 is damaged; copy the file again, as binary");
}

}  // namespace

std::vector<Block> blocks_of(const Header& header) {
  std::string_view code = header.code;
  const auto take = [&](char letter) {
    const bool found = code.starts_with(letter);
    if (found) code.remove_prefix(1);
    return found;
  };
  std::vector<Block> blocks;
  if (take('X')) blocks.push_back({"x", "y", "z"});
  if (take('U')) blocks.push_back({"u", "v", "w"});
  for (Block& vector : blocks) vector.resize(header.dimension);
  if (take('P')) blocks.push_back({"p"});
  if (take('T')) blocks.push_back({"t"});
  if (!take('S')) return code.empty() ? blocks : std::vector<Block>{};
  const int scalars = parse<int>(code).value_or(-1);
  if (scalars < 0 || scalars > max_scalars) return {};
  for (int scalar = 1; scalar <= scalars; ++scalar) blocks.push_back({fmt::format("s{}", scalar)});
  return blocks;
}

Header read_header(BinaryReader& file) {
  file.begin_section("header", 1, 4);
  const std::string tag = file.read_text(4);
  if (tag != "#std") refuse_other_format(file, tag);
  Header header = parse_header(file, {file, file.read_text(header_bytes - 4)});
  header.is_swapped = read_is_swapped(file);
  file.set_swapped(header.is_swapped);

  std::int64_t element_bytes = sizeof(std::int32_t);
  for (const Block& block : blocks_of(header)) {
    element_bytes += std::ssize(block) * header.points() * header.word;
  }
  file.begin_section("elements", header.elements, element_bytes);
  return header;
}

std::string encode(const Header& header) {
  // Neko reads by column, so a long exponent costs a digit.
  std::string time = fmt::format("{:20.13E}", header.time);
  if (time.size() > 20) time = fmt::format("{:20.12E}", header.time);
  std::string text =
      fmt::format("#std {0} {1:2} {1:2} {2:2} {3:10} {4:10} {5} {6:9} {7:6} {8:6} {9}", header.word,
                  header.n, header.dimension == 3 ? header.n : 1, header.elements,
                  header.total_elements, time, header.step, header.part, header.parts, header.code);
  text.resize(header_bytes, ' ');
  const auto mark = std::bit_cast<std::array<char, 4>>(byte_order_mark);
  return text.append(mark.begin(), mark.end());
}

}  // namespace lockstep::field
