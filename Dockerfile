# Not run by the project: neither this image nor compose.yaml has been built or started. See docs/running.md.
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends git libatomic1 tzdata \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/crofter
COPY requirements.lock .
RUN pip install --no-cache-dir --no-deps -r requirements.lock
COPY . .
RUN pip install --no-cache-dir --no-deps --no-build-isolation .

# The home is a mounted folder. Node's packages are installed into it at the first start, so any user may run this.
ENV CROFTER_HOME=/bot CROFTER_CACHE=/bot/state/_cache HOME=/tmp PYTHONUNBUFFERED=1
WORKDIR /bot
USER 1000:1000

HEALTHCHECK --interval=60s --start-period=300s CMD ["python", "-c", "import json, urllib.request as web; web.build_opener(web.ProxyHandler({})).open('http://127.0.0.1:%d/health' % json.load(open('state/control.json'))['port'], timeout=10)"]
ENTRYPOINT ["crofter"]
CMD ["run", "--headless"]
