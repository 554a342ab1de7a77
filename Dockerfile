FROM python:3.12-slim AS build
COPY . /source
RUN python -m venv /opt/fowlplay && /opt/fowlplay/bin/pip install --no-cache-dir /source

FROM python:3.12-slim
COPY --from=build /opt/fowlplay /opt/fowlplay
RUN useradd --create-home player && install -d -o player /data
USER player
WORKDIR /data
ENV PATH=/opt/fowlplay/bin:$PATH FOWLPLAY_DATA=/data
VOLUME /data
ENTRYPOINT ["fowlplay"]
CMD ["qualify"]
