// Servo pulses from PCA9685 boards on the I2C pins. Channels 0 to 15 are on the board at address
// 0x40, 16 to 31 at 0x41, and so on. The boards keep pulsing while the Arduino resets.
#include <Arduino.h>
#include <Wire.h>

const uint8_t kFirstAddress = 0x40;
const uint8_t kMode1 = 0x00;
const uint8_t kFirstChannelRegister = 0x06;
const uint8_t kPrescale = 0xFE;
const uint8_t kSleep = 0x10;
const uint8_t kAutoIncrement = 0x20;
const uint8_t kRestart = 0x80;
const uint16_t kTicksAPeriod = 4096;
const uint16_t kFullOff = 4096;
const uint8_t kReadAttempts = 3;
const uint32_t kPeriodUs = 20000;

static bool period_started;
static uint32_t next_period_us;

static bool set_register(uint8_t board, uint8_t address, uint8_t value) {
  Wire.beginTransmission(static_cast<uint8_t>(kFirstAddress + board));
  Wire.write(address);
  Wire.write(value);
  return Wire.endTransmission() == 0;
}

static bool read_registers(uint8_t board, uint8_t address, uint8_t* values, int count) {
  for (uint8_t attempt = 0; attempt < kReadAttempts; ++attempt) {
    Wire.beginTransmission(static_cast<uint8_t>(kFirstAddress + board));
    Wire.write(address);
    if (Wire.endTransmission() != 0) continue;
    if (static_cast<int>(Wire.requestFrom(kFirstAddress + board, count)) != count) continue;
    for (int index = 0; index < count; ++index) values[index] = static_cast<uint8_t>(Wire.read());
    return true;
  }
  return false;
}

// Whether the board is awake and set up as outputs_begin leaves it. At power-up it is asleep.
static bool is_board_running(uint8_t board) {
  uint8_t mode = 0;
  uint8_t prescale = 0;
  return read_registers(board, kMode1, &mode, 1) &&
         (mode & (kSleep | kAutoIncrement)) == kAutoIncrement &&
         read_registers(board, kPrescale, &prescale, 1) && prescale == kPrescales[board];
}

// A reset in mid-transfer can leave a board holding SDA low until it gets up to 9 more clocks.
static void clear_i2c_bus() {
#if defined(PIN_WIRE_SDA) && defined(PIN_WIRE_SCL)
  pinMode(PIN_WIRE_SDA, INPUT_PULLUP);
  for (uint8_t clocks = 0; clocks < 9; ++clocks) {
    delayMicroseconds(10);
    if (digitalRead(PIN_WIRE_SDA) == HIGH) return;
    digitalWrite(PIN_WIRE_SCL, LOW);
    pinMode(PIN_WIRE_SCL, OUTPUT);
    delayMicroseconds(10);
    pinMode(PIN_WIRE_SCL, INPUT_PULLUP);
  }
#endif
}

// Returns whether every board that has a prescale answered. A running board is left alone, since
// the prescale can be written only while it sleeps, and sleeping stops its pulses.
static bool outputs_begin() {
  clear_i2c_bus();
  Wire.begin();
  Wire.setClock(400000);
#if defined(__AVR__) && !defined(__AVR_XMEGA__)
  Wire.setWireTimeout(2000, true);  // servo noise can hang the bus
#endif
  bool answered = true;
  for (uint8_t board = 0; board <= kLastChannel / 16; ++board) {
    if (kPrescales[board] == 0 || is_board_running(board)) continue;
    answered &= set_register(board, kMode1, kSleep) &&
                set_register(board, kPrescale, kPrescales[board]) && set_register(board, kMode1, 0);
    delay(5);
    answered &= set_register(board, kMode1, kRestart | kAutoIncrement);
  }
  period_started = false;
  return answered;
}

// True once in each period.
inline bool outputs_due() {
  if (!period_started) next_period_us = micros();
  period_started = true;
  const int32_t late_us = static_cast<int32_t>(micros() - next_period_us);
  if (late_us < 0) return false;
  next_period_us += kPeriodUs * (1 + late_us / kPeriodUs);
  return true;
}

// The pulse that a channel is sending, in the board's ticks, or 0 for none.
static int16_t outputs_read(uint8_t channel) {
  const uint8_t board = channel / 16;
  const uint8_t address = kFirstChannelRegister + 4 * (channel % 16);
  uint8_t bytes[4];
  if (!is_board_running(board) || !read_registers(board, address, bytes, 4)) return 0;
  const uint16_t on = bytes[0] + 256U * bytes[1];
  const uint16_t off = bytes[2] + 256U * bytes[3];
  // Bit 12 of either count means a constant level.
  return on < kTicksAPeriod && off < kTicksAPeriod ? (off + kTicksAPeriod - on) % kTicksAPeriod : 0;
}

// Every channel has its own output.
constexpr bool outputs_conflict(uint8_t, uint8_t) { return false; }

// Each pulse is in the board's ticks, or 0 for none. Returns whether every pulse arrived.
static bool outputs_write(const uint8_t* channels, const int16_t* pulses) {
  bool answered = true;
  for (uint8_t servo = 0; servo < kServoCount; ++servo) {
    const uint16_t off = pulses[servo] == 0 ? kFullOff : pulses[servo];
    const uint8_t bytes[] = {
        static_cast<uint8_t>(kFirstChannelRegister + 4 * (channels[servo] % 16)), 0, 0,
        lowByte(off), highByte(off)};
    Wire.beginTransmission(static_cast<uint8_t>(kFirstAddress + channels[servo] / 16));
    Wire.write(bytes, sizeof bytes);
    answered &= Wire.endTransmission() == 0 || pulses[servo] == 0;
  }
  return answered;
}
