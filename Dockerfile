FROM python:3.13.7-slim-bookworm AS build
WORKDIR /source
COPY requirements.lock .
RUN python -m venv --without-pip /opt/fowlplay \
    && pip --python /opt/fowlplay install --no-cache-dir --only-binary :all: -r requirements.lock
COPY . .
RUN pip --python /opt/fowlplay install --no-cache-dir --no-deps . \
    && pip --python /opt/fowlplay check \
    && find /opt/fowlplay -type d -name tests -prune -exec rm -r {} +

FROM python:3.13.7-slim-bookworm
COPY --from=build /opt/fowlplay /opt/fowlplay
RUN useradd --uid 1000 --create-home player && install -d -o player -g player /data
USER 1000
WORKDIR /data
ENV PATH=/opt/fowlplay/bin:$PATH FOWLPLAY_DATA=/data
VOLUME /data
ENTRYPOINT ["fowlplay"]
CMD ["qualify"]
