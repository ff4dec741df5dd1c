# Moot on PostgreSQL. Put the tokens and a POSTGRES_PASSWORD in .env; see docs/operating.md.
x-moot: &moot
  build: .
  env_file: .env
  environment:
    MOOT_DATABASE_URL: postgresql://moot@database/moot
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    # Repeated from the image, since a copy of .env.example would override them.
    MOOT_LOG_FORMAT: json
    MOOT_MONITOR_ADDRESS: 0.0.0.0:9464
  volumes:
    - moot:/data
  depends_on:
    database:
      condition: service_healthy
  init: true
  cap_drop: [ALL]
  restart: unless-stopped
  stop_grace_period: 45s

services:
  bot:
    <<: *moot
    ports:
      - 127.0.0.1:9464:9464

  worker:
    <<: *moot
    command: [worker]
    deploy:
      replicas: 0

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: moot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=moot]
      interval: 5s
    restart: unless-stopped

volumes:
  moot:
  database:
