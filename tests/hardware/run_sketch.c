/* run_sketch MCU ELF BOOTLOADER SECONDS [TIME TEXT]...: runs firmware in simavr, typing each text
   at its time. BOOTLOADER is an Intel HEX file, or "-" for none. The text "<reset>" pulls the reset
   pin, as opening the serial port does, and "<reset during ack>" does so while a PCA9685 holds SDA
   low. Prints "pulse PORT BIT START_US WIDTH_US", "uart BYTE", and for each I2C write
   "i2c TIME_US ADDRESS BYTE...". */
#include <simavr/avr_ioport.h>
#include <simavr/avr_twi.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <simavr/sim_hex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pca9685_model.h"

enum { kMcusrAddress = 0x54, kExternalResetFlag = 2, kSdaPin = 2 * 8 + 4, kSclPin = 2 * 8 + 5 };

static avr_t* avr;
static double rose_us[96];
static int sda_held_low; /* on an ATmega328P's pins */

static double now_us(void) { return (double)avr->cycle / 16; }

static void hold_sda_low(int held) {
  avr_ioport_external_t level = {.name = 'C', .mask = held << (kSdaPin % 8), .value = 0};
  avr_ioctl(avr, AVR_IOCTL_IOPORT_SET_EXTERNAL('C'), &level);
  sda_held_low = held;
}

static void on_pin(avr_irq_t* irq, uint32_t level, void* place) {
  const int pin = (int)((double*)place - rose_us);
  if ((level & 1) != 0 && rose_us[pin] == 0) rose_us[pin] = now_us();
  if ((level & 1) != 0 || rose_us[pin] == 0) return;
  printf("pulse %c %d %.1f %.1f\n", 'A' + pin / 8, pin % 8, rose_us[pin], now_us() - rose_us[pin]);
  rose_us[pin] = 0;
}

static void on_port_c_direction(avr_irq_t* irq, uint32_t outputs, void* unused) {
  if (sda_held_low && (outputs >> (kSclPin % 8) & 1) != 0) hold_sda_low(0);
}

static void on_uart(avr_irq_t* irq, uint32_t byte, void* unused) { printf("uart %u\n", byte); }

static void on_i2c(avr_irq_t* irq, uint32_t value, void* reply) {
  static char line[400];
  static int used;
  static int byte_count;
  const avr_twi_msg_irq_t got = {.u.v = value};
  const int message = got.u.twi.msg;
  const int address = got.u.twi.addr >> 1;
  pca9685* board = sda_held_low ? NULL : pca9685_find(address);
  if ((message & TWI_COND_STOP) != 0 && byte_count > 1) puts(line);
  if ((message & (TWI_COND_START | TWI_COND_STOP)) != 0) byte_count = 0;
  if ((message & TWI_COND_START) != 0) used = sprintf(line, "i2c %.0f %d", now_us(), address);
  if (board == NULL) return;
  if ((message & TWI_COND_WRITE) != 0) {
    used += sprintf(line + used, " %d", got.u.twi.data);
    pca9685_write(board, byte_count++, got.u.twi.data);
  }
  if ((message & (TWI_COND_START | TWI_COND_WRITE)) != 0)
    avr_raise_irq(reply, avr_twi_irq_msg(TWI_COND_ACK, got.u.twi.addr, 1));
  if ((message & TWI_COND_READ) != 0)
    avr_raise_irq(reply, avr_twi_irq_msg(TWI_COND_READ, got.u.twi.addr, pca9685_read(board)));
}

static int load_bootloader(const char* file) {
  ihex_chunk_p chunks = NULL;
  if (read_ihex_chunks(file, &chunks) < 1) return 0;
  /* Debian's build of Optiboot ends 20 bytes past the flash. Its jumps are relative, so it is
     loaded one boot section lower. */
  uint32_t address = chunks[0].baseaddr;
  if (address + chunks[0].size > avr->flashend + 1) address -= 512;
  memcpy(avr->flash + address, chunks[0].data, chunks[0].size);
  avr->pc = avr->reset_pc = address;
  avr->codeend = avr->flashend;
  return 1;
}

/* A reset of the UART restores the flags that make simavr sleep while it is polled. */
static void clear_uart_flags(void) {
  uint32_t no_flags = 0;
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_flags);
}

static void pull_reset_pin(int during_acknowledge) {
  const avr_cycle_count_t cycle = avr->cycle;
  /* simavr leaves the pins at their levels, where a real reset releases them. */
  for (int pin = 0; pin < 96; ++pin) {
    if (rose_us[pin] != 0)
      avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('A' + pin / 8), pin % 8), 0);
  }
  avr_reset(avr);
  avr->cycle = cycle;
  avr->data[kMcusrAddress] = kExternalResetFlag;
  clear_uart_flags();
  if (during_acknowledge) hold_sda_low(1);
}

int main(int count, char** words) {
  elf_firmware_t firmware = {0};
  avr = avr_make_mcu_by_name(words[1]);
  if (avr == NULL || elf_read_firmware(words[2], &firmware) != 0) return 1;
  firmware.frequency = 16000000;
  avr_init(avr);
  avr_load_firmware(avr, &firmware);
  if (strcmp(words[3], "-") != 0 && !load_bootloader(words[3])) return 1;
  pca9685_power_up();
  for (int pin = 0; pin < 96; ++pin) {
    avr_irq_t* irq = avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('A' + pin / 8), pin % 8);
    if (irq != NULL) avr_irq_register_notify(irq, on_pin, &rose_us[pin]);
  }
  avr_irq_register_notify(
      avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('C'), IOPORT_IRQ_DIRECTION_ALL),
      on_port_c_direction, NULL);
  clear_uart_flags();
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), on_uart,
                          NULL);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_TWI_GETIRQ(0), TWI_IRQ_OUTPUT), on_i2c,
                          avr_io_getirq(avr, AVR_IOCTL_TWI_GETIRQ(0), TWI_IRQ_INPUT));
  avr_irq_t* keyboard = avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_INPUT);
  const double end_us = 1e6 * atof(words[4]);
  const char* typing = "";
  double next_us = 0;
  for (int next = 5; now_us() < end_us;) {
    if (avr_run(avr) >= cpu_Done) return 1;
    if (now_us() < next_us) continue;
    next_us = now_us() + 87; /* a byte at 115200 baud */
    if (strncmp(typing, "<reset", 6) == 0) {
      pull_reset_pin(strcmp(typing, "<reset during ack>") == 0);
      typing = "";
    } else if (*typing != 0) {
      avr_raise_irq(keyboard, (uint8_t)*typing++);
    } else if (next + 1 < count && now_us() > 1e6 * atof(words[next])) {
      typing = words[next + 1];
      next += 2;
    }
  }
  return 0;
}
