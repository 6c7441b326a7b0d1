# From the top of a clone: docker build -f scripts/deploy/Dockerfile -t millrace .
# The image has no DAGs. docs/deploying.md shows how to add them.
FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm pack && mv millrace-*.tgz millrace.tgz

FROM node:24-bookworm-slim
# tini collects the processes that killed tasks leave, and passes a signal to Millrace alone, which then drains.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node /app /app/dags
# By number, since Kubernetes can't tell from a name that it isn't root.
USER 1000:1000
WORKDIR /app
COPY --from=build /source/millrace.tgz ./
# Clients of the integrations that you use, such as "@kubernetes/client-node mysql2".
ARG PACKAGES="@kubernetes/client-node"
RUN echo '{ "private": true, "type": "module" }' > package.json \
  && npm install --ignore-scripts --no-audit --no-fund --cache .npm ./millrace.tgz $PACKAGES \
  && rm -rf .npm
ENV PATH=/app/node_modules/.bin:$PATH MILLRACE_HOME=/tmp/millrace
EXPOSE 8080
ENTRYPOINT ["tini", "--"]
CMD ["millrace", "--help"]
