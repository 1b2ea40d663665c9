#include "bindings.hpp"
#include "regait/core/version.hpp"
#include "regait/formats/files.hpp"

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's own signature
NB_MODULE(_native, module) {
  using namespace regait;
  using namespace regait::python;
  const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  const nb::exception<RunError> run_error(module, "RunError", PyExc_RuntimeError);
  module.def("version", version);
  module.def("read_file", [](const std::filesystem::path& path) {
    return read_text_file(path, std::size_t{1} << 30U);
  });
  module.def("write_file", write_file);
  module.def("require_writable", require_writable);
  bind_commands(module);
  bind_gaits(module);
  bind_learning(module);
}
