// Put your IMU's latest reading here, and return 1. Until then, the robot walks without reflexes.
// regait_imu says what each number is. This must not wait: it is called every 20 ms.
int regait_read_imu(regait_imu* reading) {
  (void)reading;
  return 0;
}
