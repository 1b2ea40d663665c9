#include "regait_senses.h"

#define REGAIT_SUREST 4

#define REGAIT_WIDEST_HEADING_DEG 45

static double regait_size(double value) { return value < 0 ? -value : value; }

static double regait_held(double value, double limit) {
  return value < -limit ? -limit : (value > limit ? limit : value);
}

static void regait_clear(double* cues) {
  for (int cue = 0; cue < REGAIT_CUES; ++cue) cues[cue] = 0;
}

static void regait_senses_open(regait_senses* senses) {
  senses->frames = 0;
  senses->first_heading_deg = senses->heading_deg;
  senses->heading_sum_deg = 0;
  regait_clear(senses->sums);
}

void regait_senses_zero(regait_senses* senses, const regait_imu* standing) {
  senses->standing = *standing;
  senses->heading_deg = 0;
  senses->trouble = -REGAIT_SUREST;
  senses->settling_cycles = REGAIT_SETTLING_CYCLES;
  regait_clear(senses->oddities);
  regait_senses_open(senses);
}

void regait_senses_add(regait_senses* senses, const regait_imu* reading) {
  const double tilts_deg[2] = {reading->pitch_deg - senses->standing.pitch_deg,
                               reading->roll_deg - senses->standing.roll_deg};
  const double turns =
      (reading->heading_deg - senses->standing.heading_deg - senses->heading_deg) / 360;
  senses->heading_deg += 360 * (turns - (double)(long)(turns + (turns < 0 ? -0.5 : 0.5)));
  senses->heading_sum_deg += senses->heading_deg;
  for (int axis = 0; axis < 2; ++axis) {
    const double tilt_deg = tilts_deg[axis];
    senses->sums[axis] += tilt_deg;
    if (senses->frames == 0 || tilt_deg < senses->lowest_deg[axis])
      senses->lowest_deg[axis] = tilt_deg;
    if (senses->frames == 0 || tilt_deg > senses->highest_deg[axis])
      senses->highest_deg[axis] = tilt_deg;
  }
  for (int axis = 0; axis < 3; ++axis)
    senses->sums[3 + axis] += regait_size(reading->rates_deg_s[axis]);
  ++senses->frames;
}

double regait_senses_close(regait_senses* senses, double* cues) {
  const double turn_deg = senses->heading_deg - senses->first_heading_deg;
  const double heading_deg = senses->heading_sum_deg / senses->frames + turn_deg / 2;
  for (int cue = 0; cue < REGAIT_CUES; ++cue) cues[cue] = senses->sums[cue] / senses->frames;
  cues[2] = turn_deg;
  for (int axis = 0; axis < 2; ++axis)
    cues[6 + axis] = senses->highest_deg[axis] - senses->lowest_deg[axis];
  regait_senses_open(senses);
  return heading_deg;
}

void regait_senses_terms(regait_senses* senses, const double* cues, const double* usual,
                         double* terms) {
  terms[0] = 1;
  for (int cue = 0; cue < REGAIT_CUES; ++cue) {
    const double oddity = cues[cue] - usual[cue];
    terms[1 + cue] = regait_size(oddity);
    terms[1 + REGAIT_CUES + cue] = regait_size(oddity - senses->oddities[cue]);
    senses->oddities[cue] = oddity;
  }
}

void regait_senses_observe(regait_senses* senses, const double* terms, const double* weights,
                           double heading_deg, double* observation) {
  double uneven = 0;
  double stalled = 0;
  for (int term = 0; term < REGAIT_TERMS; ++term) {
    uneven += weights[term] * terms[term];
    stalled += weights[REGAIT_TERMS + term] * terms[term];
  }
  double log_odds = regait_held(uneven, REGAIT_SUREST) +
                    (stalled > 0 ? regait_held(2 * stalled, REGAIT_SUREST) : 0);
  if (senses->settling_cycles > 0) {
    --senses->settling_cycles;
    log_odds = -REGAIT_SUREST;
  }
  senses->trouble = log_odds > senses->trouble ? log_odds : (3 * log_odds + senses->trouble) / 4;
  observation[0] = senses->trouble;
  observation[1] = senses->oddities[0];
  observation[2] = regait_held(heading_deg, REGAIT_WIDEST_HEADING_DEG);
}
