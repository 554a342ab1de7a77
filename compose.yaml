# A round on the arena, shown at http://127.0.0.1:8004. Start it with: docker compose up --build
name: fowlplay

x-fowlplay: &fowlplay
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  arena:
    <<: *fowlplay
    # Across containers the client's waits cannot be skipped, so the arena must not skip its own.
    command: serve --host 0.0.0.0 --levels competition
    networks: [inside]

  agent:
    <<: *fowlplay
    command: play --host arena --mqtt mqtt://broker
    depends_on: [arena, broker]
    networks: [inside]
    volumes: ["data:/data"]
    stop_grace_period: 70s  # lets a win that is under way be recorded

  broker:
    image: eclipse-mosquitto:2.0.22
    # It asks for no password, since only these containers can reach it.
    command: mosquitto -c /mosquitto-no-auth.conf
    user: mosquitto
    networks: [inside]

  watch:
    <<: *fowlplay
    command: watch --mqtt mqtt://broker --host 0.0.0.0
    depends_on: [broker]
    networks: [inside, default]
    ports: ["127.0.0.1:8004:8004"]

networks:
  inside:
    internal: true

volumes:
  data:
