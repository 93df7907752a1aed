FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir /source && rm -r /source && useradd --create-home tipsmith

USER tipsmith
WORKDIR /home/tipsmith
# The data folder and the downloaded models are both under the home folder.
VOLUME /home/tipsmith
EXPOSE 8000
ENTRYPOINT ["tipsmith"]
CMD ["serve", "--host", "0.0.0.0"]
