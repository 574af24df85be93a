// The two ways in which a rank reads a mesh without the rest of it. It first *scans* one run of
// each kind of record, to learn where its elements lie and whom the records concern. Once those
// have travelled, it reads its share from them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mesh/binary_reader.hpp"
#include "mesh/share.hpp"

namespace lockstep {

struct MeshScan {
  /// A file names an element by its id. Without `element_tags`, that is its number from 1.
  struct NamedFace {
    std::int64_t id;
    int face;
  };
  struct Record {
    std::int64_t offset;
    std::int64_t size;
    std::optional<std::int64_t> id;  ///< None if it is too damaged to tell.
  };

  MeshScan(int own_run, int run_count) : run(own_run), runs(run_count) {}

  /// Keeps a copy.
  void add(const FileRecord& record, std::optional<std::int64_t> id) {
    records.push_back({record.offset, std::ssize(record.bytes), id});
    bytes.insert(bytes.end(), record.bytes.begin(), record.bytes.end());
  }

  int run;
  int runs;
  std::int64_t total = 0;
  /// The corners of the run's elements, and for Neko their tags and the file's vertex ids.
  Mesh elements;
  bool has_ids = false;         ///< Whether the format has those two.
  std::vector<Record> records;  ///< First one for each of those elements, if there is a file.
  std::vector<char> bytes;
  std::vector<NamedFace> faces;  ///< Those that the records label or link.
};

/// Empty for the whole mesh.
struct MeshPart {
  std::shared_ptr<const MeshShare> share{};
  std::span<const FileRecord> records{};  ///< All that concern its elements, ascending.
};

/// False for the formats that can only be read whole.
bool scan_mesh(const std::string& name, MeshScan& scan);
void scan_re2(const std::filesystem::path& path, MeshScan& scan);
void scan_nmsh(const std::filesystem::path& path, MeshScan& scan);

/// As `load_periodic_mesh`.
Mesh load_part(const std::string& name, const std::vector<std::string>& links,
               const MeshPart& part);

}  // namespace lockstep
