# POSTGRES_PASSWORD=... docker compose up --detach
# docker compose logs server     shows the link that creates the GitHub App

x-bot: &bot
  build: .
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    HLSL_CHECK_DATABASE_URL: postgresql://hlsl_check@database/hlsl_check
    # Apart from the URL, so that no character of it needs escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a database password}
  volumes: ["data:/data"]

services:
  server:
    <<: *bot
    ports: ["127.0.0.1:8000:8000"]
    depends_on:
      database: {condition: service_healthy}

  worker:
    <<: *bot
    command: [worker]
    healthcheck: {disable: true}
    depends_on:
      server: {condition: service_healthy}

  database:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: hlsl_check
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a database password}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=hlsl_check]
      interval: 5s
      retries: 12

volumes:
  data:
  database:
