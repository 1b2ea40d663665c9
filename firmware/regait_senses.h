/* What reflexes make of an IMU: one observation for each cycle of the gait. C99. Apache-2.0. */
#ifndef REGAIT_SENSES_H
#define REGAIT_SENSES_H

/* An observation is taken this many frames before a loop ends, which leaves time to decide. */
#define REGAIT_LEAD_FRAMES 5

/* Getting under way looks like uneven ground, so these first cycles count as level. */
#define REGAIT_SETTLING_CYCLES 2

#define REGAIT_CUES 8
#define REGAIT_TERMS (1 + 2 * REGAIT_CUES)
#define REGAIT_WEIGHTS (2 * REGAIT_TERMS)
#define REGAIT_SENSES 3

/* In degrees and degrees a second, about the trunk's axes: x forward, y left and z up. */
typedef struct {
  double roll_deg;    /* left side up */
  double pitch_deg;   /* nose up */
  double heading_deg; /* anticlockwise from above, with any zero */
  double rates_deg_s[3];
} regait_imu;

typedef struct {
  regait_imu standing;
  int frames;
  double heading_deg; /* since standing, counting whole turns */
  double first_heading_deg;
  double heading_sum_deg;
  double sums[REGAIT_CUES];
  double lowest_deg[2];
  double highest_deg[2];
  double oddities[REGAIT_CUES]; /* of the cycle before */
  double trouble;
  int settling_cycles;
} regait_senses;

/* Tilt and heading count from this reading. */
void regait_senses_zero(regait_senses* senses, const regait_imu* standing);

void regait_senses_add(regait_senses* senses, const regait_imu* reading);

/* Ends a cycle. Its cues are the mean pitch and roll, the turn, the mean size of each rate, and the
   spans of pitch and roll. Returns the heading, without the gait's own wobble. */
double regait_senses_close(regait_senses* senses, double* cues);

/* `usual` is the cues of that loop on the level. The terms are 1, how odd each cue is, and how much
   that has changed in a cycle. */
void regait_senses_terms(regait_senses* senses, const double* cues, const double* usual,
                         double* terms);

/* The observation: trouble, the pitch and the heading. The two halves of `weights` make the terms
   into log odds, of uneven ground and of being stalled. Trouble is the first, plus twice the second
   where that is above 0, and it fades over a cycle. */
void regait_senses_observe(regait_senses* senses, const double* terms, const double* weights,
                           double heading_deg, double* observation);

#endif
