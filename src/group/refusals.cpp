#include <lockstep/group/refusals.hpp>

#include "group/text.hpp"

namespace lockstep::group {
namespace {

using detail::text;

const char* name_of(Part part) {
  constexpr const char* names[] = {"the operand", "the ready counter", "the arrival word",
                                   "the valid word"};
  return names[static_cast<int>(part)];
}

std::string describe(const Region& region) {
  return text(name_of(region.part), " (", region.bytes, " bytes at ", region.address, ")");
}

}  // namespace

std::string BadGroupCount::message() const {
  return text("cannot make ", groups, " groups: there must be one at least, and each needs one of ",
              cores, " cores and one of ", banks, " banks");
}

std::string ZeroDimension::message() const {
  return text("a rectangle needs at least one row and one column, not ", rows, " and ", columns);
}

std::string OutputTooSmall::message() const {
  return text("the rectangle has ", needed, " cores, but the output has room for ", capacity);
}

std::string WrapsRow::message() const {
  return text("the rectangle wraps round a row of the grid, which is ", grid_width,
              " cores wide, at index ", index);
}

std::string LeavesGrid::message() const {
  return text("index ", index, " is outside the grid, which is ", grid_width, " cores wide");
}

std::string NoReceivers::message() const { return "a group needs at least one receiver"; }

std::string RepeatedCore::message() const {
  return text("core ", to_string(core), " is named twice");
}

std::string OffGrid::message() const {
  return text("core ", to_string(core), " is off the grid of ", grid_width, " x ", grid_height,
              " live cores");
}

std::string BoxNotFilled::message() const {
  return text("the receivers do not fill their box from ", to_string(box.first), " to ",
              to_string(box.last), ": a multicast would also overwrite core ", to_string(missing));
}

std::string NoDestinations::message() const {
  return text("the leader ", to_string(leader), " is the only receiver, so it has no destinations");
}

std::string EmptyOperand::message() const {
  return text("the operand at ", address, " has a size of zero");
}

std::string MisalignedOperand::message() const {
  return text(describe({Part::operand, address, bytes}),
              " needs an address and a size that are multiples of ", alignment);
}

std::string UnreadableOperand::message() const {
  return text("the operand is at ", address, ", but this device reads main memory to multiples of ",
              alignment);
}

std::string OperandOutsideMemory::message() const {
  return text(describe({Part::operand, address, bytes}), " reaches outside the ", local_bytes,
              " bytes of local memory");
}

std::string MisalignedWord::message() const {
  return text(name_of(part), " is at ", address, ", which is not a multiple of ", alignment);
}

std::string WordOutsideMemory::message() const {
  return text(name_of(part), " at ", address, " reaches outside the ", local_bytes,
              " bytes of local memory");
}

std::string Overlap::message() const {
  return text(describe(first), " overlaps ", describe(second));
}

std::string IncongruentTransfer::message() const {
  return text("this device cannot transfer from ", from, " to ", to,
              ": the addresses must differ by a multiple of ", alignment);
}

std::string TransferTooLong::message() const {
  return text("this device transfers at most ", longest, " bytes at once, not ", bytes);
}

}  // namespace lockstep::group
