#include "mesh/distributed/record_store.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "comm/collectives.hpp"

namespace lockstep::internal {
namespace {

constexpr std::int64_t no_element = -1;

/// In a parcel, it comes before each record's bytes.
struct RecordHead {
  std::int64_t offset;
  std::int32_t number;
  std::int32_t size;
};

void pack_record(std::int64_t number, const FileRecord& record, std::vector<char>& parcel) {
  const RecordHead head{record.offset, static_cast<std::int32_t>(number),
                        static_cast<std::int32_t>(record.bytes.size())};
  const char* const first = reinterpret_cast<const char*>(&head);
  parcel.insert(parcel.end(), first, first + sizeof head);
  parcel.insert(parcel.end(), record.bytes.begin(), record.bytes.end());
}

template <class Visit>
void unpack_records(const std::vector<std::vector<char>>& parcels, const Visit& visit) {
  for (const std::vector<char>& parcel : parcels) {
    RecordHead head{};
    for (std::size_t at = 0; at < parcel.size(); at += sizeof head + head.size) {
      std::memcpy(&head, &parcel[at], sizeof head);
      visit(head.number,
            FileRecord{head.offset,
                       {&parcel[at + sizeof head], static_cast<std::size_t>(head.size)}});
    }
  }
}

/// For each id, the number of the first element that has it.
std::vector<std::int64_t> numbers_of_ids(const Communicator& ranks, const MeshScan& scan,
                                         std::vector<std::int64_t> ids) {
  if (!scan.has_ids) {
    for (std::int64_t& id : ids) --id;
    return ids;
  }
  using Entry = std::array<std::int64_t, 2>;
  const auto home_of = [&](std::int64_t id) {
    return static_cast<std::uint64_t>(id) % ranks.size();
  };
  std::vector<std::vector<Entry>> entries(ranks.size());
  for (std::int64_t number = start_of_run(scan.total, scan.run, scan.runs);
       const std::int64_t id : scan.elements.element_tags) {
    entries[home_of(id)].push_back({id, number++});
  }
  std::vector<Entry> known = joined(all_to_all(ranks, entries));
  std::ranges::sort(known);
  return ask(ranks, ids, home_of, [&](std::int64_t id) {
    const auto found = std::ranges::lower_bound(known, Entry{id, 0});
    return found != known.end() && (*found)[0] == id ? (*found)[1] : no_element;
  });
}

}  // namespace

RecordStore::RecordStore(const Communicator& ranks, MeshScan& scan)
    : ranks_(ranks), total_(scan.total), parcels_(ranks.size()) {
  std::vector<std::int64_t> ids;
  ids.reserve(scan.records.size() + scan.faces.size());
  for (const MeshScan::Record& record : scan.records) ids.push_back(record.id.value_or(0));
  for (const MeshScan::NamedFace& face : scan.faces) ids.push_back(face.id);
  const std::vector<std::int64_t> numbers = numbers_of_ids(ranks, scan, std::move(ids));
  const auto add_face = [&](std::int64_t number, int face) {
    if (number != no_element) faces_.push_back({static_cast<std::int32_t>(number), face});
  };
  for (std::size_t index = 0; index < scan.faces.size(); ++index) {
    add_face(numbers[scan.records.size() + index], scan.faces[index].face);
  }

  const std::int64_t first = start_of_run(total_, scan.run, scan.runs);
  const char* bytes = scan.bytes.data();
  for (std::int64_t index = 0; index < std::ssize(scan.records); ++index) {
    const auto& [offset, size, id] = scan.records[index];
    const FileRecord record{offset,
                            {std::exchange(bytes, bytes + size), static_cast<std::size_t>(size)}};
    const std::int64_t number =
        index < scan.elements.element_count() ? first + index : numbers[index];
    if (number != numbers[index]) {
      // Two elements have one id. On the surface, every rank meets them and says so.
      for (const std::int64_t twin : {number, numbers[index]}) add_face(twin, 0);
    }
    if (id && number != no_element) {
      pack_record(number, record, parcels_[run_with(number, total_, ranks.size())]);
    } else if (!id || damaged_.empty()) {
      pack_record(no_element, record, damaged_);
    }
  }
  scan.records = std::vector<MeshScan::Record>();
  scan.bytes = std::vector<char>();

  damaged_ = all_gather(ranks, damaged_);
  parcels_ = all_to_all(ranks, parcels_);
  unpack_records(
      parcels_, [&](std::int64_t number, FileRecord record) { kept_.push_back({number, record}); });
  std::ranges::stable_sort(kept_, {}, &Kept::number);
}

std::vector<char> RecordStore::parcel_of(std::span<const std::int32_t> numbers) const {
  std::vector<char> parcel;
  auto next = kept_.begin();
  for (const std::int32_t number : numbers) {
    next = std::ranges::lower_bound(next, kept_.end(), number, {}, &Kept::number);
    for (; next != kept_.end() && next->number == number; ++next) {
      pack_record(number, next->record, parcel);
    }
  }
  return parcel;
}

RecordStore::Excerpt RecordStore::fetch(std::span<const std::int32_t> numbers,
                                        std::span<const std::int32_t> common) const {
  std::vector<std::vector<std::int32_t>> wanted(ranks_.size());
  for (const std::int32_t number : numbers) {
    if (std::ranges::binary_search(common, number)) continue;
    wanted[run_with(number, total_, ranks_.size())].push_back(number);
  }
  Excerpt excerpt;
  for (const std::vector<std::int32_t>& asked : all_to_all(ranks_, wanted)) {
    excerpt.parcels.push_back(parcel_of(asked));
  }
  excerpt.parcels = all_to_all(ranks_, excerpt.parcels);
  // A rank whose run lies on the surface would otherwise hold a copy of it for every other.
  excerpt.parcels.push_back(all_gather(ranks_, parcel_of(common)));
  excerpt.parcels.push_back(damaged_);
  unpack_records(excerpt.parcels, [&](std::int64_t /*number*/, FileRecord record) {
    excerpt.records.push_back(record);
  });
  std::ranges::sort(excerpt.records, {}, &FileRecord::offset);
  return excerpt;
}

}  // namespace lockstep::internal
