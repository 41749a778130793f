void setup() {
  Serial.begin(9600);
  pinMode(9, OUTPUT);
}

void loop() {
  digitalWrite(9, HIGH);
  Serial.println("Flash");
  delay(500);
  digitalWrite(9, LOW);
  Serial.println("Dark");
  delay(500);
}
