#pragma once

#include <muParserBase.h>

#include <string>

namespace lockstep {

/// muparser with none of its own operators, functions, constants or optimisations, whose results
/// differ between machines and releases. One thread at a time may use it.
class FormulaParser final : public mu::ParserBase {
 public:
  FormulaParser();
  FormulaParser(const FormulaParser&) = delete;  // The base class holds the variables' addresses.
  FormulaParser& operator=(const FormulaParser&) = delete;

  double value_at(double x, double y, double z) {
    x_ = x;
    y_ = y;
    z_ = z;
    return Eval();
  }

 private:
  void InitCharSets() override;
  void InitFun() override;
  void InitConst() override;
  void InitOprt() override;

  double x_ = 0;
  double y_ = 0;
  double z_ = 0;
};

}  // namespace lockstep
