FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/moot \
    && /opt/moot/bin/pip install --no-cache-dir --constraint constraints.txt ".[postgres,mcp]"

FROM python:3.11-slim
# The argument map needs fonts, and the embedded model needs OpenMP.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-dejavu-core fonts-noto-core libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --home-dir /data moot
COPY --from=build /opt/moot /opt/moot
ENV PATH=/opt/moot/bin:$PATH \
    MOOT_LOG_FORMAT=json \
    MOOT_MONITOR_ADDRESS=9464
USER 10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --start-period=2m \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:9464/readyz', timeout=5)"]
ENTRYPOINT ["moot"]
CMD ["run"]
