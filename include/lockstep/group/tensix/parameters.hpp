// The types that a kernel takes after its Member. The host packs the arguments by them, and the
// core finds them again by them.
#pragma once

namespace lockstep::group {

class Member;

namespace tensix {

template <class... Types>
struct TypeList {};

/// Has the type as it is stored: without const and reference. An array would decay.
template <class T>
T stored(T);
template <class T>
T lvalue();

template <class Kernel, class... Parameters>
TypeList<decltype(tensix::stored(lvalue<Parameters&>()))...> parameters_of(
    void (Kernel::*)(Member&, Parameters...) const);

/// A kernel for Blackhole has one const call operator, which is no template and returns void.
template <class Kernel>
using ParametersOf = decltype(tensix::parameters_of(&Kernel::operator()));

}  // namespace tensix
}  // namespace lockstep::group
