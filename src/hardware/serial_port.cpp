#include "hardware/serial_port.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <libserialport.h>
#include <poll.h>
#include <sys/file.h>
#include <termios.h>
#include <unistd.h>

#include <filesystem>

#include "regait/core/descriptors.hpp"

namespace regait {
namespace {

constexpr int kWriteWaitMs = 250;

std::string ports_here() {
  std::vector<std::string> names;
  sp_port** ports = nullptr;
  if (sp_list_ports(&ports) == SP_OK) {
    for (sp_port** port = ports; *port != nullptr; ++port)
      names.emplace_back(sp_get_port_name(*port));
    sp_free_port_list(ports);
  }
  return names.empty() ? "This machine shows no serial port"
                       : fmt::format("This machine has {}", fmt::join(names, ", "));
}

}  // namespace

SerialPort::SerialPort(std::string name) : name_(std::move(name)) {
  reserve_standard_descriptors();  // or console messages could be written to the port
  std::error_code error;
  const std::filesystem::path device = std::filesystem::canonical(name_, error);
  if (error) refuse_to_open(error.value());
  if (sp_get_port_by_name(device.c_str(), &port_) == SP_OK) {
    closer_.reset(port_, [](sp_port* held) {
      sp_drain(held);
      sp_close(held);
      sp_free_port(held);
    });
    if (sp_open(port_, SP_MODE_READ_WRITE) != SP_OK) refuse_to_open(sp_last_error_code());
    sp_get_port_handle(port_, &descriptor_);
  } else if (device.parent_path() == "/dev/pts") {
    // libserialport 0.1.1 refuses a pseudo-terminal, such as an emulator's or a network bridge's.
    descriptor_ = open(device.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor_ < 0) refuse_to_open(errno);
    closer_.reset(new int(descriptor_), [](const int* held) {
      close(*held);
      delete held;
    });
    termios settings{};
    tcgetattr(descriptor_, &settings);
    cfmakeraw(&settings);
    tcsetattr(descriptor_, TCSANOW, &settings);
  } else {
    refuse_to_open(ENOTTY);
  }
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0) refuse_to_open(EBUSY);
  open_time_ = Clock::now();
}

void SerialPort::set_baud(int baud) {
  baud_ = baud;
  if (port_ != nullptr &&
      (sp_set_baudrate(port_, baud) != SP_OK || sp_set_bits(port_, 8) != SP_OK ||
       sp_set_parity(port_, SP_PARITY_NONE) != SP_OK || sp_set_stopbits(port_, 1) != SP_OK ||
       sp_set_flowcontrol(port_, SP_FLOWCONTROL_NONE) != SP_OK)) {
    throw InputError(fmt::format("{}: cannot run at {} baud; give another --baud", name_, baud));
  }
  tcflush(descriptor_, TCIFLUSH);
}

void SerialPort::refuse_to_open(int error) const {
  if (error == EACCES || error == EPERM) {
    throw InputError(
        fmt::format("{}: you have no permission to use it; run 'sudo usermod -aG dialout $USER', "
                    "then log out and in",
                    name_));
  }
  if (error == EBUSY || error == EWOULDBLOCK)
    throw InputError(fmt::format(
        "{}: is in use; close the program that has it, such as a serial monitor", name_));
  throw InputError(
      fmt::format("{}: {}; plug the board in, and check --port. {}", name_,
                  error == ENOTTY ? "is not a serial port" : std::generic_category().message(error),
                  ports_here()));
}

void SerialPort::lose(const std::string& reason) const {
  throw PortLost(
      fmt::format("{}: the port was lost ({}). The servos may still be holding, so support the "
                  "robot and switch their power off; then check the cable and run this again",
                  name_, reason));
}

bool SerialPort::ready(short events, int wait_ms) const {
  pollfd watched{descriptor_, events, 0};
  while (poll(&watched, 1, wait_ms) < 0) {
    if (errno != EINTR) lose(std::generic_category().message(errno));
  }
  if ((watched.revents & (POLLHUP | POLLERR | POLLNVAL)) != 0) lose("it hung up");
  return (watched.revents & events) != 0;
}

void SerialPort::write(const Bytes& bytes) {
  for (std::size_t sent = 0; sent < bytes.size();) {
    if (!ready(POLLOUT, kWriteWaitMs)) lose("it takes no more bytes");
    const ssize_t count = ::write(descriptor_, bytes.data() + sent, bytes.size() - sent);
    if (count < 0 && errno != EAGAIN && errno != EINTR)
      lose(std::generic_category().message(errno));
    sent += std::max<ssize_t>(count, 0);
  }
}

Bytes SerialPort::read(int wait_ms) {
  if (!ready(POLLIN, wait_ms)) return {};
  Bytes bytes(4096);
  const ssize_t count = ::read(descriptor_, bytes.data(), bytes.size());
  if (count < 0 && errno != EAGAIN && errno != EINTR) lose(std::generic_category().message(errno));
  bytes.resize(std::max<ssize_t>(count, 0));
  return bytes;
}

}  // namespace regait
