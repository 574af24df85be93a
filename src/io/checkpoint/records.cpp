#include "io/checkpoint/records.hpp"

#include <utility>

#include <fmt/core.h>
#include <xxhash.h>

#include "comm/collectives.hpp"
#include "comm/failure.hpp"

namespace lockstep::checkpoint {

using namespace internal;

namespace {

constexpr std::int64_t value_bytes = sizeof(double);

}  // namespace

std::uint64_t sum_over_ranks(const Communicator& ranks, std::uint64_t own) {
  auto sum = static_cast<std::int64_t>(own);
  all_reduce(ranks, {&sum, 1}, Reduction::sum);
  return static_cast<std::uint64_t>(sum);
}

Records::Records(const ElementPlaces& elements, std::vector<std::int64_t> sizes)
    : ranks_(elements.ranks),
      sizes_(std::move(sizes)),
      starts_(sums_before(ranks_, elements.places, sizes_)) {}

std::uint64_t Records::write(AtomicFile& file, std::int64_t offset,
                             std::span<const double> values) const {
  together(ranks_, [&] {
    std::span<const double> rest = values;
    for (std::size_t element = 0; element < sizes_.size(); ++element) {
      file.seek(offset + starts_[element] * value_bytes);
      file.write(rest.first(sizes_[element]));
      rest = rest.subspan(sizes_[element]);
    }
  });
  return checksum_of(values);
}

void Records::read(const InputFile& file, std::int64_t offset, std::uint64_t checksum,
                   std::string_view what, std::span<double> values) const {
  together(ranks_, [&] {
    std::span<double> rest = values;
    for (std::size_t element = 0; element < sizes_.size();) {
      // One call for all records that follow one another in the file.
      const std::int64_t start = starts_[element];
      std::int64_t count = 0;
      while (element < sizes_.size() && starts_[element] == start + count) {
        count += sizes_[element++];
      }
      file.read_at(offset + start * value_bytes, std::as_writable_bytes(rest.first(count)));
      rest = rest.subspan(count);
    }
  });
  const bool is_whole = checksum_of(values) == checksum;
  together(ranks_, [&] {
    if (!is_whole) file.refuse_as_damaged(fmt::format("the checksum of {} is wrong", what));
  });
}

std::uint64_t Records::checksum_of(std::span<const double> values) const {
  std::uint64_t sum = 0;
  for (std::size_t element = 0; element < sizes_.size(); ++element) {
    // The seed tells records apart that have changed places.
    sum += XXH3_64bits_withSeed(values.data(), sizes_[element] * value_bytes, starts_[element]);
    values = values.subspan(sizes_[element]);
  }
  return sum_over_ranks(ranks_, sum);
}

}  // namespace lockstep::checkpoint
