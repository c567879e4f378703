# Any Debian base with Python 3.11 or later, its venv module and libstdc++ will do.
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
# A build with no network sets PIP_NO_INDEX=1 and has its wheels in build/wheels. The brackets make it optional.
ARG PIP_NO_INDEX=0
ENV PIP_FIND_LINKS=/wheels PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
COPY requirements/build.txt requirements/operator.txt requirements/kerberos.txt buil[d]/wheel[s] /wheels/
RUN python3 -m venv /opt/build \
 && /opt/build/bin/pip install -q -r /wheels/build.txt \
 && python3 -m venv --without-pip /opt/kubeyarn \
 && /opt/build/bin/pip --python /opt/kubeyarn/bin/python install -q -r /wheels/operator.txt
# python-gssapi has no wheel for Linux, so it is compiled unless build/wheels has one.
RUN if [ ! -e /wheels/gssapi-*.whl ]; then \
      apt-get update -qq && apt-get install -y -qq --no-install-recommends gcc libc6-dev libkrb5-dev \
      && /opt/build/bin/pip wheel -q -w /wheels -r /wheels/kerberos.txt; \
    fi \
 && /opt/build/bin/pip --python /opt/kubeyarn/bin/python install -q --no-index gssapi
COPY pyproject.toml LICENSE /src/
COPY operator /src/operator
RUN /opt/build/bin/pip wheel -q --no-deps --no-build-isolation -w /dist /src \
 && /opt/build/bin/pip --python /opt/kubeyarn/bin/python install -q --no-deps /dist/*.whl

FROM ${BASE}
RUN python3 -c 'import ctypes; ctypes.CDLL("libgssapi_krb5.so.2")' 2>/dev/null \
 || { apt-get update -qq && apt-get install -y -qq --no-install-recommends libgssapi-krb5-2 && rm -r /var/lib/apt/lists; }
RUN echo 'kubeyarn:x:10001:10001::/tmp:/bin/sh' >>/etc/passwd && echo 'kubeyarn:x:10001:' >>/etc/group
# Python's images come without compiled files, and each agent would compile the standard library again.
RUN python3 -m compileall -q -x '/(test|lib2to3|site-packages)/' "$(python3 -c 'import os; print(os.path.dirname(os.__file__))')"
COPY --from=build /opt/kubeyarn /opt/kubeyarn
ENV PATH=/opt/kubeyarn/bin:/usr/local/bin:/usr/bin:/bin PYTHONUNBUFFERED=1
# Without libstdc++, protobuf silently falls back on pure Python, and each agent takes far longer to start.
RUN python3 -c 'import google._upb._message, gssapi'
USER 10001:10001
CMD ["kubeyarn", "--help"]
