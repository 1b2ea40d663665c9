/* A small network gives a control and a margin. Your controller acts wherever it is within that. */
static double regait_clamp(double value, double low, double high) {
  return value < low ? low : (value > high ? high : value);
}

static double regait_row(int row, const double* scaled) {
  const double* weights = &regait_weights[row * (1 + REGAIT_INPUTS)];
  double sum = REGAIT_NUMBER(weights);
  int input;
  for (input = 0; input < REGAIT_INPUTS; ++input)
    sum += REGAIT_NUMBER(&weights[1 + input]) * scaled[input];
  return sum;
}

#if REGAIT_ACTIONS > 0
static int regait_nearest(const double* table, int width, const double* point) {
  double least = 1e30;
  int nearest = 0;
  int row, part;
  for (row = 0; row < REGAIT_ACTIONS; ++row) {
    double square = 0;
    for (part = 0; part < width; ++part) {
      const double gap = point[part] - REGAIT_NUMBER(&table[row * width + part]);
      square += gap * gap;
    }
    if (square < least) {
      least = square;
      nearest = row;
    }
  }
  return nearest;
}
#endif

/* `control` comes in as your controller's, and is changed only for REGAIT_OWN_CONTROL. */
static int regait_select(const double* observation, double* control) {
  const double* known_weights =
      &regait_weights[(1 + REGAIT_GATES) * (1 + REGAIT_WIDTH) * (1 + REGAIT_INPUTS)];
  double scaled[REGAIT_INPUTS];
  double known[REGAIT_WIDTH];
  double wish[REGAIT_WIDTH];
  double gap = 0;
  int input, part, gate;
#if REGAIT_ACTIONS > 0
  const int known_action = regait_nearest(regait_actions, REGAIT_CONTROLS, control);
  int action;
#endif
  for (input = 0; input < REGAIT_INPUTS; ++input)
    scaled[input] = (observation[input] - REGAIT_NUMBER(&regait_offsets[input])) /
                    REGAIT_NUMBER(&regait_scales[input]);
  for (part = 0; part < REGAIT_WIDTH; ++part) {
#if REGAIT_ACTIONS > 0
    known[part] = REGAIT_NUMBER(&regait_codes[known_action * REGAIT_WIDTH + part]);
#else
    const double low = REGAIT_NUMBER(&regait_ranges[2 * part]);
    const double high = REGAIT_NUMBER(&regait_ranges[2 * part + 1]);
    known[part] = regait_clamp(2 * (control[part] - low) / (high - low) - 1, -1, 1);
#endif
    wish[part] = REGAIT_NUMBER(&known_weights[part]) * known[part];
  }
  for (gate = 0; gate <= REGAIT_GATES; ++gate) {
    const int row = gate * (1 + REGAIT_WIDTH);
    const double open = gate == 0 ? 1 : regait_clamp(regait_row(row, scaled), 0, 1);
    for (part = 0; part < REGAIT_WIDTH; ++part)
      wish[part] += open * regait_row(row + 1 + part, scaled);
  }
  for (part = 0; part < REGAIT_WIDTH; ++part) {
    wish[part] = regait_clamp(wish[part], -1, 1);
    if (wish[part] - known[part] > gap) gap = wish[part] - known[part];
    if (known[part] - wish[part] > gap) gap = known[part] - wish[part];
  }
  if (gap <= 0 || gap <= regait_row(0, scaled)) return REGAIT_KNOWN;
#if REGAIT_ACTIONS > 0
  action = regait_nearest(regait_codes, REGAIT_WIDTH, wish);
  return action == known_action ? REGAIT_KNOWN : action;
#else
  for (part = 0; part < REGAIT_WIDTH; ++part) {
    const double low = REGAIT_NUMBER(&regait_ranges[2 * part]);
    const double high = REGAIT_NUMBER(&regait_ranges[2 * part + 1]);
    control[part] = regait_clamp(low + (wish[part] + 1) / 2 * (high - low), low, high);
  }
  return REGAIT_OWN_CONTROL;
#endif
}
