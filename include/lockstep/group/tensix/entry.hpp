// From a core's first instruction to its kernel. Only the source that
// lockstep_add_blackhole_kernels generates for each image includes this.
#pragma once

#include <lockstep/group.hpp>
#include <lockstep/group/tensix/builtins.hpp>
#include <lockstep/group/tensix/parameters.hpp>

namespace lockstep::group::tensix {

/// Returns whether the member gave up.
template <class... Found>
bool run_member(TypeList<> /*left*/, const Found&... kernel_and_arguments) {
  detail::Plan plan{};
  plan.shape = job().shape;
  plan.stages = job().stages;
  plan.stage_bytes = job().stage_bytes;
  plan.all_stages_bytes = job().stages * job().stage_bytes;
  plan.operands = job().operands;
  std::memcpy(plan.layouts, job().layouts, sizeof plan.layouts);
  return Member::run(plan, {job().group, job().rank}, kernel_and_arguments...);
}

template <class Next, class... Rest, class... Found>
bool run_member(TypeList<Next, Rest...> /*left*/, const Found&... found) {
  const Argument& argument = job().arguments[sizeof...(Found)];
  if (argument.bytes != sizeof(Next)) {
    report().actual = sizeof(Next);
    report().target = sizeof...(Found);
    end_as(State::mismatched);
  }
  return run_member(TypeList<Rest...>{}, found...,
                    *at<const Next>(memory::arguments + argument.offset));
}

template <class Kernel, class... Parameters>
[[noreturn]] void run(TypeList<Parameters...> /*parameters*/) {
  report().state = State::running;
  end_as(run_member(TypeList<Kernel, Parameters...>{}) ? State::gave_up : State::finished);
}

}  // namespace lockstep::group::tensix

extern "C" [[noreturn]] void lockstep_main();

extern "C" [[gnu::naked, gnu::section(".text.lockstep_boot")]] void lockstep_boot() {
  asm("li sp, %0\n j lockstep_main" ::"i"(lockstep::group::tensix::memory::stack_top));
}
