# Millrace and its database on one machine. See docs/deploying.md.
name: millrace

x-millrace: &millrace
  image: ${MILLRACE_IMAGE:-millrace}
  environment:
    MILLRACE_DATABASE_URL: postgres://millrace@postgres/millrace
    # Apart from the URL, so that it can hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 24}
    MILLRACE_SECRET_KEY: ${MILLRACE_SECRET_KEY:?make one with openssl rand -base64 32, and keep it}
    MILLRACE_BASE_URL: ${MILLRACE_BASE_URL:-http://127.0.0.1:${MILLRACE_PORT:-8080}}
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  restart: unless-stopped
  depends_on:
    migrate:
      condition: service_completed_successfully

services:
  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: millrace
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 24}
    volumes: [database:/var/lib/postgresql]
    shm_size: 256m
    restart: unless-stopped
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=millrace]
      interval: 5s
      start_period: 1m

  migrate:
    <<: *millrace
    command: [millrace, db, migrate]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  scheduler:
    <<: *millrace
    command: [millrace, scheduler]
    # The only one that reads DAG files. Workers get them from the database.
    volumes:
      - type: bind
        source: ${MILLRACE_DAGS:-../../dags}
        target: /app/dags
        read_only: true
        bind:
          create_host_path: false
    stop_grace_period: 1m
    healthcheck:
      test: [CMD, millrace, jobs, check, --local, --job-type=SchedulerJob, --allow-multiple, --limit=2]

  worker:
    <<: *millrace
    command: [millrace, worker, "--slots=${MILLRACE_SLOTS:-16}"]
    # How long running tasks have to end.
    stop_grace_period: 1h
    healthcheck:
      test: [CMD, millrace, jobs, check, --local, --job-type=WorkerJob, --allow-multiple, --limit=2]

  webserver:
    <<: *millrace
    command: [millrace, webserver, --host=0.0.0.0]
    ports: ["127.0.0.1:${MILLRACE_PORT:-8080}:8080"]
    healthcheck:
      test:
        - CMD
        - node
        - --eval
        - 'fetch("http://127.0.0.1:8080/api/v2/monitor/health").then(({ ok }) => process.exit(ok ? 0 : 1))'

volumes:
  database:
