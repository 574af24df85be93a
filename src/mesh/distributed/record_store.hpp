// A file's records, each kept by the rank that scanned its element. All calls are collective.
#pragma once

#include <lockstep/communicator.hpp>

#include "mesh/scan.hpp"

namespace lockstep::internal {

class RecordStore {
 public:
  /// Records, and the bytes that they point into.
  struct Excerpt {
    std::vector<std::vector<char>> parcels;
    std::vector<FileRecord> records;
  };

  /// It takes the scan's records.
  RecordStore(const Communicator& ranks, MeshScan& scan);

  /// Those that this rank's records label or link, by their numbers in the whole mesh.
  const std::vector<ElementFace>& faces() const { return faces_; }

  /// What concerns these elements, ascending, and what is too damaged to tell. All ranks want the
  /// `common` ones among them.
  Excerpt fetch(std::span<const std::int32_t> numbers, std::span<const std::int32_t> common) const;

 private:
  struct Kept {
    std::int64_t number;
    FileRecord record;
  };

  std::vector<char> parcel_of(std::span<const std::int32_t> numbers) const;

  Communicator ranks_;
  std::int64_t total_;
  std::vector<ElementFace> faces_;
  std::vector<std::vector<char>> parcels_;
  std::vector<Kept> kept_;  ///< By number.
  std::vector<char> damaged_;
};

}  // namespace lockstep::internal
