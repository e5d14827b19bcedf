FROM python:3.12-slim

ENV ROOTUNROOT_DATA_DIR=/data WEB_CONCURRENCY=2 PORT=8000
RUN useradd --create-home rootunroot && install -d -o rootunroot -m 700 /data

WORKDIR /app
COPY requirements.txt ./
RUN pip install --no-cache-dir -r requirements.txt
COPY app.py gunicorn.conf.py ./
COPY assets assets
COPY components components
COPY rootunroot rootunroot

USER rootunroot
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import os, urllib.request as u; u.urlopen('http://127.0.0.1:' + os.environ['PORT'] + os.environ.get('DASH_URL_BASE_PATHNAME', '/') + 'health', timeout=5)"]

# Given PORT, gunicorn listens on every address of the container.
CMD ["gunicorn", "app:server"]
