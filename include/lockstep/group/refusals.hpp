// Why a partition, a layout, a binding or a transfer is refused. Each reason is an exception of
// its own, Refused<Reason>, that has the reason's fields.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <lockstep/error.hpp>
#include <lockstep/group/grid.hpp>

namespace lockstep::group {

template <class Reason>
class LOCKSTEP_VISIBLE Refused : public InputError, public Reason {
 public:
  explicit Refused(const Reason& reason) : InputError(reason.message()), Reason(reason) {}
};

/// There are no groups, or more than there are cores or banks to own.
struct LOCKSTEP_VISIBLE BadGroupCount {
  int groups;
  int cores;
  int banks;
  std::string message() const;
};

/// Also a negative one.
struct LOCKSTEP_VISIBLE ZeroDimension {
  int rows;
  int columns;
  std::string message() const;
};

struct LOCKSTEP_VISIBLE OutputTooSmall {
  std::int64_t needed;
  std::size_t capacity;
  std::string message() const;
};

/// `index` is the rectangle's first that lies in the next row.
struct LOCKSTEP_VISIBLE WrapsRow {
  int grid_width;
  std::int64_t index;
  std::string message() const;
};

/// `index` is the first that is no core's.
struct LOCKSTEP_VISIBLE LeavesGrid {
  int grid_width;
  std::int64_t index;
  std::string message() const;
};

struct LOCKSTEP_VISIBLE NoReceivers {
  std::string message() const;
};

struct LOCKSTEP_VISIBLE RepeatedCore {
  Coordinate core;
  std::string message() const;
};

struct LOCKSTEP_VISIBLE OffGrid {
  Coordinate core;
  int grid_width;
  int grid_height;
  std::string message() const;
};

/// A multicast would also overwrite `missing`, the box's first core that is no receiver.
struct LOCKSTEP_VISIBLE BoxNotFilled {
  Box box;
  Coordinate missing;
  std::string message() const;
};

/// The leader is the only receiver.
struct LOCKSTEP_VISIBLE NoDestinations {
  Coordinate leader;
  std::string message() const;
};

enum class Part { operand, ready, arrival, valid };

/// One of a layout's four parts.
struct Region {
  Part part;
  std::uint64_t address;
  std::uint64_t bytes;
};

struct LOCKSTEP_VISIBLE EmptyOperand {
  std::uint64_t address;
  std::string message() const;
};

/// The address or the size is not a multiple of `alignment`.
struct LOCKSTEP_VISIBLE MisalignedOperand {
  std::uint64_t address;
  std::uint64_t bytes;
  int alignment;
  std::string message() const;
};

/// No read from main memory could fill it: it is not at a multiple of the device's `alignment`.
struct LOCKSTEP_VISIBLE UnreadableOperand {
  std::uint64_t address;
  int alignment;
  std::string message() const;
};

struct LOCKSTEP_VISIBLE OperandOutsideMemory {
  std::uint64_t address;
  std::uint64_t bytes;
  std::uint64_t local_bytes;
  std::string message() const;
};

struct LOCKSTEP_VISIBLE MisalignedWord {
  Part part;
  std::uint64_t address;
  int alignment;
  std::string message() const;
};

struct LOCKSTEP_VISIBLE WordOutsideMemory {
  Part part;
  std::uint64_t address;
  std::uint64_t local_bytes;
  std::string message() const;
};

struct LOCKSTEP_VISIBLE Overlap {
  Region first;
  Region second;
  std::string message() const;
};

/// The two addresses of a read or a multicast do not differ by a multiple of `alignment`.
struct LOCKSTEP_VISIBLE IncongruentTransfer {
  std::uint64_t from;
  std::uint64_t to;
  int alignment;
  std::string message() const;
};

struct LOCKSTEP_VISIBLE TransferTooLong {
  std::uint64_t bytes;
  std::uint64_t longest;
  std::string message() const;
};

}  // namespace lockstep::group
