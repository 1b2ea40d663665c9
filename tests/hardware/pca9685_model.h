/* The registers of two PCA9685 boards, at I2C addresses 0x40 and 0x41. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint8_t registers[256];
  uint8_t pointer;
} pca9685;

static pca9685 pca9685_boards[2];

static pca9685* pca9685_find(int address) {
  return (address | 1) == 0x41 ? &pca9685_boards[address & 1] : NULL;
}

/* Asleep, at 200 Hz, with every channel off. */
static void pca9685_power_up(void) {
  for (int index = 0; index < 2; ++index) {
    uint8_t* registers = pca9685_boards[index].registers;
    registers[0x00] = 0x11;
    registers[0xFE] = 0x1E;
    for (int channel = 0; channel < 16; ++channel) registers[9 + 4 * channel] = 0x10;
  }
}

static void pca9685_advance(pca9685* board) {
  if ((board->registers[0] & 0x20) != 0) ++board->pointer;
}

/* A transfer's first byte selects the register. The prescale is writable only while asleep. */
static void pca9685_write(pca9685* board, int byte_index, uint8_t byte) {
  if (byte_index == 0) {
    board->pointer = byte;
    return;
  }
  if (board->pointer != 0xFE || (board->registers[0] & 0x10) != 0)
    board->registers[board->pointer] = board->pointer == 0 ? byte & 0x7F : byte;
  pca9685_advance(board);
}

static uint8_t pca9685_read(pca9685* board) {
  const uint8_t byte = board->registers[board->pointer];
  pca9685_advance(board);
  return byte;
}
