# Builds the shoe's firmware with Debian's packages, and flashes it. See docs/builder/firmware.md.
#
#   make                          build/faro_shoe.hex
#   make flash                    to the one USB serial port, or: make flash PORT=/dev/ttyUSB1

ARDUINO ?= /usr/share/arduino/hardware/arduino/avr
BUILD   ?= build
PORT    ?= $(wildcard /dev/ttyUSB* /dev/ttyACM*)
# Optiboot's speed, then the old bootloader's, which many Nano copies still have.
SPEEDS  ?= 115200 57600

HEX     := $(BUILD)/faro_shoe.hex
LIBRARY := $(ARDUINO)/cores/arduino $(ARDUINO)/libraries/SPI/src
SKETCH  := $(wildcard faro_shoe/*.ino faro_shoe/*.cpp)
CORE    := main.cpp wiring.c wiring_digital.c hooks.c abi.cpp Print.cpp HardwareSerial.cpp \
           HardwareSerial0.cpp Tone.cpp SPI.cpp
OURS    := $(SKETCH:faro_shoe/%=$(BUILD)/sketch/%.o)
THEIRS  := $(CORE:%=$(BUILD)/core/%.o)

TARGET  := -mmcu=atmega328p -Os -flto
# Debian's core does not compile without DECIMAL_DIG.
FLAGS   := $(TARGET) -MMD -MP -ffunction-sections -fdata-sections -DF_CPU=16000000L -DARDUINO=10819 \
           -DARDUINO_AVR_NANO -DARDUINO_ARCH_AVR -DDECIMAL_DIG=__DECIMAL_DIG__ \
           $(addprefix -I,$(LIBRARY) $(ARDUINO)/variants/eightanaloginputs)
CXX     := avr-g++ $(FLAGS) -std=gnu++11 -fno-exceptions -fno-threadsafe-statics

ifneq ($(MAKECMDGOALS),clean)
ifeq ($(and $(shell command -v avr-g++),$(wildcard $(ARDUINO)/cores)),)
$(error The AVR compiler or the Arduino core is missing. Run: sudo apt install gcc-avr avr-libc arduino-core-avr)
endif
endif

vpath %.c $(LIBRARY)
vpath %.cpp $(LIBRARY)

.PHONY: all flash clean
.DELETE_ON_ERROR:

all: $(HEX)

flash: $(HEX)
	$(if $(shell command -v avrdude),,$(error avrdude is missing. Run: sudo apt install avrdude))
	$(if $(PORT),,$(error No USB serial port was found. Plug the Nano in, or name its port: make flash PORT=...))
	$(if $(word 2,$(PORT)),$(error There are several serial ports: $(PORT). Name the Nano's: make flash PORT=...))
	$(if $(wildcard $(PORT)),,$(error $(PORT) does not exist. Plug the Nano in, or name another port))
	@for speed in $(SPEEDS); do \
	  echo "Flashing $(PORT) at $$speed baud"; \
	  avrdude -q -p atmega328p -c arduino -x attempts=2 -P "$(PORT)" -b $$speed -D -U flash:w:$(HEX):i && exit; \
	done; \
	echo 'Could not flash $(PORT). Stop the table if it has the port open, and check that you are in the "dialout" group.' >&2; \
	exit 1

clean:
	rm -rf $(BUILD)

$(HEX): $(HEX:.hex=.elf)
	avr-objcopy -O ihex -R .eeprom $< $@
	@avr-size $<

$(HEX:.hex=.elf): $(OURS) $(THEIRS)
	avr-gcc $(TARGET) -Wl,--gc-sections -o $@ $^

$(BUILD)/sketch/%.o: faro_shoe/% Makefile
	@mkdir -p $(@D)
	$(CXX) -Wall -Wextra -Werror -x c++ -c -o $@ $<

$(BUILD)/core/%.cpp.o: %.cpp Makefile
	@mkdir -p $(@D)
	$(CXX) -w -c -o $@ $<

$(BUILD)/core/%.c.o: %.c Makefile
	@mkdir -p $(@D)
	avr-gcc $(FLAGS) -std=gnu11 -w -c -o $@ $<

-include $(OURS:.o=.d)
