#!/bin/sh
# Runs a command with the stack's secrets in its environment, unless it was given others.
set -eu

if [ -s "$SECRETS_FOLDER/neo4j_auth" ]; then
    export NEO4J_PASSWORD="${NEO4J_PASSWORD:-$(cut -d/ -f2 "$SECRETS_FOLDER/neo4j_auth")}"
fi
if [ -s "$SECRETS_FOLDER/api_key" ]; then
    export VENUEREC_API_KEY="${VENUEREC_API_KEY:-$(cat "$SECRETS_FOLDER/api_key")}"
fi
exec "$@"
