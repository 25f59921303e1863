FROM python:3.15-slim AS install
# For example "[documents,cluster,parquet]".
ARG EXTRAS="[documents]"
WORKDIR /source
COPY pyproject.toml constraints.txt README.md NOTICE ./
COPY wordcompany wordcompany
COPY builder builder
COPY app app
RUN python -m venv /opt/venv \
    && /opt/venv/bin/pip install --no-cache-dir --constraint constraints.txt ".${EXTRAS}"

FROM python:3.15-slim
COPY --from=install /opt/venv /opt/venv
COPY docker/ /usr/local/bin/
ENV PATH=/opt/venv/bin:$PATH WORDCOMPANY_CACHE=/cache NUMBA_CACHE_DIR=/cache/numba
RUN useradd --uid 1000 --create-home wordcompany \
    && install --directory --owner wordcompany /cache /models
USER 1000
WORKDIR /home/wordcompany
# Compiles the kernels and unpacks the demo now, so that a container builds or serves at once.
RUN wordcompany prepare
EXPOSE 8000
HEALTHCHECK --interval=15s --start-period=120s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health')"]
CMD ["wordcompany", "serve", "--host", "0.0.0.0"]
