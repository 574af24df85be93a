#include "io/checkpoint/header.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include <fmt/core.h>
#include <xxhash.h>

#include <lockstep/basis.hpp>
#include <lockstep/error.hpp>
#include <lockstep/mesh/mesh.hpp>

namespace lockstep::checkpoint {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are written as they are stored");

constexpr std::string_view magic = "LSTPCKPT";
constexpr std::uint64_t format_version = 1;
constexpr std::int64_t word_bytes = 8;
/// The magic, the version, and the length and checksum of the rest of the header.
constexpr std::int64_t lead_bytes = 4 * word_bytes;
constexpr std::size_t max_body_bytes = std::size_t{1} << 20;

using Word = std::array<char, word_bytes>;

std::uint64_t checksum_of(std::string_view body) { return XXH3_64bits(body.data(), body.size()); }

std::size_t padding_after(std::size_t bytes) { return -bytes % word_bytes; }

class Encoder {
 public:
  template <class Number>
  void operator()(Number number) {
    bytes.append(std::bit_cast<Word>(number).data(), word_bytes);
  }

  template <class Number>
  void operator()(const std::map<std::string, Number>& table) {
    (*this)(table.size());
    for (const auto& [name, value] : table) {
      (*this)(name.size());
      bytes.append(name).append(padding_after(name.size()), '\0');
      (*this)(value);
    }
  }

  std::string bytes;
};

class Decoder {
 public:
  Decoder(const InputFile& file, std::string_view bytes) : file_(file), rest_(bytes) {}

  template <class Number>
  void operator()(Number& number) {
    Word bytes{};
    std::ranges::copy(take(word_bytes), bytes.begin());
    number = std::bit_cast<Number>(bytes);
  }

  template <class Number>
  void operator()(std::map<std::string, Number>& table) {
    for (std::uint64_t left = word(); left > 0; --left) {
      const std::string name(take(word()));
      take(padding_after(name.size()));
      (*this)(table[name]);
    }
  }

  std::uint64_t word() {
    std::uint64_t value = 0;
    (*this)(value);
    return value;
  }

  std::string_view take(std::uint64_t count) {
    if (count > rest_.size()) file_.refuse_as_damaged("its header ends too soon");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

 private:
  const InputFile& file_;
  std::string_view rest_;
};

/// In the file's order.
void for_each_entry(auto& header, auto& visit) {
  visit(header.order);
  visit(header.dimension);
  visit(header.elements);
  visit(header.nodes);
  visit(header.is_sampled);
  visit(header.links_checksum);
  visit(header.shapes_checksum);
  visit(header.values.numbers);
  visit(header.values.words);
  visit(header.vectors);
}

std::string read_text(const InputFile& file, std::int64_t offset, std::size_t count) {
  std::string text(count, '\0');
  file.read_at(offset, std::as_writable_bytes(std::span(text)));
  return text;
}

/// What follows the lead, if its checksum is right.
std::string read_body(const InputFile& file) {
  if (file.size() == 0) file.refuse_as_damaged("it is empty");
  const std::string lead = read_text(file, 0, std::min(file.size(), lead_bytes));
  if (!magic.starts_with(lead.substr(0, magic.size()))) {
    file.refuse("this is not a checkpoint of Lockstep, or its start is damaged");
  }
  if (file.size() < lead_bytes) {
    file.refuse_as_damaged(fmt::format("it is cut short at byte {}", file.size()));
  }
  Decoder decoder(file, lead);
  decoder.take(magic.size());
  if (const std::uint64_t version = decoder.word(); version != format_version) {
    file.refuse(fmt::format(
        "the checkpoint has format version {}, and this Lockstep reads only {}; it is from a later "
        "release, or damaged",
        version, format_version));
  }
  const std::uint64_t length = decoder.word();
  if (length > max_body_bytes) file.refuse_as_damaged("its header is too long");
  std::string body = read_text(file, lead_bytes, length);
  if (checksum_of(body) != decoder.word()) {
    file.refuse_as_damaged("the checksum of its header is wrong");
  }
  return body;
}

/// These limits also keep all offsets far below 2^63.
bool is_in_range(const Header& header) {
  const auto within = [](std::int64_t value, std::int64_t low, std::int64_t high) {
    return value >= low && value <= high;
  };
  const std::int64_t n = header.order;
  return within(n, 1, max_order) && within(header.dimension, 2, 3) &&
         within(header.is_sampled, 0, 1) && within(header.elements, 1, max_total_element_count) &&
         within(header.nodes, 1, header.elements * (n + 1) * (n + 1) * (n + 1));
}

}  // namespace

Header Header::read(const InputFile& file) {
  const std::string body = read_body(file);
  Header header;
  Decoder decoder(file, body);
  for_each_entry(header, decoder);
  // Encoding it again finds names out of order, doubled names and stray bytes.
  if (!is_in_range(header) || header.encode().substr(lead_bytes) != body) {
    file.refuse_as_damaged("its header makes no sense");
  }
  if (const std::int64_t size = Offsets(header).end; size != file.size()) {
    file.refuse_as_damaged(fmt::format("it is {}, with {} bytes in place of {}",
                                       file.size() < size ? "cut short" : "too long", file.size(),
                                       size));
  }
  return header;
}

std::string Header::encode() const {
  Encoder body;
  for_each_entry(*this, body);
  if (body.bytes.size() > max_body_bytes) throw Error("too many names for a checkpoint");
  Encoder lead{std::string(magic)};
  lead(format_version);
  lead(body.bytes.size());
  lead(checksum_of(body.bytes));
  return lead.bytes + body.bytes;
}

Offsets::Offsets(const Header& header)
    : shapes(std::ssize(header.encode())),
      end(shapes + header.elements * values_per_shape * word_bytes) {
  for (const auto& entry : header.vectors) {
    vectors[entry.first] = end;
    end += header.nodes * word_bytes;
  }
}

}  // namespace lockstep::checkpoint
