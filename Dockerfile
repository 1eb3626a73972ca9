FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/venv && /opt/venv/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.13-slim
# The model libraries need OpenMP. A new volume takes its owner from the folder it is mounted on.
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 && rm -r /var/lib/apt/lists \
    && useradd --create-home --uid 1000 venuerec && install -d -o venuerec /secrets /models
COPY --from=build /opt/venv /opt/venv
COPY docker /opt/docker
ENV PATH=/opt/venv/bin:$PATH
ENV SECRETS_FOLDER=/secrets
ENV VENUEREC_MODELS=/models
USER venuerec
WORKDIR /home/venuerec
EXPOSE 8000
ENTRYPOINT ["sh", "/opt/docker/entrypoint.sh"]
CMD ["venuerec", "serve", "--host", "0.0.0.0", "--port", "8000"]
