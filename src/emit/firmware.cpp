#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/embedded.hpp"
#include "emit/emit.hpp"
#include "regait/core/error.hpp"
#include "regait/core/text.hpp"
#include "regait/core/version.hpp"

namespace regait {
namespace {

constexpr std::array kSectionNames{"start", "loop", "stop"};

/// An Uno has 32,256 bytes of flash and a Nano 30,720, and the code takes under 8000, or under
/// 9500 with the Wire library.
constexpr std::size_t kUnoTableBytes = 22'700;
constexpr std::size_t kUnoPca9685TableBytes = 21'200;
constexpr int kUnoLastChannel = 17;  ///< on pin A5
constexpr std::size_t kUnoPca9685Servos = 32;

/// On a Mega, pgm_read_byte reaches the first 64 KiB, and no array may pass 32,767 bytes.
constexpr std::size_t kMegaTableBytes = 62'000;
constexpr std::size_t kMostArrayBytes = 32'767;

/// firmware/pins.h moves this channel from pin 13 to pin A5.
constexpr int kRelocatedChannel = 11;

constexpr int kChannelsABoard = 16;
constexpr double kUsualClockMhz = 25;

/// A name cannot end its comment, or hold a trigraph or a line splice.
std::string comment_text(std::string text) {
  std::ranges::replace_if(
      text,
      [](unsigned char letter) {
        return letter > 'z' || (std::isalnum(letter) == 0 && letter != '-' && letter != ' ');
      },
      '_');
  return text;
}

double clock_mhz(const BoardSheet& sheet, std::size_t board) {
  return board < sheet.pca9685_clock_mhz.size() ? sheet.pca9685_clock_mhz[board] : kUsualClockMhz;
}

/// A period is 4096 ticks of (prescale + 1) clock cycles.
int prescale_for(double mhz) {
  return static_cast<int>(std::lround(mhz * 1000 * kFrameMs / 4096)) - 1;
}

std::string section_text(const std::string& name, const ProgramSection& section) {
  // C has no empty arrays.
  const std::vector<std::uint8_t> bytes =
      section.frames > 0 ? section.bytes : std::vector<std::uint8_t>{0};
  std::string text = fmt::format("static const uint8_t {}[] REGAIT_FLASH = {{\n", name);
  for (std::size_t first = 0; first < bytes.size(); first += 18)
    text += fmt::format(
        "    {},\n",
        fmt::join(std::span(bytes).subspan(first, std::min<std::size_t>(18, bytes.size() - first)),
                  ", "));
  return text + "};\n";
}

std::string alternatives_text(const std::vector<ProgramSection>& alternatives) {
  std::string text;
  std::string list;
  for (std::size_t index = 0; index < alternatives.size(); ++index) {
    const std::string name = fmt::format("regait_alternative_{}", index);
    text += section_text(name, alternatives[index]);
    list += fmt::format("    {{{}, {}}},\n", name, alternatives[index].frames);
  }
  return list.empty()
             ? ""
             : text + "static const regait_section regait_alternatives[] = {\n" + list + "};\n";
}

std::string tables_of(const Program& program) {
  std::string text = alternatives_text(program.alternatives);
  std::string motions;
  for (const auto& [direction, sections] : program.motions) {
    motions += fmt::format("    {{'{}'", to_string(direction).front());
    for (std::size_t index = 0; index < sections.size(); ++index) {
      const std::string name =
          fmt::format("regait_{}_{}", to_string(direction), kSectionNames[index]);
      text += section_text(name, sections[index]);
      motions += fmt::format(", {{{}, {}}}", name, sections[index].frames);
    }
    motions += "},\n";
  }
  text +=
      "\n/* channel, low, high, stand, rest, slew, ease, max_step */\nstatic const regait_servo "
      "regait_servos[] = "
      "{\n";
  for (const ProgramServo& servo : program.servos) {
    text +=
        fmt::format("    {{{}, {}, {}, {}, {}, {}, {}, {}}}, /* {} */\n", servo.calibration.channel,
                    servo.low, servo.high, servo.stand, servo.rest, servo.slew, servo.ease,
                    servo.max_step, comment_text(servo.calibration.joint));
  }
  return text + fmt::format(
                    "}};\n\nstatic const regait_motion regait_motions[] = {{\n{}}};\n\n"
                    "const regait_gait regait_exported = {{{}, {}, regait_servos, regait_motions, "
                    "{}, {}}};\n",
                    motions, program.servos.size(), program.motions.size(),
                    program.alternatives.size(),
                    program.alternatives.empty() ? "0" : "regait_alternatives");
}

std::string player_body() {
  return replaced(embedded("regait_player.c"), "#include \"regait_player.h\"\n", "");
}

std::string heading(const std::string& robot_name) {
  return fmt::format("/* Gaits for {}, from regait {}.", comment_text(robot_name), version());
}

std::string outputs_text(Outputs outputs, std::size_t servos, const std::vector<int>& prescales,
                         int last_channel) {
  const std::string counts = fmt::format(
      "const uint8_t kServoCount = {};\nconst uint8_t kLastChannel = {};\n", servos, last_channel);
  if (outputs == Outputs::kPins) return fmt::format("{}\n{}", counts, embedded("pins.h"));
  return fmt::format("{}const uint8_t kPrescales[] = {{{}}};\n\n{}", counts,
                     fmt::join(prescales, ", "), embedded("pca9685.h"));
}

std::size_t checked_table_bytes(const Program& program, std::size_t total) {
  for (const ProgramSection& section : program.alternatives) total += section.bytes.size();
  for (const ProgramMotion& motion : program.motions) {
    for (std::size_t index = 0; index < motion.sections.size(); ++index) {
      const std::size_t bytes = motion.sections[index].bytes.size();
      total += bytes;
      if (bytes <= kMostArrayBytes && total <= kMegaTableBytes) continue;
      throw InputError(
          fmt::format("at the {} {}, the gait is {} bytes more than a Mega can hold; export one "
                      "--motion, or make a gait with a shorter cycle",
                      to_string(motion.direction), kSectionNames[index],
                      bytes > kMostArrayBytes ? bytes - kMostArrayBytes : total - kMegaTableBytes));
    }
  }
  return total;
}

std::string format_c_warnings(ServoKind kind, bool nominal_calibration) {
  std::string text;
  if (nominal_calibration)
    text +=
        "   The calibration is nominal, not measured: do not send these commands to servos.\n\n";
  if (kind == ServoKind::kFeetech) text += fmt::format("   {}\n\n", kFeetechAccelerationNote);
  return text;
}

bool uses_channel(const Program& program, int channel) {
  return std::ranges::contains(program.servos, channel,
                               [](const ProgramServo& servo) { return servo.calibration.channel; });
}

/// Which channel shares a pin with kRelocatedChannel depends on the board, so the compiler checks.
std::string make_pin_conflict_check(const Program& program) {
  std::string conditions;
  for (const ProgramServo& servo : program.servos) {
    conditions += fmt::format("!outputs_conflict({}, {}) &&\n              ", kRelocatedChannel,
                              servo.calibration.channel);
  }
  return fmt::format(
      "\nstatic_assert({}true, \"Channel {} shares pin A5 with another channel; use a Mega.\");\n",
      conditions, kRelocatedChannel);
}

}  // namespace

std::string c_source(const Program& program, const ReflexSource& reflexes,
                     const std::string& robot_name, ServoKind kind, bool nominal_calibration) {
  return fmt::format(
      "{} Commands are for {} servos, in {}.\n\n{}"
      "   Include this file in one source file; in any other, define REGAIT_DECLARATIONS_ONLY "
      "first.\n"
      "   Call regait_init(&player, &regait_exported), then regait_step(&player) every 20 ms. "
      "*/\n\n"
      "{}\n{}extern const regait_gait regait_exported;\n\n#ifndef "
      "REGAIT_DECLARATIONS_ONLY\n\n{}{}{}\n#endif\n",
      heading(robot_name), facts_of(kind).name, facts_of(kind).unit,
      format_c_warnings(kind, nominal_calibration), embedded("regait_player.h"),
      reflexes.declarations, tables_of(program), player_body(), reflexes.definitions);
}

BoardLimits sketch_limits(Outputs outputs, const BoardSheet& board) {
  if (outputs == Outputs::kPins) return {"an Arduino"};
  return {"a PCA9685", 255, [board](int channel) {
            const double mhz = clock_mhz(board, channel / kChannelsABoard);
            return mhz / (prescale_for(mhz) + 1);
          }};
}

Sketch walking_sketch(const Program& program, const ReflexSource& reflexes,
                      const std::string& robot_name, Outputs outputs, const BoardSheet& board) {
  int last_channel = 0;
  std::vector<int> prescales;
  for (const ProgramServo& servo : program.servos) {
    last_channel = std::max(last_channel, servo.calibration.channel);
    prescales.resize(last_channel / kChannelsABoard + 1);
    const std::size_t index = servo.calibration.channel / kChannelsABoard;
    prescales[index] = prescale_for(clock_mhz(board, index));
  }
  Sketch sketch{.text = {}, .table_bytes = checked_table_bytes(program, reflexes.avr_bytes)};
  sketch.uses_pin_a5 = outputs == Outputs::kPins && uses_channel(program, kRelocatedChannel);
  const bool has_uno_pins = last_channel <= kUnoLastChannel - (sketch.uses_pin_a5 ? 1 : 0);
  sketch.fits_uno = outputs == Outputs::kPins ? sketch.table_bytes <= kUnoTableBytes && has_uno_pins
                                              : sketch.table_bytes <= kUnoPca9685TableBytes &&
                                                    program.servos.size() <= kUnoPca9685Servos;
  // The Arduino IDE declares every function ahead of the first one, so all types come before that.
  sketch.text = fmt::format(
      "{} Upload it to {}; it needs no library.\n   The commands are at the end of the file. "
      "*/\n\n{}\n{}{}\n{}{}\n{}{}{}\n{}",
      heading(robot_name), sketch.fits_uno ? "an Uno, Nano or Mega" : "a Mega",
      embedded("regait_player.h"), reflexes.declarations, tables_of(program),
      outputs_text(outputs, program.servos.size(), prescales, last_channel) +
          (sketch.uses_pin_a5 ? make_pin_conflict_check(program) : ""),
      player_body(), reflexes.definitions,
      reflexes.definitions.empty() ? "" : embedded("read_imu.h"), embedded("serial_commands.h"),
      embedded("walk.h"));
  return sketch;
}

std::string bridge_sketch(Outputs outputs) {
  const std::string units = fmt::format("const uint32_t kUnitsIn65536Us = {};\n",
                                        std::lround(65536 * sketch_limits(outputs, {}).units(0)));
  const int channels = 2 * kChannelsABoard;
  std::string text =
      outputs_text(outputs, channels, std::vector(2, prescale_for(kUsualClockMhz)), channels - 1);
  if (outputs == Outputs::kPins) {
    text = fmt::format(
        "const uint8_t kServoCount = NUM_DIGITAL_PINS < {} ? NUM_DIGITAL_PINS - 2 : {};\nconst "
        "uint8_t kLastChannel = kServoCount - 1;\n\n{}",
        channels + 2, channels, embedded("pins.h"));
  }
  return fmt::format("#include <Arduino.h>\n\n{}{}\n{}", units, text, embedded("bridge.h"));
}

}  // namespace regait
