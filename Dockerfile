FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/folkweb uv sync --frozen --no-dev --no-editable --compile-bytecode

FROM python:3.13-slim
COPY --from=build /opt/folkweb /opt/folkweb
RUN useradd --create-home folkweb && install -d -o folkweb -m 700 /data
USER folkweb
ENV PATH=/opt/folkweb/bin:$PATH FOLKWEB_DATA=/data NUMBA_CACHE_DIR=/data/compiled
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["folkweb"]
CMD ["serve", "--host", "0.0.0.0"]
