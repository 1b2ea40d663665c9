#include "bindings.hpp"
#include "regait/formats/files.hpp"
#include "regait/formats/frames_csv.hpp"
#include "regait/tasks/export.hpp"
#include "regait/tasks/gait_search.hpp"

namespace regait::python {
namespace {

const JointGait& frames_in(const SavedGait& gait) {
  if (gait.frames) return *gait.frames;
  throw InputError("this gait has only activations; export it to csv for its joint angles");
}

GaitSearch gait_search(const nb::dict& arguments) {
  const Arguments given(arguments);
  GaitSearchOptions options;
  given.take("robot", options.robot.name_or_path);
  given.take("damage", options.robot.damage);
  given.take("method", options.method, parse_gait_method);
  given.take("pace", options.pace, parse_pace);
  given.take("motion", options.motion, parse_direction);
  given.take("seed", options.seed);
  const nb::gil_scoped_release unlocked;
  return GaitSearch(options);
}

}  // namespace

void bind_gaits(nb::module_& module) {
  module.attr("FRAME_S") = kFrameS;
  nb::class_<SavedGait>(module, "Gait")
      .def_static("parse", parse_gait)
      .def("text", gait_text)
      .def_ro("legs", &SavedGait::legs)
      .def("joints", [](const SavedGait& gait) { return frames_in(gait).joints; })
      .def(
          "frames",
          [](const SavedGait& saved, double seconds, const std::optional<std::string>& way) {
            require_within("seconds", seconds, kFrameS, kMaxExportS);
            const JointGait& gait = frames_in(saved);
            return frames_over(
                gait, way ? motion_of(gait, parse_direction(*way)) : gait.motions.front(), seconds);
          },
          nb::arg("seconds"), nb::arg("motion").none())
      .def("activations", [](const SavedGait& gait) {
        return std::pair(expanded(gait.cycle.start), expanded(gait.cycle.loop));
      });
  // These calls are short, and keep the GIL so that threads cannot meet inside a search.
  nb::class_<GaitSearch>(module, "GaitSearch")
      .def_static("of", gait_search)
      .def("ask", [](GaitSearch& search) { return search.ask(); })
      .def("tell",
           [](GaitSearch& search, const std::vector<double>& fitness) { search.tell(fitness); })
      .def("best", [](const GaitSearch& search) { return search.best(); })
      .def("best_fitness", &GaitSearch::best_fitness);
}

}  // namespace regait::python
