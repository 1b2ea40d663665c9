#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <string>

#include "regait/core/error.hpp"

namespace regait::python {

namespace nb = nanobind;
using Unlocked = nb::call_guard<nb::gil_scoped_release>;

void bind_commands(nb::module_& module);
void bind_gaits(nb::module_& module);
void bind_learning(nb::module_& module);

/// A function's keyword arguments. One that is absent or None keeps the library's default.
class Arguments {
 public:
  explicit Arguments(nb::dict given) : given_(std::move(given)) {}

  [[nodiscard]] nb::object get(const char* name) const {
    return given_.contains(name) ? nb::object(given_[name]) : nb::none();
  }

  template <class Value>
  void take(const char* name, Value& target) const {
    const nb::object value = get(name);
    if (value.is_none() || nb::try_cast(value, target)) return;
    throw nb::type_error((std::string(name) + " cannot be " + nb::repr(value).c_str() +
                          "; see this function's help for its type")
                             .c_str());
  }

  /// For a name that the library reads.
  template <class Value, class Parse>
  void take(const char* name, Value& target, Parse parse) const {
    std::optional<std::string> text;
    take(name, text);
    if (text) target = parse(*text);
  }

 private:
  nb::dict given_;
};

}  // namespace regait::python
