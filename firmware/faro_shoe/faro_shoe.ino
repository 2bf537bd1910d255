// The Faro Table RFID shoe: an Arduino Nano and an MFRC522. It needs no library but the Arduino core.
// docs/builder/firmware.md says how to flash it, and docs/developer/shoe-protocol.md what it says to the table.
#include <Arduino.h>
#include <avr/sleep.h>

#include "antenna.h"
#include "outbox.h"
#include "signals.h"
#include "table.h"
#include "watchdog.h"

static signals::Trouble trouble() {
  if (antenna::health() != antenna::Health::Ok) return signals::Trouble::NoChip;
  return table::overdue() ? signals::Trouble::NoTable : signals::Trouble::None;
}

void setup() {
  const bool byWatchdog = watchdog::begin();
  outbox::begin(byWatchdog);
  signals::begin();
  antenna::begin();
  table::begin();
  set_sleep_mode(SLEEP_MODE_IDLE);
}

void loop() {
  watchdog::feed();
  antenna::update();
  outbox::update();
  table::update();
  signals::update(trouble());
  sleep_mode();  // until the next byte or the next millisecond
}
