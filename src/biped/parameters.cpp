#include "regait/biped/parameters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "regait/core/error.hpp"
#include "regait/core/text.hpp"

namespace regait {
namespace {

/// The fastest mode of a PD controller on this inertia, in radians a second.
double fastest_mode(double kp, double kd, double inertia) {
  return std::max(std::sqrt(kp / inertia), kd / inertia);
}

}  // namespace

void validate(const BipedParameters& parameters) {
  const BipedParameters& p = parameters;
  for (const BipedParameter& parameter : kBipedParameters) {
    require_within(parameter.key, p.*parameter.member, parameter.low, parameter.high);
  }
  require_within("leg_centre_m", p.leg_centre_m, 0, p.leg_length_m);
  // An unstable integration would pass for a fall. The bare inertias bound the modes from above.
  const double fastest_rad_s =
      std::max({fastest_mode(p.body_kp_n_m_rad, p.body_kd_n_m_s_rad + p.roll_kd_n_m_s_rad,
                             p.body_inertia_kg_m2),
                fastest_mode(p.roll_kp_n_m_rad, p.roll_kd_n_m_s_rad, p.leg_inertia_kg_m2),
                fastest_mode(p.pitch_kp_n_m_rad, p.pitch_kd_n_m_s_rad, p.leg_inertia_kg_m2)});
  if (p.time_step_s * fastest_rad_s > 1) {
    throw InputError(fmt::format(
        "time_step_s is {}, too long for these gains and inertias; give at most {:.2g}, or lower "
        "the gains",
        p.time_step_s, 0.9 / fastest_rad_s));
  }
}

void add_fault(std::string_view text, BipedFaults& faults) {
  const std::size_t equals = text.find('=');
  const bool is_offset = index_of_name(text.substr(0, equals), {"offset", "push"}, "fault") == 0;
  const std::optional<double> size =
      equals == std::string_view::npos ? std::nullopt : parse_number(text.substr(equals + 1));
  if (!size) {
    throw InputError(
        fmt::format("fault {} needs a plain number: offset=0.04 (radians) or push=6 (newtons)",
                    in_quotes(text)));
  }
  double& total = is_offset ? faults.offset_rad : faults.push_n;
  const double limit = is_offset ? 1 : 1000;
  require_within(is_offset ? "offset (radians)" : "push (newtons)", total + *size, -limit, limit);
  total += *size;
}

double linear_gain_s(const BipedParameters& parameters) {
  return std::sqrt(parameters.leg_length_m / parameters.gravity_m_s2);
}

}  // namespace regait
