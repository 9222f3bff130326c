# Build in the unpacked archive: docker build --tag hotloop:0.1.0 .
FROM eclipse-temurin:25-jre

COPY bin /opt/hotloop/bin
COPY lib /opt/hotloop/lib
COPY bundles /opt/hotloop/bundles
COPY features /opt/hotloop/features
RUN install -d -o 65532 -g 65532 /var/lib/hotloop

ENV PATH=/opt/hotloop/bin:$PATH HOTLOOP_HOME=/var/lib/hotloop
USER 65532:65532
WORKDIR /var/lib/hotloop

ENTRYPOINT ["hotloop"]
CMD ["run", "--no-shell", "--log-format", "json"]
