#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "mesh/binary_reader.hpp"

namespace lockstep::gmsh {

/// The words and numbers of a .msh file. Every failure is an InputError that names the file, the
/// section, and the line of a text file or the byte of a binary one.
class Input {
 public:
  explicit Input(const std::filesystem::path& path);

  /// Goes to the next line that starts with '$', and returns its word; empty at the file's end.
  std::string begin_section();
  /// Takes the word that closes the section, which must come next.
  void end_section();
  /// Takes everything up to and including that word.
  void skip_section();

  /// Declares the file binary, and reads the integer that shows its byte order.
  void read_byte_order(int size_bytes);
  /// In a binary file, numbers are binary from the next line to the section's end.
  void begin_data();
  bool is_binary() const { return in_binary_data_; }

  std::int32_t integer();
  /// A count or tag that is a size_t in binary data.
  std::int64_t size();
  double real();
  void skip_reals(int count);
  /// Returns `count`, if the rest of the file can hold so many records of `numbers` numbers.
  std::int64_t check_count(std::int64_t count, int numbers, std::string_view what) const;

  /// The view lasts until the next call that reads.
  std::string_view word();
  bool take_word_if(std::string_view expected);
  std::string rest_of_line();

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  void skip_blanks();
  std::string_view next_word();
  template <class Number>
  Number parse(std::string_view kind);
  [[noreturn]] void fail_at_word(std::string_view expected, std::string_view found) const;

  BinaryReader file_;
  std::string closing_word_;
  std::int64_t line_ = 1;
  int size_bytes_ = 0;  ///< 0 in a text file.
  bool in_binary_data_ = false;
};

}  // namespace lockstep::gmsh
