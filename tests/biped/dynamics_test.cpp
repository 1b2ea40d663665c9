#include "regait/biped/dynamics.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "regait/biped/course.hpp"
#include "support/expect.hpp"

namespace regait {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

constexpr double kDegree = std::numbers::pi / 180;
const double kGainS = std::sqrt(1 / 9.8);

BipedState reference_start(const BipedModel& model) {
  return model.start(-4 * kDegree, 2 * kDegree);
}

BipedState after_exchanges(const BipedModel& model, int count) {
  BipedState state = reference_start(model);
  for (int step = 0; step < count; ++step) {
    EXPECT_EQ(model.swing(state, kGainS), SwingEnd::kLanded);
    state = model.exchanged(state);
  }
  return state;
}

TEST(BipedReference, first_accelerations_and_first_impact) {
  const BipedModel model({}, Terrain::slope());
  BipedState state = reference_start(model);
  EXPECT_THAT(model.acceleration_rad_s2(state, kGainS),
              Pointwise(DoubleNear(6e-6), {-2.30517, 4.96656, -6.20814, 0.14684, -6.24493}));
  model.swing(state, kGainS);
  EXPECT_THAT(state.rate_rad_s,
              Pointwise(DoubleNear(6e-5), {-0.4277, -0.3931, -0.4052, 0.0856, -0.1249}));
  EXPECT_THAT(model.exchanged(state).rate_rad_s,
              Pointwise(DoubleNear(6e-5), {0.4256, 0.0158, 0.4060, 0.0919, 0.0952}));
}

TEST(BipedReference, states_along_the_walk) {
  const auto expect = [](const Terrain& terrain, int count, std::array<double, 5> expected) {
    const BipedState state = after_exchanges(BipedModel({}, terrain), count);
    EXPECT_NEAR(state.time_s, expected[0], 6e-4);
    EXPECT_NEAR(state.foot_x_m, expected[1], 6e-4);
    EXPECT_NEAR(state.angle_rad[kStancePitch], expected[2], 6e-5);
    EXPECT_NEAR(state.rate_rad_s[kStancePitch], expected[3], 6e-5);
    EXPECT_NEAR(state.rate_rad_s[kStanceRoll], expected[4], 6e-5);
  };
  expect(Terrain::slope(), 1, {0.243, 0.007, 0.0370, 0.0919, 0.4256});
  expect(Terrain::slope(), 10, {2.761, 0.878, -0.0498, 0.3799, 0.3029});
  expect(Terrain::slope(), 20, {4.262, 1.301, -0.0064, 0.3225, 0.1012});
  expect({}, 100, {32.501, 11.450, -0.0596, 0.4167, 0.3268});
}

TEST(BipedReference, the_slope_trips_it_after_26_exchanges) {
  const BipedModel model({}, Terrain::slope());
  BipedState state = after_exchanges(model, 26);
  EXPECT_EQ(model.swing(state, kGainS), SwingEnd::kTripped);
  EXPECT_NEAR(state.time_s, 4.80, 6e-3);
  EXPECT_NEAR(state.foot_x_m, 1.446, 6e-4);
}

/// A body unlike the default one, so that no length of 1 hides a missing factor.
BipedParameters other_body() {
  return {.leg_length_m = 0.8,
          .leg_mass_kg = 4,
          .leg_centre_m = 0.3,
          .body_mass_kg = 20,
          .hip_width_m = 0.14};
}

struct Point {
  double across = 0;
  double up = 0;
};

struct Body {
  double mass_kg, inertia_kg_m2;
  Point at;
  double angle_rad;
};

/// Stance leg, trunk and free leg, then three massless marks: both hips and the free tip.
using Plane = std::array<Body, 6>;

Point along(Point from, double length_m, double angle_rad) {
  return {from.across + length_m * std::sin(angle_rad), from.up + length_m * std::cos(angle_rad)};
}

/// Built from positions alone. Velocities come from differences, and no mass matrix is used.
Plane plane_of(const BipedParameters& p, const BipedVector& q, bool roll) {
  const double stance = q[roll ? kStanceRoll : kStancePitch];
  const double free = q[roll ? kFreeRoll : kFreePitch];
  const double sideways = q[kBodyRoll] + 90 * kDegree;
  const double width_m = roll ? p.hip_width_m : 0;
  const Point hip = along({}, p.leg_length_m, stance);
  const Point other_hip = along(hip, -width_m, sideways);
  const Point trunk =
      along(along(hip, -width_m / 2, sideways), roll ? p.body_centre_m : 0, q[kBodyRoll]);
  return {{{p.leg_mass_kg, p.leg_inertia_kg_m2, along(hip, -p.leg_centre_m, stance), stance},
           {p.body_mass_kg, roll ? p.body_inertia_kg_m2 : 0, trunk, q[kBodyRoll]},
           {p.leg_mass_kg, p.leg_inertia_kg_m2, along(other_hip, -p.leg_centre_m, free), free},
           {0, 0, hip, 0},
           {0, 0, other_hip, 0},
           {0, 0, along(other_hip, -p.leg_length_m, free), 0}}};
}

/// Each body's position and angle are replaced by their rates.
Plane rates_of(const BipedParameters& p, const BipedState& state, bool roll) {
  constexpr double kInstantS = 1e-6;
  BipedVector early = state.angle_rad;
  BipedVector late = state.angle_rad;
  for (int i = 0; i < kBipedAngles; ++i) {
    early[i] -= kInstantS / 2 * state.rate_rad_s[i];
    late[i] += kInstantS / 2 * state.rate_rad_s[i];
  }
  const Plane before = plane_of(p, early, roll);
  Plane rates = plane_of(p, late, roll);
  for (std::size_t i = 0; i < rates.size(); ++i) {
    rates[i].at = {(rates[i].at.across - before[i].at.across) / kInstantS,
                   (rates[i].at.up - before[i].at.up) / kInstantS};
    rates[i].angle_rad = (rates[i].angle_rad - before[i].angle_rad) / kInstantS;
  }
  return rates;
}

double energy_j(const BipedParameters& p, const BipedState& state, bool roll) {
  const Plane places = plane_of(p, state.angle_rad, roll);
  const Plane rates = rates_of(p, state, roll);
  double energy = 0;
  for (int i = 0; i < 3; ++i) {
    const auto& [mass, inertia, speed, spin] = rates[i];
    energy +=
        mass * p.gravity_m_s2 * places[i].at.up +
        (mass * (speed.across * speed.across + speed.up * speed.up) + inertia * spin * spin) / 2;
  }
  return energy;
}

double momentum(const BipedParameters& p, const BipedState& state, bool roll, int first, int last,
                Point about) {
  const Plane places = plane_of(p, state.angle_rad, roll);
  const Plane rates = rates_of(p, state, roll);
  double sum = 0;
  for (int i = first; i <= last; ++i) {
    sum += rates[i].inertia_kg_m2 * rates[i].angle_rad +
           rates[i].mass_kg * ((places[i].at.up - about.up) * rates[i].at.across -
                               (places[i].at.across - about.across) * rates[i].at.up);
  }
  return sum;
}

double power_w(const BipedParameters& p, const BipedFaults& faults, const BipedState& state,
               bool roll) {
  const auto [theta, phi, psi, eta, zeta] = state.angle_rad;
  const auto [d_theta, d_phi, d_psi, d_eta, d_zeta] = state.rate_rad_s;
  const double u1 =
      p.body_kp_n_m_rad * (theta + 8.3 * kDegree - phi) + p.body_kd_n_m_s_rad * (d_theta - d_phi);
  const double u2 =
      p.roll_kp_n_m_rad * (theta + 14 * kDegree - psi) + p.roll_kd_n_m_s_rad * (d_theta - d_psi);
  const double u3 =
      p.pitch_kp_n_m_rad * (-kGainS * d_eta + p.stride_rad + faults.offset_rad - zeta) -
      p.pitch_kd_n_m_s_rad * d_zeta;
  if (roll) return u1 * (d_phi - d_theta) + u2 * (d_psi - d_phi);
  return u3 * (d_zeta - d_eta) + faults.push_n * rates_of(p, state, roll)[3].at.across;
}

TEST(BipedPhysics, energy_changes_by_the_work_of_the_motors_and_the_push) {
  for (BipedParameters p : {BipedParameters(), other_body()}) {
    p.time_step_s = 5e-5;
    const BipedFaults faults{.offset_rad = 0.01, .push_n = 3};
    const BipedModel model(p, {}, faults);
    BipedState state = after_exchanges(model, 1);
    std::vector<BipedSample> samples{{state}};
    ASSERT_EQ(model.swing(state, kGainS, &samples), SwingEnd::kLanded);
    for (const bool roll : {true, false}) {
      double work_j = 0;
      for (std::size_t i = 1; i < samples.size(); ++i) {
        const BipedState& from = samples[i - 1].state;
        const BipedState& to = samples[i].state;
        work_j += (to.time_s - from.time_s) *
                  (power_w(p, faults, from, roll) + power_w(p, faults, to, roll)) / 2;
      }
      EXPECT_GT(std::abs(work_j), 1e-3);
      EXPECT_NEAR(energy_j(p, state, roll) - energy_j(p, samples[0].state, roll), work_j, 1e-5);
    }
  }
}

TEST(BipedPhysics, leg_exchange_conserves_angular_momentum) {
  for (const BipedParameters& p : {BipedParameters(), other_body()}) {
    const BipedModel model(p);
    BipedState landed = after_exchanges(model, 1);
    model.swing(landed, kGainS);
    const BipedState next = model.exchanged(landed);
    for (const bool roll : {true, false}) {
      const double mirror = roll ? -1 : 1;
      const Plane old = plane_of(p, landed.angle_rad, roll);
      const Plane now = plane_of(p, next.angle_rad, roll);
      EXPECT_NEAR(momentum(p, next, roll, 0, 2, {}),
                  mirror * momentum(p, landed, roll, 0, 2, old[5].at), 1e-7);
      EXPECT_NEAR(momentum(p, next, roll, 1, 2, now[3].at),
                  mirror * momentum(p, landed, roll, 0, 1, old[4].at), 1e-7);
      EXPECT_NEAR(momentum(p, next, roll, 2, 2, now[4].at),
                  mirror * momentum(p, landed, roll, 0, 0, old[3].at), 1e-7);
    }
  }
}

TEST(BipedPhysics, halving_the_time_step_shrinks_the_error_as_fourth_order) {
  const auto rates_after_ten = [](double step_s) {
    return after_exchanges(BipedModel({.time_step_s = step_s}, Terrain::slope()), 10).rate_rad_s;
  };
  const BipedVector exact = rates_after_ten(0.00025);
  // The worst of the rates: the others soon reach the tolerance of the landing.
  const auto error = [&](double step_s) {
    const BipedVector rates = rates_after_ten(step_s);
    double worst = 0;
    for (int angle = 0; angle < kBipedAngles; ++angle) {
      worst = std::max(worst, std::abs(rates[angle] - exact[angle]));
    }
    return worst;
  };
  EXPECT_LT(error(0.004), 1e-5);
  EXPECT_NEAR(std::log2(error(0.004) / error(0.002)), 4, 0.3);
  EXPECT_NEAR(std::log2(error(0.002) / error(0.001)), 4, 0.3);
}

TEST(BipedPhysics, large_angles_join_small_ones_smoothly) {
  const BipedModel model;
  BipedState below{.angle_rad = {0.1, 0.2, 0.3, 0.1, 0.6 - 1e-9}, .rate_rad_s = {1, 1, 1, 1, 1}};
  BipedState above = below;
  above.angle_rad[kFreePitch] += 2e-9;
  EXPECT_THAT(model.acceleration_rad_s2(below, kGainS),
              Pointwise(DoubleNear(1e-5), model.acceleration_rad_s2(above, kGainS)));
}

TEST(BipedPlant, constant_gains_do_as_the_reference_says) {
  BipedPlant flat{BipedModel()};
  EXPECT_EQ(examine_constant(1, flat, 0).examination.crossed, 1);
  BipedPlant slope(BipedModel({}, Terrain::slope()));
  EXPECT_EQ(slope.step_limit(), 101);
  const Examination linear = examine_constant(1, slope, 0).examination;
  EXPECT_EQ(linear.stayed_up, 0);
  EXPECT_NEAR(linear.mean_distance_m, 1.47, 0.05);
  const Examination higher = examine_constant(1.5, slope, 0).examination;
  EXPECT_EQ(higher.stayed_up, 1);
  EXPECT_EQ(higher.crossed, 0);
}

TEST(BipedPlant, a_wall_is_not_a_floor) {
  BipedPlant plant(BipedModel({}, Terrain::step(0.2)));
  const Examination result = examine_constant(1, plant, 0).examination;
  EXPECT_EQ(result.stayed_up, 0);
  EXPECT_LT(result.mean_distance_m, 1);
}

TEST(BipedParameters, a_time_step_that_would_diverge_is_refused) {
  EXPECT_THAT([] { BipedModel({.pitch_kd_n_m_s_rad = 5000}); },
              testing::refuses_with("time_step_s", "at most"));
}

}  // namespace
}  // namespace regait
