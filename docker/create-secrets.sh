#!/bin/sh
# Makes the database's password and the API's key on the first start, and keeps them from then on.
set -eu

create() {
    [ -s "$SECRETS_FOLDER/$1" ] && return
    secret=$(python -c 'import secrets; print(secrets.token_hex(24))')
    echo "$2$secret" > "$SECRETS_FOLDER/$1"
}

create neo4j_auth neo4j/
create api_key ''
