typedef void (*regait_controller)(const double* observation, double* control);

static int regait_is_sane(const double* numbers, int count) {
  for (int index = 0; index < count; ++index) {
    if (!REGAIT_IS_WITHIN(numbers[index], 1e15)) return 0;
  }
  return 1;
}

#ifdef REGAIT_ANCHORS
static int regait_choose(const double* observation) {
  regait_search search;
  regait_search_begin(&search, observation);
  return regait_search_end(&search);
}
#endif

static int regait_decide(const double* observation, double* control) {
  int action;
  if (!regait_is_sane(observation, REGAIT_INPUTS) || !regait_is_sane(control, REGAIT_CONTROLS))
    return REGAIT_KNOWN;
  action = REGAIT_SELECT(observation, control);
#if REGAIT_ACTIONS > 0
  if (action >= 0) {
    int part;
    for (part = 0; part < REGAIT_CONTROLS; ++part)
      control[part] = REGAIT_NUMBER(&regait_actions[action * REGAIT_CONTROLS + part]);
  }
#endif
  return action;
}

int regait_policy(const double* observation, regait_controller known, double* control) {
  known(observation, control);
  return regait_decide(observation, control);
}

/* A test vector is an observation, your controller's control, and the control to be given. */
int regait_policy_test(void) {
  const double* next = regait_vectors;
  double observation[REGAIT_INPUTS];
  double control[REGAIT_CONTROLS];
  int failures = 0;
  int vector, part;
  for (vector = 0; vector < REGAIT_VECTORS; ++vector) {
    int wrong = 0;
    for (part = 0; part < REGAIT_INPUTS; ++part) observation[part] = REGAIT_NUMBER(next++);
    for (part = 0; part < REGAIT_CONTROLS; ++part) control[part] = REGAIT_NUMBER(next++);
    regait_decide(observation, control);
    for (part = 0; part < REGAIT_CONTROLS; ++part) {
      const double gap = control[part] - REGAIT_NUMBER(next++);
      if (!REGAIT_IS_WITHIN(gap, REGAIT_TOLERANCE)) wrong = 1;
    }
    failures += wrong;
  }
  return failures;
}
