/* Reflexes: at each cycle of the forward gait, a learned policy may pick another loop. */
typedef struct {
  regait_senses senses;
  regait_search search;
  uint8_t walking;
  uint8_t blind;   /* a reading was missed, so the gait walks on alone until it next starts */
  uint8_t earlier; /* the loop of the cycle before */
} regait_reflexes;

/* You supply this. Fill in the latest reading and return 1, or return 0 if there is none. */
int regait_read_imu(regait_imu* reading);

/* Call this after each regait_step(), once the commands have been sent. Begin with all zeros. */
void regait_reflex_step(regait_reflexes* reflexes, regait_player* player);
