FROM python:3.15-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY app app
COPY checklists checklists
COPY migrations migrations
RUN python -m venv --without-pip /opt/hlsl-check \
    && pip --python /opt/hlsl-check/bin/python install --no-cache-dir \
        --constraint constraints.txt ".[postgres]"

FROM python:3.15-slim
RUN useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin hlsl-check \
    && install -d -m 700 -o hlsl-check -g hlsl-check /data
COPY --from=build /opt/hlsl-check /opt/hlsl-check
ENV PATH=/opt/hlsl-check/bin:$PATH \
    HLSL_CHECK_DATA_DIR=/data
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=15s --start-period=20s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["hlsl-check"]
CMD ["serve", "--host", "0.0.0.0"]
