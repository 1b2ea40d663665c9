static int regait_read_sane_imu(regait_imu* reading) {
  int sane = regait_read_imu(reading) && REGAIT_IS_WITHIN(reading->roll_deg, 360) &&
             REGAIT_IS_WITHIN(reading->pitch_deg, 360) &&
             REGAIT_IS_WITHIN(reading->heading_deg, 1e6);
  for (int axis = 0; axis < 3; ++axis)
    sane = sane && REGAIT_IS_WITHIN(reading->rates_deg_s[axis], 1e4);
  return sane;
}

/* A loop's row of regait_sensing is its usual cues, its steady weights and its changed ones. */
static void regait_reflex_observe(regait_reflexes* reflexes, uint8_t loop) {
  const double* row = &regait_sensing[loop * (REGAIT_CUES + 2 * REGAIT_WEIGHTS)];
  const double* chosen = row + REGAIT_CUES + (loop == reflexes->earlier ? 0 : REGAIT_WEIGHTS);
  double cues[REGAIT_CUES];
  double terms[REGAIT_TERMS];
  double numbers[REGAIT_WEIGHTS];
  double observation[REGAIT_SENSES];
  const double heading_deg = regait_senses_close(&reflexes->senses, cues);
  for (int cue = 0; cue < REGAIT_CUES; ++cue) numbers[cue] = REGAIT_NUMBER(&row[cue]);
  regait_senses_terms(&reflexes->senses, cues, numbers, terms);
  for (int term = 0; term < REGAIT_WEIGHTS; ++term) numbers[term] = REGAIT_NUMBER(&chosen[term]);
  regait_senses_observe(&reflexes->senses, terms, numbers, heading_deg, observation);
  regait_search_begin(&reflexes->search, observation);
  reflexes->earlier = loop;
}

void regait_reflex_step(regait_reflexes* reflexes, regait_player* player) {
  const uint8_t was_walking = reflexes->walking;
  regait_imu reading;
  reflexes->walking = (player->phase == REGAIT_STARTING || player->phase == REGAIT_LOOPING) &&
                      player->gait->motions[player->motion].key == 'f';
  if (!reflexes->walking) return;
  if (!was_walking) reflexes->blind = reflexes->earlier = 0;
  if (reflexes->blind || !regait_read_sane_imu(&reading)) {
    reflexes->blind = 1;
    return;
  }
  if (!was_walking) regait_senses_zero(&reflexes->senses, &reading);
  regait_senses_add(&reflexes->senses, &reading);
  if (player->phase == REGAIT_STARTING) {
    double unused[REGAIT_CUES];
    if (player->frames_left == 0) regait_senses_close(&reflexes->senses, unused);
  } else if (player->frames_left == REGAIT_LEAD_FRAMES) {
    regait_reflex_observe(reflexes, player->loop);
  } else if (player->frames_left == 0) {
    player->next_loop = (uint8_t)(regait_search_end(&reflexes->search) + 1);
  } else if (player->frames_left < REGAIT_LEAD_FRAMES) {
    regait_search_some(&reflexes->search, REGAIT_ANCHORS / (REGAIT_LEAD_FRAMES - 1) + 1);
  }
}
