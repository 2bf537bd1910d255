// Checked lines on the serial port: `$TEXT*CRC`, then CR LF. See docs/developer/shoe-protocol.md.
#pragma once

#include <stdint.h>

namespace line {

constexpr uint8_t MAX_TEXT = 48;

void begin();

// False, with nothing sent, if the port has no room: waiting for it would leave the antenna unwatched.
bool send(const char* text);

// The text of the next sound line, or null if none has come. It lasts until the next call.
const char* receive();

}  // namespace line
