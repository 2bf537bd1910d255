"""Several tables at one event. Each plays on alone, and tells the others its part through an MQTT broker."""
