print("sensor: 3.0 V")
