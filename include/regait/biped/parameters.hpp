#pragma once

#include <array>
#include <string_view>

namespace regait {

/// The stilt biped of Yamada et al. The paper gives the total mass, the leg length and the
/// controller's constants; the rest is our reconstruction. docs/biped.md has the equations.
struct BipedParameters {
  double gravity_m_s2 = 9.8;
  double leg_length_m = 1;
  double leg_mass_kg = 5;
  double leg_centre_m = 0.45;
  double leg_inertia_kg_m2 = 0.45;
  double body_mass_kg = 23;
  double body_centre_m = 0.05;
  double body_inertia_kg_m2 = 0.8;
  double hip_width_m = 0.16;
  double splay_deg = 7;
  double lean_deg = 1.3;
  double stride_rad = 0.05;
  double body_kp_n_m_rad = 1200;
  double body_kd_n_m_s_rad = 20;
  double roll_kp_n_m_rad = 500;
  double roll_kd_n_m_s_rad = 30;
  double pitch_kp_n_m_rad = 400;
  double pitch_kd_n_m_s_rad = 45;
  double time_step_s = 0.004;

  bool operator==(const BipedParameters&) const = default;
};

struct BipedParameter {
  std::string_view key;
  double BipedParameters::* member;
  double low;
  double high;
  std::string_view meaning;
};

inline constexpr std::array<BipedParameter, 19> kBipedParameters{{
    {"gravity_m_s2", &BipedParameters::gravity_m_s2, 0.1, 100, "g"},
    {"leg_length_m", &BipedParameters::leg_length_m, 0.05, 10, "l"},
    {"leg_mass_kg", &BipedParameters::leg_mass_kg, 1e-3, 1e3, "m, of each leg"},
    {"leg_centre_m", &BipedParameters::leg_centre_m, 0, 10,
     "b, from the hip to the leg's mass centre"},
    {"leg_inertia_kg_m2", &BipedParameters::leg_inertia_kg_m2, 1e-6, 1e3, "Il, about that centre"},
    {"body_mass_kg", &BipedParameters::body_mass_kg, 1e-3, 1e4, "mb"},
    {"body_centre_m", &BipedParameters::body_centre_m, -10, 10,
     "c, of its mass centre above the hips"},
    {"body_inertia_kg_m2", &BipedParameters::body_inertia_kg_m2, 1e-6, 1e3, "Ib, in roll"},
    {"hip_width_m", &BipedParameters::hip_width_m, 0, 10, "d"},
    {"splay_deg", &BipedParameters::splay_deg, 0, 25,
     "xi, between the body's upright and each leg"},
    {"lean_deg", &BipedParameters::lean_deg, -10, 10,
     "beta, which makes up the loss at leg exchange"},
    {"stride_rad", &BipedParameters::stride_rad, -0.5, 0.5, "delta, which sets the walking speed"},
    {"body_kp_n_m_rad", &BipedParameters::body_kp_n_m_rad, 0, 1e6,
     "kp1, stiffness of the body's roll"},
    {"body_kd_n_m_s_rad", &BipedParameters::body_kd_n_m_s_rad, 0, 1e4, "kd1, its damping"},
    {"roll_kp_n_m_rad", &BipedParameters::roll_kp_n_m_rad, 0, 1e6,
     "kp2, stiffness of the free leg's roll"},
    {"roll_kd_n_m_s_rad", &BipedParameters::roll_kd_n_m_s_rad, 0, 1e4, "kd2, its damping"},
    {"pitch_kp_n_m_rad", &BipedParameters::pitch_kp_n_m_rad, 0, 1e6,
     "kp3, stiffness of the free leg's pitch"},
    {"pitch_kd_n_m_s_rad", &BipedParameters::pitch_kd_n_m_s_rad, 0, 1e4, "kd3, its damping"},
    {"time_step_s", &BipedParameters::time_step_s, 1e-5, 0.01, "of the integrator"},
}};

/// What has gone wrong with the robot. Its controller does not know.
struct BipedFaults {
  double offset_rad = 0;  ///< added to the free leg's pitch target
  double push_n = 0;      ///< forward, at the hip

  bool operator==(const BipedFaults&) const = default;
};

/// Throws InputError if a value is out of range, or the time step is too long for the gains.
void validate(const BipedParameters& parameters);

/// Adds "offset=0.04" or "push=6" to `faults`. Throws InputError.
void add_fault(std::string_view text, BipedFaults& faults);

/// A = sqrt(l / g), the linear controller's gain (Yamada et al., eq. 1).
double linear_gain_s(const BipedParameters& parameters);

}  // namespace regait
